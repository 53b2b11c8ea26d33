package scheduler

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

var testConfig = Config{TrackerTimeout: 10 * time.Second, Lease: time.Minute, LocalityWait: 3 * time.Second}

// A world is a scheduler's surroundings: a clock, a log, and task trackers that
// keep their side of the protocol.
type world struct {
	testing.TB
	*Scheduler
	clock    time.Time
	follower *ledger.Ledger // has what is logged, by way of its stored form
	unlogged []ledger.Entry
	stalled  bool // the log takes nothing
	nodes    map[string]*node
	watch    func(Decisions) // sees each before it is carried out
}

// A node is a task tracker.
type node struct {
	wire.Tracker
	linked, silent, draining bool

	running map[wire.AttemptID]*run
	unacked map[wire.AttemptID]wire.Outcome
	stored  []wire.Storage
	files   []wire.Release
	apps    map[wire.AppID]bool
}

type run struct {
	wire.Launch
	killed bool
}

func newWorld(tb testing.TB) *world {
	w := &world{TB: tb, clock: time.Unix(1e9, 0).UTC(), follower: ledger.New(), nodes: map[string]*node{}}
	w.Scheduler = New(testConfig, 1, ledger.New(), w.clock)
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// settle carries out decisions until there are none.
func (w *world) settle() {
	for {
		decided := w.Decide()
		w.watch(decided)
		w.unlogged = append(w.unlogged, decided.Entries...)
		for _, dispatch := range decided.Orders {
			if n := w.nodes[dispatch.Tracker]; n.linked && !n.silent {
				w.obey(n, dispatch.Orders)
			}
		}
		if w.stalled || len(w.unlogged) == 0 {
			return
		}
		w.log(len(w.unlogged))
	}
}

// log commits the first n unlogged entries.
func (w *world) log(n int) {
	record, err := ledger.EncodeBatch(w.term, w.unlogged[:n])
	w.must(err)
	batch, err := ledger.DecodeBatch(record)
	w.must(err)
	for _, entry := range batch.Entries {
		w.follower.Apply(entry)
	}
	w.unlogged = w.unlogged[n:]
	w.Logged(w.logged + uint64(n))
}

func (w *world) obey(n *node, orders wire.Orders) {
	for _, id := range orders.Acked {
		delete(n.unacked, id)
	}
	for _, id := range orders.Kill {
		if r := n.running[id]; r != nil {
			r.killed = true
		}
	}
	for _, release := range orders.Release {
		n.stored = slices.DeleteFunc(n.stored, func(s wire.Storage) bool { return slices.Contains(release.Datasets, s.Dataset) })
	}
	for _, id := range orders.End {
		delete(n.apps, id)
	}
	for _, launch := range orders.Launch {
		n.running[launch.Attempt], n.apps[launch.App.ID] = &run{Launch: launch}, true
	}
	if len(n.running) > n.Slots {
		w.Fatalf("%s has %d attempts in %d slots", n.Name, len(n.running), n.Slots)
	}
}

func (w *world) saved(l *ledger.Ledger) []byte {
	snapshot, err := l.Save()
	w.must(err)
	return snapshot
}

// failOver starts the next term from a snapshot. What wasn't logged is lost.
func (w *world) failOver() {
	restored, err := ledger.Load(bytes.NewReader(w.saved(w.follower.Clone())))
	w.must(err)
	w.Scheduler, w.unlogged = New(testConfig, w.term+1, restored, w.clock), nil
	for _, n := range w.nodes {
		n.linked = false
	}
}

// boot starts a node, or starts it again with nothing.
func (w *world) boot(description wire.Tracker) *node {
	description.URL = cmp.Or(description.URL, "https://"+description.Name)
	n := &node{
		Tracker: description, running: map[wire.AttemptID]*run{},
		unacked: map[wire.AttemptID]wire.Outcome{}, apps: map[wire.AppID]bool{},
	}
	w.nodes[n.Name] = n
	return n
}

func inNameOrder[V any](m map[wire.AttemptID]V) []wire.AttemptID {
	return slices.SortedFunc(maps.Keys(m), func(a, b wire.AttemptID) int { return cmp.Compare(a.String(), b.String()) })
}

func (w *world) link(n *node) error {
	report := wire.Report{
		Hello:   &wire.Hello{Tracker: n.Tracker, Running: inNameOrder(n.running), Apps: sortedKeys(n.apps), Files: n.files},
		Storage: n.stored, Draining: n.draining,
	}
	for _, id := range inNameOrder(n.unacked) {
		report.Finished = append(report.Finished, n.unacked[id])
	}
	err := w.Join(report)
	n.linked, n.silent = err == nil, false
	return err
}

func (w *world) unlink(n *node) {
	if n.linked {
		n.linked = false
		w.Unlink(n.Name)
	}
}

func (w *world) send(n *node, report wire.Report) {
	if report.Draining = n.draining; n.linked && !n.silent {
		n.linked = w.Report(n.Name, report)
	}
}

func (w *world) complete(n *node, id wire.AttemptID, outcome wire.Outcome) {
	outcome.Attempt = id
	delete(n.running, id)
	n.unacked[id] = outcome
	w.send(n, wire.Report{Finished: []wire.Outcome{outcome}})
}

func (w *world) wait(d time.Duration) {
	for end := w.clock.Add(d); w.clock.Before(end); {
		w.clock = w.clock.Add(TickEvery)
		w.Advance(w.clock)
		for _, n := range inOrder(w.nodes) {
			w.send(n, wire.Report{})
		}
		w.Tick()
		w.settle()
	}
}
