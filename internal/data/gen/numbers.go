package gen

import (
	"math/rand/v2"
	"strconv"
)

// points makes ten numbers a row: nine coordinates around one of ten centres, for
// kmeans, and a class of 0 or 1 that a plane mostly separates, for logreg.
func points(random *rand.Rand, _ int64) source {
	const coordinates, clusters = 9, 10
	var centres [clusters][coordinates]float64
	var plane [coordinates]float64
	for j := range coordinates {
		plane[j] = noise(random)
		for i := range clusters {
			centres[i][j] = 3 * noise(random)
		}
	}
	return func(line []byte) []byte {
		side := 2 * noise(random)
		for j, centre := range centres[random.IntN(clusters)] {
			x := centre + noise(random)
			side += float64(plane[j] * x)
			line = append(appendDecimal(line, x), ',')
		}
		if side > 0 {
			return append(line, '1')
		}
		return append(line, '0')
	}
}

// appendDecimal writes four decimals, several times faster than strconv.
func appendDecimal(line []byte, x float64) []byte {
	if x < 0 {
		line, x = append(line, '-'), -x
	}
	n := int64(x * 1e4)
	line = strconv.AppendInt(line, n/1e4, 10)
	return append(line, '.', byte('0'+n/1e3%10), byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
}

// edges makes "source target" over a tenth as many vertices as rows. Sources are
// uniform; targets lean towards low ids, so that a few vertices are popular.
func edges(random *rand.Rand, rows int64) source {
	vertices := max(rows/10, 2)
	return func(line []byte) []byte {
		u := random.Float64()
		line = append(strconv.AppendInt(line, random.Int64N(vertices), 10), ' ')
		return strconv.AppendInt(line, int64(u*u*float64(vertices)), 10)
	}
}
