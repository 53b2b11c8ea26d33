package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/mapreduce"
)

const (
	ourDistrict = "Sehore"
	dryRain     = 700 // mm
	dryYear     = 2019
	worstCount  = 10
)

// A query sets the wheat of dry times against the rest, in each district.
type query struct {
	// District, if set, is the only one, and a dry time is any with under dryRain.
	// Otherwise it is dryYear.
	District    string
	RainFedOnly bool
}

type dryAndUsual struct{ Dry, Usual harvest }

func (a dryAndUsual) plus(b dryAndUsual) dryAndUsual {
	return dryAndUsual{a.Dry.plus(b.Dry), a.Usual.plus(b.Usual)}
}

type districtHarvests = formats.Pair[string, dryAndUsual]

// mapRow is the query's whole logic, which both engines share. It is given wheat rows.
func (q query) mapRow(r farmRow, emit func(districtHarvests)) {
	switch {
	case q.District != "" && r.District != q.District, q.RainFedOnly && r.Irrigated:
	case q.District != "" && r.Rain < dryRain, q.District == "" && r.Year == dryYear:
		emit(districtHarvests{Key: r.District, Value: dryAndUsual{Dry: r.harvest()}})
	default:
		emit(districtHarvests{Key: r.District, Value: dryAndUsual{Usual: r.harvest()}})
	}
}

type fileQuery struct {
	Query query
	Paths paths
}

var askByJob = mapreduce.Define("lab-ask-by-job", func(a fileQuery) mapreduce.Job[districtHarvests] {
	pairs := mapreduce.Map(farmRows(a.Paths.Input), func(_ *mapreduce.Task, r farmRow, emit func(string, dryAndUsual)) error {
		if isWheat(r) {
			a.Query.mapRow(r, func(p districtHarvests) { emit(p.Key, p.Value) })
		}
		return nil
	})
	return mapreduce.Reduce(pairs.Combine(dryAndUsual.plus), func(_ *mapreduce.Task, district string, parts iter.Seq[dryAndUsual], emit func(districtHarvests)) error {
		var total dryAndUsual
		for part := range parts {
			total = total.plus(part)
		}
		emit(districtHarvests{Key: district, Value: total})
		return nil
	}, formats.RecordsOut[districtHarvests](a.Paths.Output))
})

type datasetQuery struct {
	Query query
	Wheat cachedengine.Dataset[farmRow]
}

var askDataset = cachedengine.DefineAction("lab-ask-dataset", func(a datasetQuery) cachedengine.Action[[]districtHarvests] {
	return cachedengine.Collect(cachedengine.ReduceByKey(cachedengine.FlatMap(a.Wheat, a.Query.mapRow), dryAndUsual.plus))
})

// A loss is how much less wheat a hectare gave in dry times.
type loss struct {
	District string  `json:"district"`
	Dry      float64 `json:"dry_yield"`
	Usual    float64 `json:"usual_yield"`
	Share    float64 `json:"loss"`
}

// worst returns the greatest losses, greatest first.
func worst(districts []districtHarvests) (losses []loss) {
	for _, d := range districts {
		if dry, usual := d.Value.Dry, d.Value.Usual; dry.Hectares > 0 && usual.Hectares > 0 {
			losses = append(losses, loss{d.Key, dry.yield(), usual.yield(), 1 - dry.yield()/usual.yield()})
		}
	}
	slices.SortFunc(losses, func(a, b loss) int { return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.District, b.District)) })
	return losses[:min(len(losses), worstCount)]
}

type questionRun struct {
	Question  string `json:"question"`
	Answer    []loss `json:"answer"`
	MapReduce cost   `json:"mapreduce"`
	Cached    cost   `json:"cached"`

	query query
}

type questionsFindings struct {
	Questions []questionRun `json:"questions"`
}

func questions(ctx context.Context, s *session) (findings, error) {
	f := &questionsFindings{[]questionRun{
		{Question: fmt.Sprintf("What did wheat yield in %s, in years with under %d mm of rain?", ourDistrict, dryRain), query: query{District: ourDistrict}},
		{Question: fmt.Sprintf("Which ten districts lost most in %d?", dryYear)},
		{Question: "And without irrigated land?", query: query{RainFedOnly: true}},
	}}
	return f, s.withApp(ctx, func(app *tandem.App) error {
		wheat := wheatRows.New(app, s.farm).Cache()
		for i := range f.Questions {
			if err := f.Questions[i].ask(ctx, app, wheat, paths{s.farm, s.path(fmt.Sprint("answer-", i))}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *questionRun) ask(ctx context.Context, app *tandem.App, wheat cachedengine.Dataset[farmRow], p paths) (err error) {
	var fromFiles, fromMemory []districtHarvests
	a.MapReduce, err = measure(ctx, func(ctx context.Context) error {
		result, err := askByJob.Run(ctx, app, fileQuery{a.query, p})
		if err == nil {
			fromFiles, err = result.Output.Read(ctx, app)
		}
		return err
	})
	if err != nil {
		return err
	}
	a.Cached, err = measure(ctx, func(ctx context.Context) (err error) {
		fromMemory, _, err = askDataset.Run(ctx, app, datasetQuery{a.query, wheat})
		return err
	})
	a.Answer = worst(fromMemory)
	if err == nil && !slices.Equal(a.Answer, worst(fromFiles)) {
		return errors.New("the engines' answers differ: " + a.Question)
	}
	return err
}

func (f *questionsFindings) show(d *document) {
	d.say("An analyst asks three questions of made-up farm records, each prompted by the last answer. Both engines answer each, and agree. Yields are in tonnes a hectare.")
	var greatest float64
	for _, q := range f.Questions {
		for _, l := range q.Answer {
			greatest = max(greatest, l.Share)
		}
	}
	for i, q := range f.Questions {
		d.heading(fmt.Sprintf("%d. %s", i+1, q.Question))
		t := d.table("lrrrl", "district", "when dry", "otherwise", "loss", "")
		t.full = greatest // The three answers share a scale.
		for _, l := range q.Answer {
			t.row(l.District, fmt.Sprintf("%.2f", l.Dry), fmt.Sprintf("%.2f", l.Usual), prose.Percent(l.Share), bar(l.Share))
		}
	}
	d.heading("The wait for each answer")
	t := d.table("rlrrl", "question", "engine", "lines parsed", "time", "")
	for i, q := range f.Questions {
		t.row(i+1, "mapreduce", prose.Count(q.MapReduce.LinesParsed), prose.Seconds(q.MapReduce.Seconds), bar(q.MapReduce.Seconds))
		t.row("", "cached", prose.Count(q.Cached.LinesParsed), prose.Seconds(q.Cached.Seconds), bar(q.Cached.Seconds))
	}
}

func (f *questionsFindings) explain() []string {
	first, second, third := f.Questions[0], f.Questions[1], f.Questions[2]
	reparsed := second.Cached.LinesParsed + third.Cached.LinesParsed
	return []string{
		fmt.Sprintf("For the first question the cached engine parsed %s, and MapReduce %s. The cached engine, which also stored the wheat rows, took %s.",
			prose.Plural(first.Cached.LinesParsed, "line"), prose.Count(first.MapReduce.LinesParsed), against(first.Cached.Seconds, first.MapReduce.Seconds, "on MapReduce")),
		fmt.Sprintf("For the two follow-ups it parsed %s, and MapReduce %s. It took %s. %s", prose.Plural(reparsed, "line"),
			prose.Count(second.MapReduce.LinesParsed+third.MapReduce.LinesParsed),
			against(second.Cached.Seconds+third.Cached.Seconds, second.MapReduce.Seconds+third.MapReduce.Seconds, "on MapReduce"),
			because(reparsed == 0, "A job can't know that the last one read the same file. A cached dataset outlives the action that made it, "+
				"so it serves questions that nobody had thought of when it was made.")),
	}
}
