package compare

import (
	"context"
	"slices"

	"example.com/tandem/cachedengine"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/wire"
)

// levels are the arms that persist their rows. One that doesn't fit in memory
// goes to disk, as by default, and the report says so.
var levels = map[string]cachedengine.Level{
	report.CachedDisk:    cachedengine.DiskOnly,
	report.CachedEncoded: cachedengine.Encoded,
	report.Cached:        cachedengine.MemoryAndDisk,
}

// persist keeps a dataset, until the trial ends, as its arm does. It reports
// whether the arm keeps anything.
func persist[T any](ctx context.Context, t *trial, dataset cachedengine.Dataset[T]) (bool, error) {
	level, persists := levels[t.arm.Name]
	if !persists {
		return false, nil
	}
	before, err := t.driver.Holdings(ctx)
	dataset.Named(dataset.Name() + ", " + t.label).Persist(level)
	t.release = func(ctx context.Context) error {
		if ctx.Err() == nil {
			after, err := t.driver.Holdings(ctx)
			if err != nil {
				return err
			}
			t.countHeld(before, after)
		}
		return dataset.Unpersist(context.WithoutCancel(ctx))
	}
	return true, err
}

// countHeld adds up the bytes of the datasets that the trial has cached, leaving out
// those that the program held before. It keeps an earlier count that was higher.
func (t *trial) countHeld(before, after wire.Holdings) {
	var memory, disk int64
	for _, held := range after.Partitions {
		if !slices.ContainsFunc(before.Partitions, func(h wire.Holding) bool { return h.Dataset == held.Dataset }) {
			memory += held.Memory
			disk += held.Disk
		}
	}
	if memory+disk > t.arm.MemoryBytes+t.arm.DiskBytes {
		t.arm.MemoryBytes, t.arm.DiskBytes = memory, disk
	}
}

// noteMisses tells the report's reader when partitions weren't where the arm's name says.
func (t *trial) noteMisses(action cachedengine.Report) {
	const most = 5
	for _, usage := range action.Datasets {
		missed := usage.Recomputed > 0 || usage.Level != cachedengine.DiskOnly && usage.FromDisk+usage.Overflowed > 0
		note := usage.String()
		if missed && len(t.arm.Notes) < most && !slices.Contains(t.arm.Notes, note) {
			t.arm.Notes = append(t.arm.Notes, note)
		}
	}
}
