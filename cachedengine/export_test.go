package cachedengine

import (
	"testing"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
)

var squeeze = DefineAction("squeeze", func(budget int64) Action[int64] {
	// Enough tasks that each tracker of a test's cluster gets one.
	return Count[int](byPartition("Squeeze", func(p lineage.Partition, _ func(int)) error {
		p.Attempt().Host.Memory.Store(budget)
		store.Of(p.Attempt().Host).Fit()
		return nil
	}, FromSlice([]int{}, 8).last().Operator))
})

// Squeeze gives the running executors a budget, which may be far less than can be
// configured, so that little data overflows it.
func Squeeze(tb testing.TB, app *tandem.App, budget configs.Size) {
	tb.Helper()
	if _, _, err := squeeze.Run(tb.Context(), app, int64(budget)); err != nil {
		tb.Fatal(err)
	}
}

// LimitStarts sets how often an action may start, since nothing ordinary makes one start five times.
func LimitStarts(app *tandem.App, n int) { lineage.LimitStarts(driver.Of(app), n) }
