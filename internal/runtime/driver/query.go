package driver

import (
	"context"

	"example.com/tandem/internal/base/wire"
)

type queryKey struct{}

// ForQuery returns a context whose jobs are a query's. Each is passed to describe before it is
// submitted, to be given its Name and its Query.
func ForQuery(ctx context.Context, describe func(*wire.Job)) context.Context {
	return context.WithValue(ctx, queryKey{}, describe)
}

func addQuery(ctx context.Context, job *wire.Job) {
	if describe, ok := ctx.Value(queryKey{}).(func(*wire.Job)); ok {
		describe(job)
	}
}
