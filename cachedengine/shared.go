package cachedengine

import (
	"context"

	"example.com/tandem"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/runtime/driver"
)

// A Broadcast is a large value, such as a lookup table, that goes to each executor
// once. It reaches a definition in its argument, all else of which is decoded again for
// every task. It is freed when the program and its datasets no longer refer to it.
type Broadcast[T any] struct{ core lineage.Broadcast[T] }

// NewBroadcast sends a copy of value to the cluster.
func NewBroadcast[T any](ctx context.Context, app *tandem.App, value T) (Broadcast[T], error) {
	core, err := lineage.NewBroadcast(ctx, driver.Of(app), value)
	return Broadcast[T]{core}, err
}

// Value returns the value. An executor's tasks share it, so a task that is found to
// have changed it fails the action.
func (b Broadcast[T]) Value() T { return b.core.Value() }

// An Accumulator is a total that tasks add to and the driver reads, such as a count
// of rejected rows. It reaches a definition in its argument.
//
// What one step adds for one partition counts once, however often that is
// computed: by retries, by backup attempts, after a loss, or by a later action.
type Accumulator[N int64 | float64] struct{ core lineage.Accumulator }

// NewAccumulator returns an accumulator at zero.
func NewAccumulator[N int64 | float64](app *tandem.App) Accumulator[N] {
	return Accumulator[N]{lineage.NewAccumulator(driver.Of(app))}
}

// Add adds n. Call it from a step's function. Goroutines that one starts must take turns.
func (a Accumulator[N]) Add(n N) { a.core.Add(int64(n), float64(n)) }

// Value returns the total as of the actions that have ended. Only the driver can read it.
func (a Accumulator[N]) Value() N {
	whole, floating := a.core.Value()
	if _, isWhole := any(N(0)).(int64); isWhole {
		return N(whole)
	}
	return N(floating)
}
