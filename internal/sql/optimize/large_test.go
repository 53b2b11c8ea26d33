package optimize

import (
	"fmt"
	"strings"
	"testing"
)

// repeated joins n copies of a pattern, in which # is a copy's number from 1, and @ the one before.
func repeated(n int, pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(parts, separator)
}

func chain(n int, step string) string {
	return "WITH t0 AS (SELECT farm AS c0, hectares FROM farms), " + repeated(n, "t# AS ("+step+")", ", ") + fmt.Sprint(" TABLE t", n)
}

func BenchmarkLargeQueries(b *testing.B) {
	tables := farmTables(b)
	tables.add(b, "wide", 1e6, repeated(2000, "c# int", ", "))
	for _, c := range []struct{ name, query string }{
		{"2000-columns", "SELECT " + repeated(2000, "c# + 1", ", ") + " FROM wide JOIN farms ON c1 = farm WHERE " + repeated(2000, "c# > 0", " AND ")},
		{"2000-aggregates", "SELECT " + repeated(2000, "sum(c# * 2)", ", ") + ", count(DISTINCT c1) FROM wide GROUP BY c2"},
		{"100000-values", "SELECT * FROM farms JOIN harvests ON farm = h_farm WHERE farm IN (" + repeated(100_000, "#", ", ") + ")"},
		{"10-way-clique", "SELECT f0.owner FROM farms f0 " + repeated(9, "JOIN farms f# ON f#.farm = f@.farm", " ")},
		{"30-way-chain", "SELECT * FROM farms f0, " + repeated(29, "farms f#", ", ") + " WHERE " + repeated(29, "f#.farm = f@.hectares AND f#.f_district > #", " AND ")},
		{"30-way-star", "SELECT * FROM wide " + repeated(29, "JOIN farms f# ON f#.farm = c# AND f#.hectares < #", " ")},
		{"300-way-chain", "SELECT f0.owner FROM farms f0 " + repeated(299, "JOIN farms f# ON f#.farm = f@.farm AND f#.farm > #", " ")},
		{"100-subqueries", "SELECT " + repeated(100, "(SELECT count(*) FROM harvests WHERE h_farm < farm AND h_year = #)", ", ") + " FROM farms"},
		{"1000-projections", chain(1000, "SELECT c@ + 1 AS c#, hectares FROM t@ WHERE hectares > #")},
		{"1000-added-columns", chain(1000, "SELECT *, c@ + 1 AS c# FROM t@")},
		{"1000-unions", repeated(1000, "SELECT farm + # FROM farms WHERE hectares = #", " UNION ")},
		{"1000-nested-unions", chain(1000, "SELECT * FROM t@ UNION ALL SELECT farm, # FROM farms") + " LIMIT 5"},
	} {
		b.Run(c.name, func(b *testing.B) {
			query := tables.resolve(b, c.query)
			for b.Loop() {
				if _, err := query.optimize(Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
