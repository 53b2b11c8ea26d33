package tandem

import (
	"context"

	"example.com/tandem/internal/base/progress"
)

// WithLabel returns a context whose jobs can be told apart from other runs of the same
// definition. The label follows their names on the cluster's pages, as in "dry-yield, under
// 700 mm", and starts the line of progress. Labels nest: the last 8 count, up to 100 characters each.
func WithLabel(ctx context.Context, label string) context.Context {
	return progress.Within(ctx, label)
}

// WithRound is [WithLabel] for a round of a loop, counting from 1. Its jobs get names such as
// "kmeans, round 7", and their application shows "round 7 of 30". Give 0 rounds if that isn't known.
func WithRound(ctx context.Context, round, rounds int) context.Context {
	return progress.Count(ctx, "round", round, rounds)
}
