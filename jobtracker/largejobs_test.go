package jobtracker_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"

	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
)

func largeSpec(task int) []byte { return bytes.Repeat(fmt.Append(nil, task), 256<<10) }

func init() {
	task.Register("check-specs", func(t *task.Context) ([]byte, error) {
		if !bytes.Equal(t.StageSpec, largeSpec(9)) || !bytes.Equal(t.TaskSpec, largeSpec(t.Attempt.Task)) {
			return nil, errors.New("the specs are wrong")
		}
		t.Meter.Add("checked", 1)
		return nil, nil
	})
	task.Register("many-files", func(t *task.Context) ([]byte, error) {
		t.Files = wire.Files{}
		for i := range 40_000 {
			t.Files[fmt.Sprintf("district=%d/part-%05d", i, t.Attempt.Task)] = 1
		}
		return make([]byte, wire.MaxInlineResult), nil
	})
	task.Register("count-files", func(t *task.Context) ([]byte, error) {
		for _, files := range t.WinnersFiles {
			t.Meter.Add("files", int64(len(files)))
		}
		return nil, nil
	})
}

// detachLargeJob submits a job whose large second stage waits behind the gate.
func (c *cluster) detachLargeJob(app *driver.App, g gate) wire.Job {
	job := app.NewJob("large")
	large := wire.Stage{ID: 2, Kind: "check-specs", Spec: largeSpec(9), Needs: []wire.StageID{1}}
	for i := range 3 {
		large.Tasks = append(large.Tasks, wire.Task{Spec: largeSpec(i)})
	}
	job.Stages, job.Cleanup = []wire.Stage{g.stage(1, 1), large}, &wire.Stage{ID: 3, Kind: "nothing", Tasks: make([]wire.Task, 1)}
	must(c, app.Detach(c.Context(), job))
	testenv.Eventually(c, "the job has started", func() bool { return g.started() == 1 })
	return job
}

func (c *cluster) finishLargeJob(id wire.JobID, g gate) {
	g.open(c, 0)
	if ended := c.await(id); ended.Counters["checked"] != 3 || ended.Total != 4 {
		c.Errorf("the job had %d tasks, and counted %v", ended.Total, ended.Counters)
	}
}

// jobBlobs lists the blobs of jobs that the members matching a pattern have.
func (c *cluster) jobBlobs(members string) []string {
	blobs, _ := filepath.Glob(filepath.Join(c.dir, "state", members, "blobs", "job.*", "*"))
	return blobs
}

// logSizes measures the records in a stopped member's log.
func (c *cluster) logSizes(d admin.Daemon) (largest, total int) {
	store, err := raftboltdb.NewBoltStore(filepath.Join(c.stateOf(d), "raft.db"))
	must(c, err)
	defer store.Close()
	first, _ := store.FirstIndex()
	last, _ := store.LastIndex()
	for index := first; index <= last; index++ {
		var record raft.Log
		must(c, store.GetLog(index, &record))
		largest, total = max(largest, len(record.Data)), total+len(record.Data)
	}
	return largest, total
}

func TestALargeJobStaysOutOfTheLogAndOutlivesEveryDaemon(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 1)
	app, g := c.app(), gate(t.TempDir())
	job := c.detachLargeJob(app, g)
	c.killAll()
	if _, total := c.logSizes(c.daemons[0]); total > 16<<10 {
		t.Errorf("the log has %d bytes", total)
	}
	c.startAll()
	testenv.Eventually(t, "every member is up", func() bool {
		return !slices.ContainsFunc(c.daemons[:3], func(d admin.Daemon) bool {
			answer, err := c.client.Do(t.Context(), http.MethodGet, d.URL+wire.HealthPath, nil)
			return err != nil || answer.Close() != nil
		})
	})
	c.finishLargeJob(job.ID, g)
	testenv.Eventually(t, "the blobs have gone with the job", func() bool { return len(c.jobBlobs("*")) == 0 })
}

func TestANewLeaderWaitsForTheMemberThatHasALargeJob(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 1)
	app, g := c.app(), gate(t.TempDir())
	job := c.detachLargeJob(app, g)
	old := c.status().Leader
	c.killAll()
	var holder admin.Daemon
	for _, d := range c.daemons {
		if d.Name == old {
			holder = d
			continue
		}
		for _, blob := range c.jobBlobs(d.Name) {
			must(t, os.Remove(blob))
		}
		c.start(d)
	}
	if status := call(c, wire.AwaitJob, job.ID); !strings.Contains(status.Waiting, "from a job tracker that has them") {
		t.Errorf("the job is %+v", status)
	}
	c.start(holder)
	c.finishLargeJob(job.ID, g)
}

func TestALargeJobWhoseDriverHangsUpIsSubmittedAndCanBeKilled(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 0)
	call(c, wire.OpenApp, wire.App{ID: "app"})
	status := c.status()
	// The leader gives a paused member a while to take its copy.
	follower := slices.IndexFunc(status.JobTrackers, func(m wire.Member) bool { return m.Name != status.Leader })
	c.signal(syscall.SIGSTOP, status.JobTrackers[follower].Name)
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		_, _ = wire.RunJob.Call(ctx, c.client, wire.Job{
			ID: "large", App: "app", MaxAttempts: 1, Stages: []wire.Stage{{ID: 1, Spec: largeSpec(1), Tasks: make([]wire.Task, 1)}},
		})
	}()
	testenv.Eventually(t, "the blob is being stored", func() bool { return len(c.jobBlobs("*")) > 0 })
	hangUp()
	call(c, wire.KillJob, "large")
	testenv.Eventually(t, "the job has been killed", func() bool { return call(c, wire.ShowJob, "large").State == wire.Cancelled })
}

func TestAMemberThatIsAddedLaterCanRunALargeJob(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1, 1)
	app, g := c.app(), gate(t.TempDir())
	job := c.detachLargeJob(app, g)
	added, err := admin.Extend(c.dir, admin.Hosts{JobTrackers: loopback(1)})
	must(t, err)
	c.daemons = append(c.daemons, added...)
	_, daemon := c.dial("jobtracker-1.yaml")
	c.start(added[0])
	c.addMember(daemon, added[0])
	must(t, admin.RemoveMember(t.Context(), daemon, "jobtracker-1"))
	c.finishLargeJob(job.ID, g)
	if leader := c.status().Leader; leader != added[0].Name || g.started() != 1 {
		t.Errorf("%s leads, and the first task ran %d times", leader, g.started())
	}
}

func TestALargeJobWhoseBlobIsDamagedFailsAndCleansUp(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1, 1)
	job := c.detachLargeJob(c.app(), gate(t.TempDir()))
	c.kill("jobtracker-1")
	for _, blob := range c.jobBlobs("*") {
		must(t, errors.Join(os.Remove(blob), os.WriteFile(blob, []byte("[]"), 0o600)))
	}
	c.start(c.daemons[0])
	testenv.Eventually(t, "the job has failed", func() bool { return call(c, wire.AwaitJob, job.ID).State == wire.Failed })
	if ended := call(c, wire.ShowJob, job.ID); !strings.Contains(ended.Failure, "is damaged") || ended.Stages[2].Done != 1 {
		t.Errorf("the job ended as %+v", ended)
	}
}

func TestNoRecordIsLargerThanRaftAdvises(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 1)
	app, g := c.app(), gate(t.TempDir())
	job := app.NewJob("many stages and files")
	for id := range wire.StageID(9_000) { // Nothing needs these, so they never run.
		job.Stages = append(job.Stages, wire.Stage{ID: 10 + id, Name: strings.Repeat("name", 20), Tasks: make([]wire.Task, 1)})
	}
	job.Stages = append(job.Stages, wire.Stage{ID: 1, Kind: "many-files", Tasks: make([]wire.Task, 2)}, g.stage(2, 1),
		wire.Stage{ID: 3, Kind: "count-files", Tasks: make([]wire.Task, 1), Needs: []wire.StageID{1, 2}, Commit: true})
	job.Stages[9_001].Needs = []wire.StageID{1}
	must(t, app.Detach(t.Context(), job))
	testenv.Eventually(t, "the files are logged", func() bool { return g.started() == 1 })
	c.kill(c.status().Leader)
	g.open(t, 0)
	if files := c.await(job.ID).Counters["files"]; files != 80_000 {
		t.Errorf("the commit was told of %d files", files)
	}
	must(t, app.Close())
	c.killAll()
	for _, d := range c.daemons[:3] {
		if largest, _ := c.logSizes(d); largest > 512<<10 {
			t.Errorf("%s has a record of %d bytes", d.Name, largest)
		}
	}
}
