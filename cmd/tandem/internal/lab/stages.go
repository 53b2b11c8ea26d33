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

	// Moments are the actions and the deletions, in their order.
	Moments []moment `json:"moments"`
	actions []action
}

// An action is one of the lesson's, and what came of it.
type action struct {
	title     string
	dataset   explainable
	work      func(context.Context) error
	afterLoss bool
	cost      *cost
}

type explainable interface {
	Explain(context.Context) (string, error)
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
		f.actions = []action{
			{"count the wheat", wheat, counting(wheat), false, &f.Narrow},
			{"count the best yields", best, counting(best), false, &f.Wide},
			{"count the best yields again", best, counting(best), false, &f.WideAgain},
			{"count the wheat again", wheat, counting(wheat), false, &f.NarrowAgain},
			{"count after a loss", best, counting(best), true, &f.AfterLoss},
			{"checkpoint the best yields", best, checkpoint, false, &f.Checkpoint},
			{"count after another loss", best, counting(best), true, &f.AfterLossCheckpoint},
		}
		if err := f.act(ctx, driver.Of(app)); err != nil {
			return err
		}
		f.CheckpointLineage, err = lineage(ctx, best)
		return err
	})
}

// act runs the actions in turn.
func (f *stagesFindings) act(ctx context.Context, app *driver.App) error {
	tracer := stageTracer{map[wire.StageID]lineageStage{}, map[string]bool{}}
	for _, a := range f.actions {
		if a.afterLoss {
			deleted, err := deleteShuffleOutput(ctx, app)
			if err != nil {
				return err
			}
			f.Moments = append(f.Moments, tracer.deletion(deleted))
		}
		explained, err := lineage(ctx, a.dataset)
		if err != nil {
			return err
		}
		if *a.cost, err = measure(ctx, a.work); err != nil {
			return err
		}
		f.Moments = append(f.Moments, tracer.action(a.title, stagesOf(explained), *a.cost))
	}
	return nil
}

// sourceDetail is a source's format and scratch path, which would run to several lines.
var sourceDetail = regexp.MustCompile(`(Read|Checkpoint)\(.*\)`)

func lineage(ctx context.Context, dataset explainable) (string, error) {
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
func deleteShuffleOutput(ctx context.Context, app *driver.App) ([]wire.StageID, error) {
	held, err := app.Holdings(ctx)
	if err != nil {
		return nil, err
	}
	return held.Stages, app.Release(ctx, wire.Release{Stages: held.Stages})
}

func (f *stagesFindings) show(d *document) {
	d.say("One dataset is the wheat rows. Another totals those by district and year, and keeps each district's best yield. Neither is cached.")
	wide := f.Moments[1] // the first action to run every stage
	text := d.picture("flow", lineageFlow(f.Lineage, wide))
	text.say("This is the second's lineage, last step first. A stage starts with its number of partitions, and +- marks a shuffle.")
	text.verbatim(f.Lineage)

	d.heading("What each action ran")
	d.say("Before two of the counts, all shuffle output is deleted, as the loss of its machines would delete it.")
	d.picture("history", history{Title: "Stage by stage", Note: "A box is a stage of the action's lineage, and a mark is one of its partitions.", Moments: f.Moments})
	t := d.table("lrrrrrl", "action", "stages", "tasks", "lines parsed", "shuffled", "time", "")
	for _, a := range f.actions {
		c := a.cost
		t.row(a.title, c.Stages, c.Tasks, prose.Count(c.LinesParsed), prose.Count(c.ShuffledRecords), prose.Seconds(c.Seconds), bar(c.Seconds))
	}
	d.say("The lineage after the checkpoint:")
	d.verbatim(f.CheckpointLineage)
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
