//go:build !amd64

package vectors

func fastestNearest(columns []column, centres []float64, indexes, least *column, _ [][]float64) {
	nearest(columns, centres, indexes, least)
}
