package physical

import (
	"testing"

	"example.com/tandem/internal/sql/plan"
)

func TestALargeRangeHasShortTasks(t *testing.T) {
	const rows = 1_000_000_000
	if n := (Options{Slots: 2}).rangePartitions(&plan.Range{End: rows, Step: 1}); rows/n > 5_000_000 || n > mostPartitions {
		t.Errorf("it has %d partitions", n)
	}
}
