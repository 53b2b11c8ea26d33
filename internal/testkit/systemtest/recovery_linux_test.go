package systemtest

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
)

// patient keeps a busy test machine from being taken for a lost tracker or a stuck holder.
var patient = []string{"TANDEM_JOBTRACKER_TRACKER_TIMEOUT=1m", "TANDEM_JOBTRACKER_LOCALITY_WAIT=10m"}

func TestTheRoundAfterAFailoverParsesNothing_Long(t *testing.T) {
	const blocks = 6
	t.Parallel()
	c := startCluster(t, 2, patient...)
	app := c.connect(t)
	r := firstRound(app, c.newPlan(t, blocks, 2, 0))
	want, before, err := weigh.Run(t.Context(), app, r)
	must(t, err)
	c.leader(t).kill()
	got, after, err := weigh.Run(t.Context(), app, r)
	must(t, err)
	if got != want || before.Counters[cachedengine.RecordsParsed] != blocks*blockSize/lineLength || after.Counters[cachedengine.RecordsParsed] != 0 {
		t.Errorf("before the failover the round gave %v and counted %v, and after it %v and %v", want, before.Counters, got, after.Counters)
	}
}

// undisturbed returns the outcome of the MapReduce job.
func undisturbed(tb testing.TB, app *tandem.App, p plan) outcome {
	p.Nap = 0
	result, err := totals.Run(tb.Context(), app, p.anew())
	must(tb, err)
	files, _ := readOutput(tb, app.FS(), result.Output.Path)
	return outcome{result.Counters, files}
}

func TestADetachedJobFinishesAfterEveryDaemonIsKilled_Long(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 2, patient...)
	app, p := c.connect(t), c.newPlan(t, 6, 2, time.Second).anew()
	want := undisturbed(t, app, p)
	id, err := totals.Detach(t.Context(), app, p)
	must(t, err)
	must(t, app.Close())
	testenv.Eventually(t, "a map is done", func() bool { return c.job(t, wire.JobID(id)).Done > 0 })
	for _, m := range c.machines() {
		m.kill()
	}
	killed, left := time.Now(), scratchFiles(t, c)
	if len(left) == 0 {
		t.Fatal("the task trackers left no scratch files")
	}

	c.start(t, c.machines()...)
	testenv.Eventually(t, "the job has ended", func() bool { return c.job(t, wire.JobID(id)).State != wire.Running })
	job := c.job(t, wire.JobID(id))
	files, _ := readOutput(t, c.connect(t).FS(), p.Out)
	if job.State != wire.Succeeded || job.Ended.Before(killed) || !maps.Equal(files, want.files) || job.Counters["readings"] != want.counters["readings"] {
		t.Errorf("the daemons were killed at %v, and the job is %+v, with the output %q", killed, job, files)
	}
	if kept := slices.DeleteFunc(scratchFiles(t, c), func(file string) bool { return !slices.Contains(left, file) }); len(kept) > 0 {
		t.Errorf("the restarted task trackers didn't reclaim %q", kept)
	}
}

func scratchFiles(t *testing.T, c *cluster) (files []string) {
	for _, m := range c.taskTrackers {
		must(t, filepath.WalkDir(m.stateDir(), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(path, "attempt-logs") {
				files = append(files, path)
			}
			return nil // a live tracker removes files meanwhile
		}))
	}
	return files
}

func TestTrackersJoinDrainAndLeaveWhileAJobRuns_Long(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2, patient...)
	first, second := c.taskTrackers[0], c.taskTrackers[1]
	c.start(t, append(c.jobTrackers[:3:3], first)...)
	c.config.Job.Backups = false
	app, p := c.connect(t), c.newPlan(t, 8, 2, 500*time.Millisecond).anew()
	want := undisturbed(t, app, p)

	var changing sync.WaitGroup
	changing.Go(func() {
		_, err := c.tasks.next(t.Context(), mapping)
		if err = errors.Join(err, second.start(), first.stop(syscall.SIGTERM)); err != nil {
			t.Error(err)
		}
	})
	result, err := totals.Run(t.Context(), app, p)
	changing.Wait()
	must(t, err)
	if files, _ := readOutput(t, app.FS(), p.Out); !maps.Equal(files, want.files) || result.Counters["readings"] != want.counters["readings"] {
		t.Errorf("the job counted %v and wrote %q", result.Counters, files)
	}
	jobs, err := wire.ListJobs.Call(t.Context(), c.client, wire.None{})
	must(t, err)
	ran := map[string]int{}
	for _, attempt := range c.job(t, jobs[0].ID).Attempts {
		// One that was cut short would be shorter than its nap.
		if attempt.Tracker == second.Name || attempt.Elapsed >= p.Nap && attempt.State != wire.Failed {
			ran[attempt.Tracker]++
		}
	}
	if live := c.status(t).TaskTrackers; ran[first.Name] == 0 || ran[second.Name] == 0 || len(live) != 1 {
		t.Errorf("whole attempts by tracker: %v; live now: %+v", ran, live)
	}
	if left := slices.DeleteFunc(scratchFiles(t, c), func(file string) bool { return !strings.HasPrefix(file, first.stateDir()) }); len(left) > 0 {
		t.Errorf("the tracker that left didn't remove %q", left)
	}
}
