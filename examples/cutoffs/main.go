// Cutoffs asks ten questions of one cached dataset: the mean yield of wheat in the
// years with less rain than each of ten cut-offs. Only the first reads the file.
//
//	tandem gen farm --rows 1000000 --output farms
//	go run ./examples/cutoffs farms
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
)

type record struct {
	District string
	Year     int
	Crop     string
	Rain     float64 `table:"rain_mm"`
	Tonnes   float64
	Hectares float64
}

// A harvest holds no string, so a resident one costs the collector nothing.
type harvest struct{ Rain, Yield float64 }

var wheat = cachedengine.Define("wheat", func(path string) cachedengine.Data[harvest] {
	// Rows may have more columns than these.
	records := cachedengine.Read(formats.Table[record](formats.TableOptions{Ragged: true}, path))
	return cachedengine.FlatMap(records, func(r record, emit func(harvest)) {
		if strings.EqualFold(r.Crop, "wheat") && r.Hectares > 0 {
			emit(harvest{r.Rain, r.Tonnes / r.Hectares})
		}
	})
})

type cutoff struct {
	Harvests cachedengine.Dataset[harvest]
	Rain     float64
}

var dryYield = cachedengine.DefineAction("dry-yield", func(c cutoff) cachedengine.Action[float64] {
	dry := cachedengine.Filter(c.Harvests, func(h harvest) bool { return h.Rain < c.Rain })
	return cachedengine.Mean(cachedengine.Map(dry, func(h harvest) float64 { return h.Yield }))
})

func run(ctx context.Context, app *tandem.App, path string, out io.Writer) error {
	harvests := wheat.New(app, path).Cache()
	for rain := 550.0; rain <= 1000; rain += 50 {
		ctx := tandem.WithLabel(ctx, fmt.Sprintf("under %.0f mm", rain)) // This tells the jobs apart on the cluster's pages.
		mean, report, err := dryYield.Run(ctx, app, cutoff{harvests, rain})
		answer := fmt.Sprintf("%.2f t/ha", mean)
		if errors.Is(err, cachedengine.ErrEmpty) {
			answer = "no harvest"
		} else if err != nil {
			return err
		}
		fmt.Fprintf(out, "under %4.0f mm: %-10s %d lines parsed\n", rain, answer, report.Counters[cachedengine.RecordsParsed])
	}
	return nil
}

func main() {
	tandem.Main(func(ctx context.Context, app *tandem.App) error {
		if len(os.Args) != 2 {
			return tandem.Usagef("usage: cutoffs INPUT")
		}
		return run(ctx, app, os.Args[1], os.Stdout)
	})
}
