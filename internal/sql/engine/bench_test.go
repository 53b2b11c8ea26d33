package engine_test

import (
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/tandemtest"
)

// BenchmarkSmallQuery measures what a query costs when it has almost nothing to do.
func BenchmarkSmallQuery(b *testing.B) {
	app := driver.Of(tandemtest.App(b))
	for name, kind := range kinds {
		for stages, partitions := range map[string]int{"one stage": 0, "a shuffle": 2} {
			b.Run(name+", "+stages, func(b *testing.B) {
				e, ids := engine.New(app, kind), new(plan.IDs)
				id := ids.New("id", types.Bigint, false)
				distinct := &plan.Aggregate{Input: &plan.Range{Column: id, End: 10, Step: 1}, Keys: []plan.Column{id}}
				for b.Loop() {
					must(0, e.Query(b.Context(), distinct, ids, engine.Settings{Partitions: partitions}, discard))
				}
			})
		}
	}
}

// BenchmarkUnionOfManyScans has a task for each branch, so it shows what a task pays for the others.
func BenchmarkUnionOfManyScans(b *testing.B) {
	app := driver.Of(tandemtest.App(b))
	for name, kind := range kinds {
		b.Run(name, func(b *testing.B) {
			a := newAnalyst(b, app, kind)
			a.table("t", "SELECT id FROM range(10)")
			query := "SELECT sum(id) FROM (SELECT id FROM t" + strings.Repeat(" UNION ALL SELECT id FROM t", 499) + ")"
			for b.Loop() {
				a.expect(query, 500*45)
			}
		})
	}
}
