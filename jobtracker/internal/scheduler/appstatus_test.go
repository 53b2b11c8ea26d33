package scheduler

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// drop has a tracker give up a partition of dataset 1. It says so unless it is cut off.
func (tr *transcript) drop(n *node, storage wire.Storage) {
	n.stored = slices.DeleteFunc(n.stored, func(s wire.Storage) bool { return s.Partition == storage.Partition })
	tr.send(n, wire.Report{Storage: []wire.Storage{storage}})
}

// showApp prints an application, and every copy of its partitions.
func (tr *transcript) showApp(id wire.AppID) error {
	app, err := tr.App(id)
	if err != nil {
		return err
	}
	tr.printf("%s %s; jobs %d, failed %d, datasets %d; under a new leader: %t", id, app.State, app.Submitted, app.Failed, app.Datasets, !app.TookOver.IsZero())
	var lines []string
	for _, known := range app.Known {
		dataset, err := tr.Dataset(wire.AppDataset{App: id, Dataset: known.ID})
		tr.must(err)
		for _, copies := range dataset.Copies {
			lines = append(lines, fmt.Sprintf("%s: %v %s", copies.Tracker, sortedKeys(copies.Sizes), copies.Fate))
		}
	}
	for _, line := range slices.Sorted(slices.Values(lines)) {
		tr.printf("%s", line)
	}
	return nil
}

// persisting is a world with one tracker, on which applications store datasets.
type persisting struct {
	*world
	jobs int
}

func newPersisting(t *testing.T) *persisting {
	w := newWorld(t)
	w.watch = func(Decisions) {}
	w.must(w.link(w.boot(wire.Tracker{Name: "a", Slots: 1})))
	return &persisting{world: w}
}

func (p *persisting) persist(app wire.AppID, dataset wire.Dataset) {
	p.must(p.Open(wire.App{ID: app}))
	p.jobs++
	p.must(p.Submit(wire.Job{
		ID: wire.JobID(fmt.Sprint(p.jobs)), App: app, MaxAttempts: 1, Progress: fmt.Sprint("round ", p.jobs),
		Stages: []wire.Stage{{ID: 1}}, Datasets: []wire.Dataset{dataset},
	}, ""))
	for index := range dataset.Partitions {
		p.store(p.appByID[app], p.trackers["a"], wire.Storage{Partition: wire.Partition{Dataset: dataset.ID, Index: index}, Memory: 1})
	}
	p.settle()
}

func (p *persisting) app(id wire.AppID) wire.AppDetail {
	detail, err := p.App(id)
	p.must(err)
	return detail
}

func TestNamesAndProgressSurviveAFailover(t *testing.T) {
	p := newPersisting(t)
	p.persist("app", wire.Dataset{ID: 1, Name: "first name", Partitions: 1})
	p.persist("app", wire.Dataset{ID: 1, Name: "wheat", Partitions: 1})
	p.clock = p.clock.Add(time.Second)
	p.failOver()
	if app := p.app("app"); app.Progress != "round 2" || app.Datasets != 1 || app.Known[0].Name != "wheat" || !app.Recovering {
		t.Errorf("got %+v", app)
	}
}

func TestADatasetForEachRoundPushesOutOnlyItsLike(t *testing.T) {
	p := newPersisting(t)
	p.persist("other", wire.Dataset{ID: 1, Partitions: 1})
	p.must(p.Close("other"))
	p.persist("app", wire.Dataset{ID: 1, Partitions: 1})
	p.store(p.appByID["app"], p.trackers["a"], wire.Storage{Partition: wire.Partition{Dataset: 1}})
	const last = 3 * maxPastDatasetsPerApp
	for id := wire.DatasetID(2); id <= last; id++ {
		p.persist("app", wire.Dataset{ID: id, Partitions: 2})
		p.must(p.Release(wire.Release{App: "app", Datasets: []wire.DatasetID{id}}))
	}
	app := p.app("app")
	if len(app.Known) != maxPastDatasetsPerApp || app.Known[1].ID != last || app.Datasets != last {
		t.Errorf("it lists %d of %d datasets, the second being %d", len(app.Known), app.Datasets, app.Known[1].ID)
	}
	if p.pastCopies.find("app", 1) == nil || p.pastCopies.find("other", 1) == nil || p.pastCopies.copies != 2*maxPastDatasetsPerApp {
		t.Errorf("it has forgotten the wrong ones, and counts %d copies", p.pastCopies.copies)
	}
	p.must(p.Close("app"))
	p.settle()
	if first := p.app("app").Known[0]; first.ID != 1 {
		t.Errorf("dataset %d comes before the one that was kept throughout", first.ID)
	}
}

func TestAnApplicationHasItsSessionsNameWhileTheyAgree(t *testing.T) {
	p := newPersisting(t)
	p.must(p.Open(wire.App{ID: "app", Name: "etl.py"}))
	for i, step := range []struct{ session, app, job string }{
		{"", "etl.py", "etl.py"},
		{"Wheat", "etl.py (Wheat)", "etl.py (Wheat)"},
		{"", "etl.py (Wheat)", "etl.py"},
		{"Rice", "etl.py", "etl.py (Rice)"},
		{"Wheat", "etl.py", "etl.py (Wheat)"},
	} {
		id := wire.JobID(fmt.Sprint(i))
		p.must(p.Submit(wire.Job{ID: id, App: "app", MaxAttempts: 1, Stages: []wire.Stage{{ID: 1}}, Query: &wire.Query{Session: step.session}}, ""))
		p.settle()
		if app, job := p.app("app").Name, p.ledger.History.Find(id).AppName; app != step.app || job != step.job {
			t.Errorf("after job %d the application is %q, and the job's is %q", i, app, job)
		}
	}
}

func TestWhatIsRememberedOfApplicationsIsBounded(t *testing.T) {
	p := newPersisting(t)
	for i := range maxPastDatasets + 1 {
		id := wire.AppID(fmt.Sprint("app", i))
		p.persist(id, wire.Dataset{ID: 1, Partitions: 1})
		p.must(p.Close(id))
		p.settle()
	}
	if apps := p.Apps(); len(apps) != ledger.MaxEndedApps || apps[0].ID != wire.AppID(fmt.Sprint("app", maxPastDatasets)) {
		t.Errorf("it lists %d applications, from %s", len(apps), apps[0].ID)
	}
	if len(p.pastCopies.datasets) != maxPastDatasets {
		t.Errorf("it remembers %d datasets", len(p.pastCopies.datasets))
	}
	p.persist("large", wire.Dataset{ID: 1, Partitions: 10})
	p.pastCopies.datasets[1].copies += maxPastCopies - maxPastDatasets
	p.pastCopies.copies = maxPastCopies
	p.must(p.Close("large"))
	p.settle()
	if p.pastCopies.copies > maxPastCopies || len(p.app("large").Known) != 1 {
		t.Errorf("it remembers %d copies, and %v", p.pastCopies.copies, p.app("large").Known)
	}
}

// An earlier release kept nothing of an ended application but its jobs.
func TestAnApplicationIsKnownByItsJobsAlone(t *testing.T) {
	p := newPersisting(t)
	p.persist("app", wire.Dataset{ID: 1})
	p.must(p.Close("app"))
	p.settle()
	p.ledger.EndedApps = nil
	if app := p.app("app"); app.State != wire.AppEnded || !app.Opened.IsZero() {
		t.Errorf("got %+v", app)
	}
}
