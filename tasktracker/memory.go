package tasktracker

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/runtime/executor"
)

// memoryShares divides the tracker's memory evenly among its executors. What one
// doesn't ask for goes to the others.
func (t *Tracker) memoryShares() map[*app]int64 {
	var apps []*app
	for _, a := range t.apps {
		if a.executor != nil {
			apps = append(apps, a)
		}
	}
	wants := func(a *app) int64 { return cmp.Or(a.Memory, t.self.Memory) }
	slices.SortFunc(apps, func(a, b *app) int { return cmp.Compare(wants(a), wants(b)) })
	shares, left := map[*app]int64{}, t.self.Memory
	for i, a := range apps {
		shares[a] = min(wants(a), left/int64(len(apps)-i))
		left -= shares[a]
	}
	return shares
}

// shareMemory tells each executor whose share has changed.
func (t *Tracker) shareMemory() {
	for a, share := range t.memoryShares() {
		if a.executor.memory != share {
			a.executor.memory = share
			a.executor.Send(executor.Command{Memory: share})
		}
	}
}
