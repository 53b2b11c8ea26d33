package vectors

import "golang.org/x/sys/cpu"

func fastestNearest(columns []column, centres []float64, indexes, least *column, next [][]float64) {
	if cpu.X86.HasAVX2 {
		nearestAVX2(columns, centres, indexes, least, next)
	} else {
		nearest(columns, centres, indexes, least)
	}
}

// nearestAVX2 also starts to fetch the next points, which arrive while it computes.
//
//go:noescape
func nearestAVX2(columns []column, centres []float64, indexes, least *column, next [][]float64)
