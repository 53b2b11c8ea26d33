package compare

import (
	"math"
	"testing"
	"time"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

func TestARoundIsMeasuredFromItsAttemptsWhateverTheirClocks(t *testing.T) {
	origin := time.Unix(1000, 0)
	attempt := func(tracker string, start, parse, compute time.Duration) wire.Outcome {
		return wire.Outcome{Output: wire.Output{Tracker: tracker}, Meter: meter.Record{
			Start: origin.Add(start * time.Second), Elapsed: (parse + compute) * time.Second,
			Phases:   meter.Phases{meter.Parse: parse * time.Second, meter.Compute: compute * time.Second},
			Counters: meter.Counters{meter.RecordsParsed: 100},
		}}
	}
	job := &driver.Result{Start: origin.Add(time.Second), End: origin.Add(9 * time.Second)}
	job.Winners = []wire.Outcome{attempt("right", 1, 4, 2), attempt("an hour fast", 3603, 2, 2)}
	lost := wire.Outcome{Meter: meter.Record{Start: origin.Add(time.Second), Elapsed: 3 * time.Second}}
	job.Losers = []wire.Outcome{attempt("right", 7, 2, 0), {}, lost}

	round, _ := measure(spansOf(job, origin), 10*time.Second, 2)
	if want := (report.Phases{Parse: 4, Compute: 2, Schedule: 4}); round.Phases != want || round.RecordsParsed != 200 || round.Tasks != 2 {
		t.Errorf("got %+v, want %+v and the winners' 200 records", round, want)
	}
	// The first attempt has 4 s to itself and shares 2, and the second shares all of its 4 s.
	want := report.Phases{Parse: 5*4.0/6 + 1 + 1, Compute: 5*2.0/6 + 1, Schedule: 2}
	if where := difference(round.WallPhases, want); where != "" {
		t.Errorf("of the wall phases, %s", where)
	}
}

func TestEachRoundComesWholeFromItsMedianRun(t *testing.T) {
	run := func(first, second float64) report.Arm {
		return report.Arm{TotalSeconds: first + second, Rounds: []report.Round{
			{Seconds: first, Phases: report.Phases{Read: first}}, {Seconds: second, Phases: report.Phases{Read: second}},
		}}
	}
	arm := medianArm([]report.Arm{run(9, 2), run(1, 3), run(5, 1)})
	first, second := arm.Rounds[0], arm.Rounds[1]
	if arm.TotalSeconds != 6 || arm.TotalSpread != (report.Spread{Min: 4, Max: 11}) ||
		first.Seconds != 5 || first.Spread != (report.Spread{Min: 1, Max: 9}) || second.Seconds != 2 || second.Phases.Read != 2 {
		t.Errorf("got %+v", arm)
	}
}

func TestDifference(t *testing.T) {
	type model struct {
		Weights []float64
		rows    map[string]int
	}
	base := model{[]float64{1e-7, 0, 5}, map[string]int{"a": 1}}
	for want, other := range map[string]model{
		"": {[]float64{1.00000001e-7, 1e-17, 5}, base.rows},
		"result.Weights[0] is 1e-07 in one and 1.001e-07 in the other": {[]float64{1.001e-7, 0, 5}, base.rows},
		"result.Weights[2] is 5 in one and NaN in the other":           {[]float64{1e-7, 0, math.NaN()}, base.rows},
		"result.Weights[2] is 5 in one and +Inf in the other":          {[]float64{1e-7, 0, math.Inf(1)}, base.rows},
		"result.Weights has 3 items in one and 0 in the other":         {nil, base.rows},
		"result.rows[a] is 1 in one and 2 in the other":                {base.Weights, map[string]int{"a": 2}},
		"result.rows[a] is missing from one, or of another type":       {base.Weights, map[string]int{"b": 1}},
	} {
		if got := difference(base, other); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFloat32sAgreeButForTheirLastBits(t *testing.T) {
	if difference(float32(1), math.Nextafter32(1, 2)) != "" || difference(float32(1), float32(1.001)) == "" {
		t.Error("a float32 is held to another tolerance than one part in 10,000")
	}
}
