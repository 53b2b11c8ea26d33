package tandem_test

import (
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/internal/base/progress"
)

func TestLabelsNameJobs(t *testing.T) {
	ctx := tandem.WithLabel(tandem.WithLabel(t.Context(), "wheat"), "")
	for round := range 7 {
		ctx = tandem.WithRound(ctx, round+1, 30) // Each takes the place of the one before.
	}
	labels := progress.LabelsOf(ctx)
	if got := labels.Name("yield") + "; " + labels.Name("wheat") + "; " + labels.String(); got != "yield, wheat, round 7; wheat, round 7; wheat, round 7 of 30" {
		t.Errorf("got %q", got)
	}
	if got := progress.LabelsOf(tandem.WithRound(ctx, 0, 30)).String(); got != "wheat, round 0 of 30" {
		t.Errorf("a loop that counts from 0 gets %q", got)
	}
	for i := range 1000 {
		ctx = tandem.WithLabel(ctx, strings.Repeat(string(rune('a'+i%26)), 1000))
	}
	if name := progress.LabelsOf(ctx).Name("yield"); len(name) > 1000 {
		t.Errorf("the name has grown to %d bytes", len(name))
	}
}
