package scheduler

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/describe"
	"example.com/tandem/internal/base/wire"
)

// events prints what the overview would tell, but for the trackers' first joining.
func (tr *transcript) events() {
	cluster := tr.Cluster()
	for _, e := range slices.Backward(cluster.Events) {
		if e.Kind != wire.TrackerJoined {
			tr.printf("%s", strings.TrimSpace(describe.Event(e)+" "+describe.Losses(e)))
		}
		for _, job := range e.Jobs {
			tr.printf("  see %s", job.ID)
		}
	}
	for _, e := range cluster.Lost {
		tr.printf("missing: %s, %s", e.Daemon, describe.Kind(e.Kind))
	}
}

// story prints what a job's page would tell of its incidents and attempts.
func (tr *transcript) story(id wire.JobID) error {
	job, err := tr.Job(id)
	for _, incident := range describe.Incidents(job) {
		tr.printf("%s", strings.TrimSpace(incident.What+" "+incident.Cost))
	}
	for _, a := range job.Attempts {
		notes := []string{describe.State(a), a.Message, describe.Redo(a.Redoes)}
		if a.Lost == wire.LostAttempt {
			notes[0] += " after " + a.Elapsed.String()
		}
		if a.Name == job.FailedAttempt {
			notes = append(notes, "failed the job")
		}
		tr.printf("%d/%d on %s: %s", a.Stage, a.Task, a.Tracker, strings.Join(slices.DeleteFunc(notes, func(s string) bool { return s == "" }), "; "))
	}
	return err
}

func TestEventsAreBoundedByKind(t *testing.T) {
	w := newWorld(t)
	w.watch = func(Decisions) {}
	gone, crashing := w.boot(wire.Tracker{Name: "gone", Slots: 1}), w.boot(wire.Tracker{Name: "crashing", Slots: 1})
	w.must(w.link(gone))
	w.must(w.link(crashing))
	w.must(w.Open(wire.App{ID: "app"}))
	before := w.Cluster()
	w.unlink(gone)
	outOfReach := w.Cluster()
	w.wait(2 * returnWait)
	for range 500 {
		w.send(crashing, wire.Report{Crash: &wire.Crash{App: "app"}})
	}
	w.settle()
	w.failOver()

	after := w.Cluster()
	got := fmt.Sprintln(len(after.Events), after.Events[0].Serial, len(after.Lost),
		departuresBetween(before, outOfReach), departuresBetween(before, after), departuresBetween(outOfReach, after), departuresBetween(after, after))
	if want := "103 503 1 1 1 0 0\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	w.must(w.link(crashing))
	w.Advance(w.clock.Add(listLostFor))
	if lost := w.Cluster().Lost; len(lost) > 0 {
		t.Errorf("a week later it lists %v", lost)
	}
}

// departuresBetween counts the trackers that went between two looks. One that was out of reach and is then lost counts once.
func departuresBetween(before, after wire.ClusterInfo) (n int) {
	known := slices.Concat(before.Lost, before.Events)
	for _, e := range slices.Concat(after.Lost, after.Events) {
		same := func(old wire.Event) bool {
			if old.Kind == wire.TrackerOutOfReach {
				return old.Daemon == e.Daemon && old.LastHeard.Equal(e.LastHeard)
			}
			return old.Serial == e.Serial
		}
		if e.Departed() && !slices.ContainsFunc(known, same) {
			n, known = n+1, append(known, e)
		}
	}
	return n
}
