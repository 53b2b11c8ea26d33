package lab

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/runtime/driver"
)

// A cost is what some work took, on either engine.
type cost struct {
	Seconds         float64 `json:"seconds"`
	Stages          int     `json:"stages"` // in which some task ran
	Tasks           int     `json:"tasks"`
	LinesParsed     int64   `json:"records_parsed"`
	ShuffledRecords int64   `json:"shuffled_records"`
	ShuffledBytes   int64   `json:"shuffle_bytes"`

	jobs     []*driver.Result
	winners  []wire.Outcome
	counters meter.Counters
}

// measure times work, and adds up the jobs that it runs.
func measure(ctx context.Context, work func(context.Context) error) (cost, error) {
	c := cost{counters: meter.Counters{}}
	start := time.Now()
	err := work(driver.Observe(ctx, func(job *driver.Result) {
		c.jobs, c.winners = append(c.jobs, job), append(c.winners, job.Winners...)
		c.counters.Add(job.Counters())
	}))
	c.Seconds = time.Since(start).Seconds()
	ran := map[wire.StageID]bool{}
	for _, winner := range c.winners {
		ran[winner.Attempt.Stage] = true
	}
	c.Stages, c.Tasks, c.LinesParsed = len(ran), len(c.winners), c.counters[meter.RecordsParsed]
	c.ShuffledRecords, c.ShuffledBytes = c.counters[shuffle.ShuffledRecords], c.counters[meter.ShuffleBytes]
	return c, err
}

// Single timings closer than this ratio are called alike.
const alike = 1.25

// against compares a time with another, to follow "took", as in "8 ms, which is 250×
// as fast as the 2 s on MapReduce".
func against(seconds, other float64, whose string) string {
	relation := "about the same"
	if other > alike*seconds {
		relation = prose.Times(prose.Ratio(other, seconds)) + " as fast"
	} else if seconds > alike*other {
		relation = prose.Times(prose.Ratio(seconds, other)) + " as long"
	}
	return fmt.Sprintf("%s, which is %s as the %s %s", prose.Seconds(seconds), relation, prose.Seconds(other), whose)
}

// medianBy returns the middle item, or the quicker of the middle two.
func medianBy[T any](items []T, seconds func(T) float64) T {
	return slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(seconds(a), seconds(b)) })[(len(items)-1)/2]
}

// because returns the reason for an effect if the counts show that effect, and
// otherwise says that they don't, as after an exercise that changes the code.
func because(shown bool, reason string) string {
	if shown {
		return reason
	}
	return "That isn't what is expected of the lesson with its usual code and enough memory."
}
