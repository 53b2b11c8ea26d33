package engine_test

import (
	"slices"
	"testing"

	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/tandemtest"
)

const tasksOfUses = 40

type usesOf struct {
	Label    int
	Reusable bool
}

// A use tells of one task: which argument its operator was built from, and how many tasks that has served.
type use struct{ Label, Partition, Served int }

var uses = lineage.Define[usesOf, use]("uses", func(u usesOf) *lineage.Operator {
	served := 0
	op := lineage.NewOperator("Uses", func(p lineage.Partition, yield func([]use) bool) {
		served++
		yield([]use{{u.Label, p.Index, served}})
	})
	op.Divide = func([]lineage.Partitioning, func(int) int) (lineage.Partitioning, error) {
		return lineage.Into(tasksOfUses), nil
	}
	op.Reusable = u.Reusable
	return op
})

func TestOnlyAReusableOperatorServesSeveralTasksAndOnlyOfItsOwnArgument(t *testing.T) {
	app := driver.Of(tandemtest.App(t))
	for _, asked := range []usesOf{{1, true}, {2, true}, {2, false}} {
		var got []use
		must(uses.New(app, asked).Stream(t.Context(), func(batch []use) bool {
			got = append(got, batch...)
			return true
		}))
		for i, u := range got {
			if u.Label != asked.Label || u.Partition != i {
				t.Errorf("%+v: partition %d gave %+v", asked, i, u)
			}
		}
		if reused := slices.ContainsFunc(got, func(u use) bool { return u.Served > 1 }); reused != asked.Reusable || len(got) != tasksOfUses {
			t.Errorf("%+v gave %+v", asked, got)
		}
	}
}
