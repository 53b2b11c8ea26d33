package vectors

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func ExampleNearest() {
	centres := []float64{0, 0, 10, 0, 0, 10}
	fmt.Println(Nearest(nil, [][]float64{{7, 4}, {1, 1}}, centres))
	// Output: [{1 25} {0 2}]
}

func plainSearch(point, centres []float64) Match {
	best := Match{0, math.Inf(1)}
	for i := range len(centres) / len(point) {
		squares := 0.0
		for j, x := range point {
			gap := x - centres[i*len(point)+j]
			squares += float64(gap * gap)
		}
		if squares < best.Squares {
			best = Match{i, squares}
		}
	}
	return best
}

func TestNearestEqualsAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draws := []func() float64{
		random.NormFloat64,
		func() float64 { return float64(random.IntN(2)) }, // many ties
		func() float64 { return []float64{0, 1, 1e300, math.Inf(1), math.NaN()}[random.IntN(5)] },
	}
	for trial := range 5000 {
		width, count := 1+random.IntN(12), 1+random.IntN(14)
		numbers := make([]float64, width*(count+random.IntN(3*lanes)))
		for i := range numbers {
			numbers[i] = draws[trial%len(draws)]()
		}
		centres, points := numbers[:width*count], slices.Collect(slices.Chunk(numbers[width*count:], width))
		var want []Match
		for _, point := range points {
			want = append(want, plainSearch(point, centres))
		}
		if got := Nearest(nil, points, centres); !slices.Equal(got, want) {
			t.Fatalf("%v among %v: got %v, want %v", points, centres, got, want)
		}

		first := points[:min(lanes, len(points))]
		columns := make([]column, width)
		transpose(columns, first)
		var indexes, least column
		nearest(columns, centres, &indexes, &least)
		for lane, point := range first {
			if got := (Match{int(indexes[lane]), least[lane]}); got != want[lane] {
				t.Fatalf("%v among %v: the portable code got %v, want %v", point, centres, got, want[lane])
			}
		}
	}
}

func TestNearestRefusesUnequalWidths(t *testing.T) {
	for _, points := range [][][]float64{{{}}, {{1, 2, 3}}, {{1, 2}, {1}}} {
		t.Run(fmt.Sprint(points), func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			Nearest(nil, points, []float64{0, 0, 1, 1})
		})
	}
}
