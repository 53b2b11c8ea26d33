package compare_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
)

type (
	reading struct{ Value float64 }
	misses  struct{ Total, Count float64 }
)

// Each round moves an estimate half of the way to the readings' mean.
var approachMean = compare.DefineFold("approach-mean", func(path string) compare.Fold[reading, float64, misses] {
	return compare.Fold[reading, float64, misses]{
		Input: formats.Table[reading](formats.TableOptions{}, path),
		Add: func(estimate float64, m *misses, readings []reading) {
			for _, r := range readings {
				m.Total, m.Count = m.Total+r.Value-estimate, m.Count+1
			}
		},
		Merge:  func(m *misses, other misses) { *m = misses{m.Total + other.Total, m.Count + other.Count} },
		Update: func(estimate float64, m misses) (float64, error) { return estimate + m.Total/m.Count/2, nil },
		Convergence: func(before, after float64, _ misses) report.Convergence {
			change := math.Abs(after - before)
			return report.Convergence{
				Settled:  change < 0.01,
				Change:   change,
				Evidence: fmt.Sprintf("The last round moved the estimate by %g.", change),
				Rule:     "It has settled once that is under 0.01.",
			}
		},
	}
})

// A program would get ctx and app from tandem.Main.
func Example() {
	ctx := context.Background()
	app, err := tandem.Connect(ctx, configs.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()

	measured, err := approachMean.Compare(ctx, app, "testdata/readings.csv", compare.Options{Rounds: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, arm := range measured.Arms {
		fmt.Printf("%s: %s, and round 3 parsed %d lines\n", arm.Name, arm.Answer, arm.Rounds[2].RecordsParsed)
	}
	fmt.Println("settled:", measured.Arms[0].Convergence.Settled)
	// Output:
	// mapreduce: 7, and round 3 parsed 3 lines
	// cached: 7, and round 3 parsed 0 lines
	// settled: false
}
