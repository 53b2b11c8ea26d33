package lineage

import (
	"context"
	"maps"
	"slices"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/store"
)

type trackerAccess struct {
	access
	tracker string
}

// A usage is a Usage in the making. A partition counts once, by its first access.
type usage struct {
	Usage
	seen map[int]bool
}

// account adds accesses to the report and to what is known of each dataset. It returns
// those that computed again a partition of which their executor knew nothing.
func (x *Execution) account(accesses []trackerAccess) (unexplained []trackerAccess) {
	// A task that found a partition stored came after the one that computed it.
	rank := func(u trackerAccess) int {
		if held(u.Found) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(accesses, func(a, b trackerAccess) int { return rank(a) - rank(b) })
	for _, u := range accesses {
		in := x.persisted[u.Dataset]
		if in.storage.ID != u.Dataset {
			continue // It was unpersisted meanwhile.
		}
		storage, report := in.storage, x.usage[u.Dataset]
		if report == nil {
			report = &usage{Usage{Name: in.name, Level: storage.Level, Partitions: len(storage.partitions)}, map[int]bool{}}
			x.usage[u.Dataset] = report
		}
		state, again := &storage.partitions[u.Index], report.seen[u.Index]
		switch {
		case held(u.Found) && again:
		case u.Found == store.InMemory:
			report.Resident++
			report.ResidentBytes += u.Size
		case u.Found == store.OnDisk:
			report.FromDisk++
			report.DiskBytes += u.Size
		case !state.computed && state.outdated:
			report.recomputed(Changed)
		case !state.computed:
			report.Computed++
			if u.Left == store.OnDisk && storage.Level != DiskOnly || !held(u.Left) {
				report.Overflowed++
			}
		case u.Found == store.Evicted:
			report.recomputed(Evicted)
		case u.Found == store.DidNotFit || !state.fitted:
			report.recomputed(DidNotFit)
		default:
			unexplained = append(unexplained, u)
		}
		if !state.computed {
			storage.computed++
		}
		report.seen[u.Index], state.computed, state.fitted = true, true, held(u.Left)
		storage.setHeld(u.Index, held(u.Left))
	}
	return unexplained
}

// explainLosses tells a partition that was lost from one whose task ran on another tracker.
func (x *Execution) explainLosses(ctx context.Context, accesses []trackerAccess) {
	if len(accesses) == 0 {
		return
	}
	holdings, _ := x.app.Holdings(ctx) // With no answer, no copy is known to have survived.
	copies := holders(holdings)
	for _, u := range accesses {
		cause := Lost
		if slices.ContainsFunc(copies[u.Partition], func(h wire.Holding) bool { return h.Tracker != u.tracker }) {
			cause = Elsewhere
		}
		x.usage[u.Dataset].recomputed(cause)
	}
}

func (x *Execution) usageByDataset() (list []Usage) {
	for _, id := range slices.Sorted(maps.Keys(x.usage)) {
		list = append(list, x.usage[id].Usage)
	}
	return list
}
