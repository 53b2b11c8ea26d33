package lineage

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"example.com/tandem/internal/runtime/driver"
)

// An Accumulator is a total that tasks add to and the driver reads. It reaches a
// definition in its argument. What one operator adds for one partition counts once,
// however often that is computed.
//
// It keeps a whole and a floating total side by side, and its user reads the one that it means.
type Accumulator struct{ handle handle }

// NewAccumulator returns an accumulator at zero.
func NewAccumulator(app *driver.App) Accumulator {
	s := sessionOf(app)
	return Accumulator{handle{&reference{id: s.newID(), session: s, target: &accumulator{updates: map[scopeID]update{}}}}}
}

// Add adds to both totals. In a task, goroutines must take turns.
func (a Accumulator) Add(whole int64, floating float64) {
	ref := a.handle.ref
	if ref == nil {
		panic("cachedengine: an Accumulator is used that NewAccumulator didn't make")
	}
	if r := ref.run; r != nil {
		if r.adding.Enter() {
			r.scope.updateOf(ref.id).add(whole, floating)
			r.adding.Leave()
		}
		return
	}
	total := ref.target.(*accumulator)
	total.mu.Lock()
	defer total.mu.Unlock()
	total.own.add(whole, floating)
}

// Value returns the totals as of the actions that have ended. Only the driver can read them.
func (a Accumulator) Value() (whole int64, floating float64) {
	ref := a.handle.ref
	if ref == nil || ref.session == nil {
		panic("cachedengine: only the driver can read an Accumulator, and only one that NewAccumulator made")
	}
	total := ref.target.(*accumulator)
	total.mu.Lock()
	defer total.mu.Unlock()
	sum := total.own
	// The order is fixed, so that a sum of floats is the same each time.
	for _, id := range slices.SortedFunc(maps.Keys(total.updates), compareScopes) {
		sum.add(total.updates[id].Int, total.updates[id].Float)
	}
	return sum.Int, sum.Float
}

// A scope is one computation that may add to accumulators, with what it has added so far.
type scope struct {
	scopeID
	updates []update
}

type scopeID struct {
	position
	MapSide int // from 1, the parent that the node's combiner is at work on
}

func compareScopes(a, b scopeID) int {
	return cmp.Or(a.Instance-b.Instance, a.Node-b.Node, a.MapSide-b.MapSide, a.Partition-b.Partition)
}

// An update is what one scope added to one accumulator.
type update struct {
	scopeID
	Accumulator int
	Complete    bool // false if the scope's reader stopped early, as Take does
	Added       bool // false if the scope never called Add
	Int         int64
	Float       float64
}

func (u *update) add(i int64, f float64) { u.Added, u.Int, u.Float = true, u.Int+i, u.Float+f }

func (s *scope) updateOf(accumulator int) *update {
	for i := range s.updates {
		if s.updates[i].Accumulator == accumulator {
			return &s.updates[i]
		}
	}
	s.updates = append(s.updates, update{scopeID: s.scopeID, Accumulator: accumulator})
	return &s.updates[len(s.updates)-1]
}

// reportUpdates puts a finished scope's updates in the task's result.
func (r *taskRun) reportUpdates(s *scope, complete bool) {
	// The driver must also hear of an accumulator that got nothing, since an earlier
	// computation may have come out differently.
	for _, accumulator := range r.stage.Instances[s.Instance].Accumulators {
		s.updateOf(accumulator)
	}
	for _, u := range s.updates {
		u.Complete = complete
		r.result.Updates = append(r.result.Updates, u)
	}
}

// An accumulator is the driver's side of an Accumulator.
type accumulator struct {
	mu      sync.Mutex
	updates map[scopeID]update
	own     update // what the driver has added
}

// set keeps a scope's latest update, which differs only if its partition has come out differently.
func (a *accumulator) set(latest update) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !latest.Added && latest.Complete {
		delete(a.updates, latest.scopeID)
	} else if latest.Added && (latest.Complete || !a.updates[latest.scopeID].Complete) {
		a.updates[latest.scopeID] = latest
	}
}
