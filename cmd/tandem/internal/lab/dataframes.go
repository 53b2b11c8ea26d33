package lab

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"example.com/tandem"
	"example.com/tandem/dataframe"
	"example.com/tandem/internal/base/prose"
)

const (
	byQuery       = "a query"
	districtTotal = "SELECT district, sum(tonnes) AS tonnes FROM farms GROUP BY district"
)

type dataFrameFindings struct {
	// Ways are GroupByKey, ReduceByKey and the query.
	Ways [3]totalRun `json:"ways"`
	Plan string      `json:"plan"`
}

func dataFrames(ctx context.Context, s *session) (findings, error) {
	f := &dataFrameFindings{}
	s.splitInto(totalPartitions)
	return f, s.withApp(ctx, func(app *tandem.App) error {
		typed, err := totalBothWays(ctx, app, totalQuery{Farm: s.farm, Way: byReducing})
		if err != nil {
			return err
		}
		f.Ways[0], f.Ways[1] = typed[0], typed[1]
		if err := f.query(ctx, app, s.farm); err != nil {
			return err
		}
		if !maps.Equal(f.Ways[2].Totals, typed[0].Totals) {
			return fmt.Errorf("%s and %s gave different totals", byGrouping, byQuery)
		}
		return nil
	})
}

func (f *dataFrameFindings) query(ctx context.Context, app *tandem.App, farm string) (err error) {
	tables := dataframe.NewSession(app, dataframe.Cached)
	// The file has no header. Its types are found here, since the other two ways are given theirs.
	if err := tables.Table(farm).Select("_c0 AS district", "_c4 AS tonnes").CreateView(ctx, "farms"); err != nil {
		return err
	}
	query := tables.SQL(districtTotal)
	run := totalRun{Way: byQuery, Totals: map[string]int64{}}
	run.cost, err = measure(ctx, func(ctx context.Context) error {
		rows, err := dataframe.Collect[struct {
			District string
			Tonnes   int64
		}](ctx, query)
		for _, row := range rows {
			run.Totals[row.District] = row.Tonnes
		}
		return err
	})
	if err != nil {
		return err
	}
	run.Received = secondStageInput(run.cost)
	f.Ways[2] = run
	plan, err := query.Explain(ctx)
	f.Plan = strings.ReplaceAll(plan, farm, filepath.Base(farm))
	return err
}

func (f *dataFrameFindings) show(d *document) {
	d.say("Farm records in %d partitions are totalled by district in three ways, which give the same %s.",
		totalPartitions, prose.Plural(len(f.Ways[2].Totals), "total"))
	t := d.table("ll", "way", "as written")
	t.row(byGrouping, "GroupByKey(tonnesByDistrict, sumGroup)")
	t.row(byReducing, "ReduceByKey(tonnesByDistrict, add)")
	t.row(byQuery, districtTotal)
	showCosts(d, f.Ways[:])
	d.say("This is the plan that was made of the query:")
	d.verbatim(f.Plan)
}

func (f *dataFrameFindings) explain() []string {
	grouped, reduced, queried := f.Ways[0], f.Ways[1], f.Ways[2]
	return []string{
		fmt.Sprintf("GroupByKey shuffled %s, ReduceByKey %s, and the query %s. %s", prose.Plural(grouped.ShuffledRecords, "record"),
			prose.Count(reduced.ShuffledRecords), prose.Count(queried.ShuffledRecords),
			because(queried.ShuffledRecords <= reduced.ShuffledRecords && reduced.ShuffledRecords < grouped.ShuffledRecords,
				"The query says GROUP BY, yet it shuffles no more than ReduceByKey. The planner knows that sums can be added in parts, "+
					"so it put partial_sum before the exchange. The engine can't see inside a Go function, so with datasets that choice is yours.")),
		fmt.Sprintf("The query took %s. A plan also shows which columns are needed, so the scan converts two cells of each row where the "+
			"dataset's parser fills a whole struct. The price is that a query can say only what SQL can.", against(queried.Seconds, reduced.Seconds, "for ReduceByKey")),
	}
}
