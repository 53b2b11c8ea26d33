package aggregate_test

import (
	"math"
	"math/big"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/types"
)

// Each half of the rows adds up to far more than the type holds, and the halves cancel but for one row.
func TestF43SumsAreExactThoughTheirPartsOverflow(t *testing.T) {
	const rows = 2 * columns.BatchRows
	nines := new(big.Int).Sub(columns.PowerOfTen(38), big.NewInt(1))
	for _, sign := range []int64{1, -1} {
		signOf := func(row int) int64 { return sign * int64(1-2*(row/columns.BatchRows)) * int64(min(row, 1)) }
		digits := make([]columns.Int128, rows)
		for row := range digits {
			digits[row] = columns.FromBig(new(big.Int).Mul(nines, big.NewInt(signOf(row))))
		}
		q := groupBy(t, generate(rows, func(int) int64 { return 0 }), columns.Of(types.Decimal(38, 0), digits...),
			generate(rows, func(row int) int64 { return signOf(row) * math.MaxInt64 }))
		q.call("sum", q.columns[1])
		q.call("sum", q.columns[2])
		sums := q.inPhases(attempt(t, ample))
		if a, b := sums.Columns[1].Whole(0), sums.Columns[2].Whole(0); a != digits[rows-1] || b != columns.Widen(-sign*math.MaxInt64) {
			t.Errorf("the sums are %v and %v", a.Big(), b.Big())
		}
	}
}
