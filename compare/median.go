package compare

import (
	"cmp"
	"slices"

	"example.com/tandem/compare/report"
)

// medianArm folds an arm's runs into one. Each figure comes from a real run, never
// from an average of two, so that a round's phases still add up to its time.
func medianArm(runs []report.Arm) report.Arm {
	arm, spread := median(runs, func(a report.Arm) float64 { return a.TotalSeconds })
	arm.TotalSpread = spread
	arm.Slots = slices.MaxFunc(runs, func(a, b report.Arm) int { return a.Slots - b.Slots }).Slots
	medianOf := func(pick func(report.Arm) *report.Round) *report.Round {
		var rounds []report.Round
		for _, run := range runs {
			if round := pick(run); round != nil {
				rounds = append(rounds, *round)
			}
		}
		if rounds == nil {
			return nil
		}
		round, spread := median(rounds, func(r report.Round) float64 { return r.Seconds })
		round.Spread = spread
		return &round
	}
	arm.Prepare = medianOf(func(a report.Arm) *report.Round { return a.Prepare })
	arm.Finish = medianOf(func(a report.Arm) *report.Round { return a.Finish })
	arm.Rounds = slices.Clone(arm.Rounds)
	for i := range arm.Rounds {
		arm.Rounds[i] = *medianOf(func(a report.Arm) *report.Round {
			if i >= len(a.Rounds) {
				return nil
			}
			return &a.Rounds[i]
		})
	}
	return arm
}

// median returns the middle item, or the quicker of the middle two.
func median[T any](items []T, seconds func(T) float64) (T, report.Spread) {
	sorted := slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(seconds(a), seconds(b)) })
	return sorted[(len(sorted)-1)/2], report.Spread{Min: seconds(sorted[0]), Max: seconds(sorted[len(sorted)-1])}
}
