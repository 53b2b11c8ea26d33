package lab

import (
	"context"
	"fmt"
	"regexp"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

type districtYear struct {
	District string
	Year     int
}

// bestYields is each district's best yearly yield of wheat. It has two wide steps.
var bestYields = cachedengine.Define("lab-best-yields", func(wheat cachedengine.Dataset[farmRow]) cachedengine.Data[cachedengine.Pair[string, float64]] {
	harvests := cachedengine.Map(wheat, func(r farmRow) cachedengine.Pair[districtYear, harvest] {
		return cachedengine.Pair[districtYear, harvest]{Key: districtYear{r.District, r.Year}, Value: r.harvest()}
	})
	yearly := cachedengine.ReduceByKey(harvests, harvest.plus)
	yields := cachedengine.Map(yearly, func(p cachedengine.Pair[districtYear, harvest]) cachedengine.Pair[string, float64] {
		return cachedengine.Pair[string, float64]{Key: p.Key.District, Value: p.Value.yield()}
	})
	return cachedengine.ReduceByKey(yields, func(a, b float64) float64 { return max(a, b) })
})

type stagesFindings struct {
	Lineage           string `json:"lineage"`
	CheckpointLineage string `json:"lineage_after_checkpoint"`

	Narrow              cost `json:"narrow"`
	Wide                cost `json:"wide"`
	WideAgain           cost `json:"wide_again"`
	NarrowAgain         cost `json:"narrow_again"`
	AfterLoss           cost `json:"after_loss"`
	Checkpoint          cost `json:"checkpoint"`
	AfterLossCheckpoint cost `json:"after_loss_with_checkpoint"`
}

func stages(ctx context.Context, s *session) (findings, error) {
	f := &stagesFindings{}
	s.splitInto(4)
	return f, s.withApp(ctx, func(app *tandem.App) (err error) {
		wheat := wheatRows.New(app, s.farm)
		best := bestYields.New(app, wheat)
		if f.Lineage, err = lineage(ctx, best); err != nil {
			return err
		}
		checkpoint := func(ctx context.Context) error {
			_, err := best.Checkpoint(ctx, s.path("checkpoints"))
			return err
		}
		for _, step := range []struct {
			into      *cost
			work      func(context.Context) error
			afterLoss bool
		}{
			{&f.Narrow, counting(wheat), false},
			{&f.Wide, counting(best), false},
			{&f.WideAgain, counting(best), false},
			{&f.NarrowAgain, counting(wheat), false},
			{&f.AfterLoss, counting(best), true},
			{&f.Checkpoint, checkpoint, false},
			{&f.AfterLossCheckpoint, counting(best), true},
		} {
			if step.afterLoss {
				if err := deleteShuffleOutput(ctx, driver.Of(app)); err != nil {
					return err
				}
			}
			if *step.into, err = measure(ctx, step.work); err != nil {
				return err
			}
		}
		f.CheckpointLineage, err = lineage(ctx, best)
		return err
	})
}

// sourceDetail is a source's format and scratch path, which would run to several lines.
var sourceDetail = regexp.MustCompile(`(Read|Checkpoint)\(.*\)`)

func lineage[T any](ctx context.Context, dataset cachedengine.Dataset[T]) (string, error) {
	text, err := dataset.Explain(ctx)
	return sourceDetail.ReplaceAllString(text, "$1"), err
}

func counting[T any](dataset cachedengine.Dataset[T]) func(context.Context) error {
	return func(ctx context.Context) error {
		_, _, err := dataset.Count(ctx)
		return err
	}
}

// deleteShuffleOutput removes map output without telling the engine, as losing the trackers would.
func deleteShuffleOutput(ctx context.Context, app *driver.App) error {
	held, err := app.Holdings(ctx)
	if err != nil {
		return err
	}
	return app.Release(ctx, wire.Release{Stages: held.Stages})
}

func (f *stagesFindings) show(page *prose.Page) {
	page.Say("One dataset is the wheat rows. Another totals those by district and year, and keeps each district's best yield. Neither is cached. " +
		"This is the second's lineage, last step first. A stage starts with its number of partitions, and +- marks a shuffle.")
	page.Verbatim(f.Lineage)
	rows := [][]string{{"action", "stages", "tasks", "lines parsed", "shuffled", "time", ""}}
	row := func(name string, c cost) {
		rows = append(rows, []string{name, fmt.Sprint(c.Stages), fmt.Sprint(c.Tasks), prose.Count(c.LinesParsed), prose.Count(c.ShuffledRecords),
			prose.Seconds(c.Seconds), prose.Bar(c.Seconds, max(f.Narrow.Seconds, f.NarrowAgain.Seconds, f.Wide.Seconds, f.AfterLoss.Seconds), 12)})
	}
	row("count the wheat", f.Narrow)
	row("count the best yields", f.Wide)
	row("count the best yields again", f.WideAgain)
	row("count the wheat again", f.NarrowAgain)
	row("delete shuffle output, and count", f.AfterLoss)
	row("checkpoint the best yields", f.Checkpoint)
	row("delete shuffle output, and count", f.AfterLossCheckpoint)
	page.Table("lrrrrrl", rows)
	page.Say("The lineage after the checkpoint:")
	page.Verbatim(f.CheckpointLineage)
}

func (f *stagesFindings) explain() []string {
	parsed := func(c cost) string { return prose.Plural(c.LinesParsed, "line") }
	return []string{
		fmt.Sprintf("Reading, filtering and counting ran as %s, and the best yields as %d. %s", prose.Plural(f.Narrow.Stages, "stage"), f.Wide.Stages,
			because(f.Narrow.Stages == 1 && f.Wide.Stages == 3, "A narrow step, such as Filter or Map, needs one partition of its input, so such steps run "+
				"together in one task. A wide step, such as ReduceByKey, needs a part of every partition, so each of the two starts a stage.")),
		fmt.Sprintf("Counting the best yields again ran %s and parsed %s, while counting the wheat again parsed %s. %s",
			prose.Plural(f.WideAgain.Stages, "stage"), parsed(f.WideAgain), parsed(f.NarrowAgain),
			because(f.WideAgain.LinesParsed == 0 && f.NarrowAgain.LinesParsed > 0,
				"A shuffle's output stays on the trackers' disks, and spares all that comes before it. The wheat has no shuffle behind it, so nothing of it was kept.")),
		fmt.Sprintf("With that output deleted, a count parsed %s in %s. After a checkpoint, the same loss cost %s and %s. %s",
			parsed(f.AfterLoss), prose.Seconds(f.AfterLoss.Seconds), parsed(f.AfterLossCheckpoint), prose.Seconds(f.AfterLossCheckpoint.Seconds),
			because(f.AfterLossCheckpoint.LinesParsed < f.AfterLoss.LinesParsed,
				"Recovery replays the lineage from its start, and a checkpoint moves the start. It is worth its writing when the lineage is long or costly.")),
	}
}
