package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
)

func read(t *testing.T, name string) []byte {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// The samples are a log with every kind of entry, and the snapshot that it gives.
func TestVersion1Opens(t *testing.T) {
	replayed := New()
	for record := range bytes.Lines(read(t, "v1.log")) {
		batch, err := DecodeBatch(record)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range batch.Entries {
			replayed.Apply(entry)
		}
	}
	restored, err := Load(bytes.NewReader(read(t, "v1.snapshot")))
	if err != nil {
		t.Fatal(err)
	}
	for source, l := range map[string]*Ledger{"log": replayed, "snapshot": restored} {
		job, past := l.Jobs["running"], l.History.Find("killed")
		maps, reduces := l.Output(job, 1), l.Output(job, 2)
		got := fmt.Sprintln(len(l.Apps), len(l.Jobs), len(l.Trackers), l.Apps["app"].Closed, len(l.Apps["app"].Kept), "|",
			maps.Missing, maps.Parts[0].Attempt, maps.Parts[1].Checksum, reduces.Missing, job.Fences, job.Sealed, len(job.Losers), "|",
			l.Detail(job, nil).Counters, string(job.Stages[0].Spec), past.State, past.Failure, past.Ended.Sub(past.Submitted))
		if want := "1 1 1 true 1 | 2 running_s1_t0_a2-0 8 1 map[2:2] true 2 | map[RECORDS_PARSED:30] spec killed the job was killed 1m0s\n"; got != want {
			t.Errorf("from the %s:\n got %swant %s", source, got, want)
		}
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	_, batchErr := DecodeBatch([]byte(`{"Entries":"in a new form","Version":4}`))
	_, snapshotErr := Load(strings.NewReader(`{"Version":4,"Ledger":{}}`))
	if !errors.Is(batchErr, ErrNewer) || !errors.Is(snapshotErr, ErrNewer) {
		t.Errorf("got %v and %v", batchErr, snapshotErr)
	}
}

func TestReleasedDatasetsLeaveNothingBehind(t *testing.T) {
	l := New()
	l.Apply(Entry{Open: &wire.App{ID: "app"}})
	for dataset := range wire.DatasetID(1000) {
		reader := wire.Task{Cached: []wire.Partition{{Dataset: dataset}}}
		l.Apply(Entry{Submit: &wire.Job{ID: "job", App: "app", Stages: []wire.Stage{{ID: 1, Tasks: []wire.Task{reader}}}, Datasets: []wire.Dataset{{ID: dataset}}}})
		l.Apply(Entry{Release: &wire.Release{App: "app", Datasets: []wire.DatasetID{dataset}}})
	}
	if state := fmt.Sprint(*l.Apps["app"]); len(state) > 200 {
		t.Errorf("the application's state has grown to %d bytes", len(state))
	}
}

func TestHistoryIsBounded(t *testing.T) {
	var h History
	for i := range 3 * historyJobs {
		h.add(&wire.JobDetail{JobInfo: wire.JobInfo{ID: wire.JobID(fmt.Sprint(i))}, Attempts: make([]wire.AttemptInfo, i%50)})
	}
	listed := 0
	for i, job := range h.Jobs {
		if listed += len(job.Attempts); len(job.Attempts)+job.Omitted != i%50 {
			t.Fatalf("job %s has %d attempts and %d omitted", job.ID, len(job.Attempts), job.Omitted)
		}
	}
	if len(h.Jobs) != historyJobs || listed > historyAttempts || listed < historyAttempts-50 || h.Find("2999").Omitted > 0 || h.Find("1999") != nil {
		t.Errorf("it has %d jobs with %d attempts", len(h.Jobs), listed)
	}
}
