package cachedengine

import (
	"testing"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/data/store"
)

var squeeze = DefineAction("squeeze", func(budget int64) Action[int64] {
	// Enough tasks that each tracker of a test's cluster gets one.
	return Count[int](byPartition("Squeeze", func(r *run, _ *site, _ int, _ func(int)) error {
		r.Host.Memory.Store(budget)
		store.Of(r.Host).Fit()
		return nil
	}, FromSlice([]int{}, 8).last().step))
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
func LimitStarts(app *tandem.App, n int) { sessionOf(app).maxStarts = n }
