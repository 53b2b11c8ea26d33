package lab

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/prose"
)

const (
	countedRows = 3000 // every third is wheat
	cutoffs     = 10
)

// The parser counts its own calls by adding a byte to the file Counter. An accumulator
// wouldn't do: it counts each partition once, however often that is computed.
type countedInput struct{ Input, Counter string }

var countedRain = cachedengine.Define("lab-counted-rain", func(t countedInput) cachedengine.Data[int] {
	wheat := cachedengine.Filter(cachedengine.Read(formats.Lines(t.Input)), func(line string) bool { return strings.Contains(line, ",wheat,") })
	return cachedengine.Map(wheat, func(line string) int {
		counter, err := os.OpenFile(t.Counter, os.O_WRONLY|os.O_APPEND, 0)
		check(err)
		defer counter.Close()
		_, err = counter.WriteString("|")
		check(err)
		rain, err := strconv.Atoi(strings.Split(line, ",")[3])
		check(err)
		return rain
	})
})

// check fails the task, in a step that can't return an error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

type cutoff struct {
	Rain  cachedengine.Dataset[int]
	Below int
}

var countDrier = cachedengine.DefineAction("lab-count-drier", func(c cutoff) cachedengine.Action[int64] {
	return cachedengine.Count(cachedengine.Filter(c.Rain, func(rain int) bool { return rain < c.Below }))
})

type parseCallsFindings struct {
	Rows      int           `json:"rows"`
	WheatRows int           `json:"wheat_rows"`
	Uncached  []countedStep `json:"uncached"`
	Cached    []countedStep `json:"cached"`
}

// A countedStep is the definition of the dataset, or an action on it.
type countedStep struct {
	Below int   `json:"rain_below,omitempty"`
	Count int64 `json:"count"`
	Calls int64 `json:"calls_so_far"`
}

func parseCalls(ctx context.Context, s *session) (findings, error) {
	f := &parseCallsFindings{Rows: countedRows}
	var input []byte
	for i := range countedRows {
		crop := []string{"wheat", "soybean", "chickpea"}[i%3]
		if crop == "wheat" {
			f.WheatRows++
		}
		input = fmt.Appendf(input, "Sehore,%d,%s,%d,5200,2000,0\n", 2000+i%24, crop, 500+i/3%500)
	}
	if err := os.WriteFile(s.path("rows.csv"), input, 0o600); err != nil {
		return nil, err
	}
	return f, s.withApp(ctx, func(app *tandem.App) (err error) {
		if f.Uncached, err = countCalls(ctx, app, countedInput{s.path("rows.csv"), s.path("uncached")}, false); err != nil {
			return err
		}
		f.Cached, err = countCalls(ctx, app, countedInput{s.path("rows.csv"), s.path("cached")}, true)
		return err
	})
}

func countCalls(ctx context.Context, app *tandem.App, t countedInput, cache bool) ([]countedStep, error) {
	err := os.WriteFile(t.Counter, nil, 0o600)
	if err != nil {
		return nil, err
	}
	rain := countedRain.New(app, t)
	if cache {
		rain.Cache()
	}
	steps := make([]countedStep, 1+cutoffs)
	for i := range steps {
		step := &steps[i]
		if i > 0 {
			step.Below = 500 + 50*i
			if step.Count, _, err = countDrier.Run(ctx, app, cutoff{rain, step.Below}); err != nil {
				return nil, err
			}
		}
		counter, err := os.Stat(t.Counter)
		if err != nil {
			return nil, err
		}
		step.Calls = counter.Size()
	}
	return steps, nil
}

func (f *parseCallsFindings) show(d *document) {
	d.say("A dataset reads %s lines, keeps the %s that mention wheat, and parses their rainfall. %d actions then count the rows under a cut-off. "+
		"The parser makes a mark in a file each time that it is called.", prose.Count(f.Rows), prose.Count(f.WheatRows), cutoffs)
	t := d.table("lrrlrl", "after", "answer", "calls, uncached", "", "calls, cached", "")
	for i, plain := range f.Uncached {
		name, answer := "defining the dataset", ""
		if i > 0 {
			name, answer = fmt.Sprintf("counting under %d mm", plain.Below), prose.Count(plain.Count)
		}
		cached := f.Cached[i].Calls
		t.row(name, answer, prose.Count(plain.Calls), bar(plain.Calls), prose.Count(cached), bar(cached))
	}
}

func (f *parseCallsFindings) explain() []string {
	plain, cached := f.Uncached[cutoffs].Calls, f.Cached[cutoffs].Calls
	return []string{
		fmt.Sprintf("Defining the dataset and asking for it to be cached made %s. %s", prose.Plural(f.Cached[0].Calls, "call"),
			because(f.Cached[0].Calls == 0, "A dataset is only a recipe: nothing runs until an action wants an answer.")),
		fmt.Sprintf("Without the cache, %d actions made %s. %s", cutoffs, prose.Plural(plain, "call"),
			because(plain == cutoffs*int64(f.WheatRows), "Each one followed the recipe from the file again.")),
		fmt.Sprintf("With it they made %s, and %s of those after the first action. %s", prose.Count(cached), prose.Count(cached-f.Cached[1].Calls),
			because(cached == int64(f.WheatRows), "The first action left the parsed rows in the executor's memory, where the others found them.")),
	}
}
