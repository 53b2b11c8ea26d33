// Package vectors has the arithmetic that clustering jobs spend their time in,
// with the processor's vector instructions where it has them.
package vectors

import "math"

// lanes is how many points are measured at once.
const lanes = 16

// A column has one number for each of the points that are measured together.
type column [lanes]float64

// A Match is the centre nearest to a point.
type Match struct {
	Index   int     // of the centre, the first if there is a tie
	Squares float64 // the square of its distance
}

// Nearest appends each point's match to matches. The centres lie one after another,
// and there is at least one. A point with no finite distance gets index 0 and infinity.
// Every processor gives the same bits. It is quickest for dozens of points or more,
// and panics unless the points have one width that divides the centres' length.
func Nearest(matches []Match, points [][]float64, centres []float64) []Match {
	if len(points) == 0 {
		return matches
	}
	width := len(points[0])
	if width == 0 || len(centres) == 0 || len(centres)%width != 0 {
		panic("vectors: the points and the centres differ in width")
	}
	columns := make([]column, width)
	var indexes, least column
	for len(points) > 0 {
		some := points[:min(lanes, len(points))]
		points = points[len(some):]
		transpose(columns, some)
		fastestNearest(columns, centres, &indexes, &least, points[:min(lanes, len(points))])
		for lane := range some {
			matches = append(matches, Match{int(indexes[lane]), least[lane]})
		}
	}
	return matches
}

// Inlined, its loop runs out of registers.
//
//go:noinline
func transpose(columns []column, points [][]float64) {
	for lane, point := range points {
		if len(point) != len(columns) {
			panic("vectors: the points differ in width")
		}
		for j, x := range point {
			columns[j][lane%lanes] = x
		}
	}
}

func nearest(columns []column, centres []float64, indexes, least *column) {
	for lane := range lanes {
		indexes[lane], least[lane] = 0, math.Inf(1)
	}
	for index := 0.0; len(centres) > 0; index, centres = index+1, centres[len(columns):] {
		// Four sums at a time don't wait for each other, and stay in registers.
		for first := 0; first < lanes; first += 4 {
			var s0, s1, s2, s3 float64
			for j, c := range centres[:len(columns)] {
				x := (*[4]float64)(columns[j][first:])
				d0, d1, d2, d3 := c-x[0], c-x[1], c-x[2], c-x[3]
				// The conversions forbid a fused multiply-add, which rounds differently.
				s0, s1, s2, s3 = s0+float64(d0*d0), s1+float64(d1*d1), s2+float64(d2*d2), s3+float64(d3*d3)
			}
			for i, squares := range [4]float64{s0, s1, s2, s3} {
				if squares < least[first+i] {
					indexes[first+i], least[first+i] = index, squares
				}
			}
		}
	}
}
