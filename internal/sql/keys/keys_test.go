package keys

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/columnstest"
)

func TestFloatsHaveSparksOrder(t *testing.T) {
	v := columns.Of(types.Double, math.Inf(-1), -1, math.Copysign(0, -1), 0, 1, math.Inf(1), math.NaN(), -math.NaN())
	for i, want := range []int{-1, -1, 0, -1, -1, -1, 0} {
		if got := Compare(v, i, v, i+1); got != want {
			t.Errorf("%v against %v is %d", v.Any(i), v.Any(i+1), got)
		}
	}
}

// This is F44, inside arrays and structs too.
func TestComparingSortKeysHashesAndTablesAgree(t *testing.T) {
	for seed := range uint64(300) {
		r, n := rand.New(rand.NewPCG(seed, 0)), 40
		var keyTypes []columns.Type
		var order Order
		for range r.IntN(3) + 1 {
			keyTypes, order = append(keyTypes, columnstest.Type(r, 2)), append(order, Direction{r.IntN(2) == 0, r.IntN(2) == 0})
		}
		table, numberOf, hashOf := NewTable(keyTypes, 0), map[string]int32{}, map[string]uint64{}
		for range 4 {
			var vectors []*columns.Vector
			for _, keyType := range keyTypes {
				vectors = append(vectors, columnstest.Vector(r, keyType, n))
			}
			found, hashes := table.Find(vectors, n, nil), Hash(vectors, n)
			known := len(numberOf)
			for row, number := range table.Insert(vectors, n, nil) {
				value := spell(vectors, row)
				if _, seen := numberOf[value]; !seen {
					numberOf[value], hashOf[value] = number, hashes[row]
				}
				wantFound := map[bool]int32{true: number, false: -1}[int(number) < known]
				if number != numberOf[value] || hashes[row] != hashOf[value] || found[row] != wantFound || spell(table.Keys(), int(number)) != value {
					t.Fatalf("seed %d: %s was found as %d and numbered %d, but is %d", seed, value, found[row], number, numberOf[value])
				}
				other := r.IntN(n)
				got := bytes.Compare(order.Append(nil, vectors, row), order.Append(nil, vectors, other))
				if want := compareRows(order, vectors, row, other); got != want || (want == 0) != (value == spell(vectors, other)) {
					t.Fatalf("seed %d: %s against %s is %d by sort keys, and %d by Compare", seed, value, spell(vectors, other), got, want)
				}
			}
		}
		if table.Len() != len(numberOf) {
			t.Fatalf("seed %d: %d numbers for %d distinct rows", seed, table.Len(), len(numberOf))
		}
	}
}

func spell(vectors []*columns.Vector, row int) (text string) {
	for _, v := range vectors {
		text += strings.ReplaceAll(columnstest.Spell(v.Slice(row, row+1))[0], "-0", "0") + "|"
	}
	return text
}

func compareRows(order Order, vectors []*columns.Vector, i, j int) int {
	for k, v := range vectors {
		got, byNull := Compare(v, i, v, j), v.IsNull(i) || v.IsNull(j)
		if byNull && !order[k].NullsFirst || !byNull && order[k].Descending {
			got = -got
		}
		if got != 0 {
			return got
		}
	}
	return 0
}

func TestRowsWithOneHashGetTheirOwnNumbers(t *testing.T) {
	vectors := []*columns.Vector{
		columns.Of[int64](types.Bigint, 1, 2, 1, 2),
		columns.Of(types.Bigint, -int64(mix(0, 1)), -int64(mix(0, 2)), -int64(mix(0, 1)), -int64(mix(0, 2))),
	}
	if hashes := Hash(vectors, 4); hashes[0] != hashes[1] {
		t.Fatal("the rows were meant to collide")
	}
	table, want := NewTable([]columns.Type{types.Bigint, types.Bigint}, 0), []int32{0, 1, 0, 1}
	if inserted, found := table.Insert(vectors, 4, nil), table.Find(vectors, 4, nil); !slices.Equal(inserted, want) || !slices.Equal(found, want) {
		t.Errorf("inserted as %v, and found as %v", inserted, found)
	}
}
