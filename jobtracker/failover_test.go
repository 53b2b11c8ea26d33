package jobtracker_test

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
)

func TestWorkGoesOnThroughAFailover(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 2)
	app, g := c.app(), gate(t.TempDir())
	job := app.NewJob("six")
	job.Stages = []wire.Stage{g.stage(1, 6)}
	for i := range job.Stages[0].Tasks { // a new leader frees a dataset that no job has named
		job.Stages[0].Tasks[i].Cached = []wire.Partition{{Dataset: 1, Index: i}}
	}
	g.open(t, 0, 1)
	call(c, wire.RunJob, job)
	var before wire.Holdings
	testenv.Eventually(t, "two tasks are done and four are running", func() bool {
		before = call(c, wire.AppHoldings, app.ID())
		return len(before.Partitions) == 6
	})

	c.kill(c.status().Leader)
	if after := call(c, wire.AppHoldings, app.ID()); !reflect.DeepEqual(before, after) {
		t.Errorf("the old leader knew of %v, and the new one of %v", before, after)
	}
	g.open(t, 2, 3, 4, 5)
	if ended := c.await(job.ID); g.started() != 6 || ended.Counters["tasks"] != 6 {
		t.Errorf("6 tasks took %d attempts, and counted %v", g.started(), ended.Counters)
	}

	next := app.NewJob("cached")
	next.Stages = []wire.Stage{{ID: 2, Kind: "nothing"}}
	for _, held := range slices.Backward(before.Partitions) {
		next.Stages[0].Tasks = append(next.Stages[0].Tasks, wire.Task{Cached: []wire.Partition{held.Partition}})
	}
	result, err := app.Run(t.Context(), next)
	must(t, err)
	for i, winner := range result.Winners {
		if holder := before.Partitions[5-i].Tracker; winner.Tracker != holder {
			t.Errorf("task %d ran on %s, and its partition is on %s", i, winner.Tracker, holder)
		}
	}
}

func TestF32ALeaderThatIsCutOffCommitsNothing(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 1)
	app, work, commit := c.app(), gate(t.TempDir()), gate(t.TempDir())
	job := app.NewJob("publish")
	job.Stages = []wire.Stage{work.stage(1, 1), commit.stage(2, 1)}
	job.Stages[1].Needs, job.Stages[1].Commit = []wire.StageID{1}, true
	commit.open(t, 0)
	call(c, wire.RunJob, job)
	testenv.Eventually(t, "the task has started", func() bool { return work.started() == 1 })

	old := c.status()
	var peers []string
	alone := &wire.Cluster{Client: c.client.Client}
	for _, member := range old.JobTrackers {
		if member.Name == old.Leader {
			alone.URLs = []string{member.URL}
		} else {
			peers = append(peers, member.Name)
		}
	}
	c.signal(syscall.SIGSTOP, peers...)
	work.open(t, 0)
	testenv.Eventually(t, "the leader has stepped down", func() bool {
		status, err := wire.AwaitJob.Call(t.Context(), alone, job.ID)
		if status.State == wire.Succeeded {
			t.Fatal("a leader with no peers reported success")
		}
		return err != nil
	})
	if commit.started() != 0 {
		t.Fatal("a leader with no peers committed")
	}
	c.signal(syscall.SIGSTOP, old.Leader)
	c.signal(syscall.SIGCONT, peers...)
	testenv.Eventually(t, "another leads", func() bool { return c.status().Term > old.Term })
	c.signal(syscall.SIGCONT, old.Leader)
	if c.await(job.ID); work.started() != 1 || commit.started() != 1 {
		t.Errorf("the task ran %d times, and the commit %d", work.started(), commit.started())
	}
}

func TestF37ASubmissionRepeatedAtTheNextLeaderIsOneJob(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 5, 1)
	app, g := c.app(), gate(t.TempDir())
	job := app.NewJob("once")
	job.Stages = []wire.Stage{g.stage(1, 1)}
	// The driver hangs up before the answer, first while the job runs and then when it is over.
	for range 2 {
		ctx, hangUp := context.WithTimeout(t.Context(), wire.AwaitFor/2)
		_, _ = wire.RunJob.Call(ctx, c.client, job)
		hangUp()
		c.kill(c.status().Leader)
		call(c, wire.RunJob, job)
		g.open(t, 0)
		c.await(job.ID)
	}
	status, jobs := call(c, wire.RunJob, job), call(c, wire.ListJobs, wire.None{})
	if len(jobs) != 1 || len(status.Winners) != 1 || g.started() != 1 {
		t.Errorf("there are jobs %+v, with winners %+v and %d attempts", jobs, status.Winners, g.started())
	}
}

func TestADetachedJobOutlivesItsDriverAndEveryDaemon(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 1)
	app, g := c.app(), gate(t.TempDir())
	job := app.NewJob("detached")
	job.Stages = []wire.Stage{g.stage(1, 2)}
	g.open(t, 0)
	must(t, app.Detach(t.Context(), job))
	must(t, app.Close())
	testenv.Eventually(t, "one task is done", func() bool { return call(c, wire.ShowJob, job.ID).Done == 1 && g.started() == 2 })
	c.killAll()
	g.open(t, 1)
	c.startAll()
	if ended := c.await(job.ID); g.started() != 3 || ended.Counters["tasks"] != 2 {
		t.Errorf("there were %d attempts, which counted %v; only the unfinished task should have run again", g.started(), ended.Counters)
	}
	testenv.Eventually(t, "the application has ended", func() bool { return len(c.status().Apps) == 0 })
}

func TestAnAddedMemberCanTakeOver(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1, 1)
	app := c.app()
	run := func() {
		job := app.NewJob("nothing")
		job.Stages = []wire.Stage{{ID: 1, Kind: "nothing", Tasks: make([]wire.Task, 1)}}
		_, err := app.Run(t.Context(), job)
		must(t, err)
	}
	run()
	sideFile, err := app.Upload(t.Context(), driver.Bytes([]byte("a side file")))
	must(t, err)
	added, err := admin.Extend(c.dir, admin.Hosts{JobTrackers: loopback(1)})
	must(t, err)
	second := added[0]
	_, daemon := c.dial("jobtracker-1.yaml")
	refused := func(err error, why string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Fatalf("got %v, want a refusal with %q", err, why)
		}
	}
	refused(admin.AddMember(t.Context(), daemon, second.Name, second.URL), "start jobtracker-2 before")
	refused(admin.RemoveMember(t.Context(), daemon, "jobtracker-1"), "no majority")
	refused(admin.RemoveMember(t.Context(), daemon, "jobtracker-9"), "no job tracker named")
	c.daemons = append(c.daemons, second)
	c.start(second)
	testenv.Eventually(t, "the new member is up", func() bool {
		err := admin.AddMember(t.Context(), daemon, "misnamed", second.URL)
		return err != nil && strings.Contains(err.Error(), "is named jobtracker-2")
	})
	refused(admin.AddMember(t.Context(), c.client, second.Name, second.URL), "does not allow")
	must(t, admin.AddMember(t.Context(), daemon, second.Name, second.URL))
	must(t, admin.RemoveMember(t.Context(), daemon, "jobtracker-1"))

	copied, err := daemon.Do(t.Context(), http.MethodHead, second.URL+wire.BlobPath(app.ID(), sideFile), nil)
	must(t, err)
	must(t, copied.Close())

	// The driver and the task tracker know only the first, which sends them on.
	run()
	if status := c.status(); status.Leader != second.Name || len(status.JobTrackers) != 1 || len(call(c, wire.ListJobs, wire.None{})) != 2 {
		t.Errorf("the cluster is %+v", status)
	}
}

// BenchmarkFailover is the time from kill -9 of the leader to the end of the next job.
func BenchmarkFailover(b *testing.B) {
	c := startCluster(b, 3, 2)
	app := c.app()
	var total, worst time.Duration
	for b.Loop() {
		leader := c.status().Leader
		job := app.NewJob("nothing")
		job.Stages = []wire.Stage{{ID: 1, Kind: "nothing", Tasks: make([]wire.Task, 4)}}
		start := time.Now()
		c.kill(leader)
		_, err := app.Run(b.Context(), job)
		must(b, err)
		total, worst = total+time.Since(start), max(worst, time.Since(start))
		c.start(c.daemons[slices.IndexFunc(c.daemons, func(d admin.Daemon) bool { return d.Name == leader })])
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total.Seconds()/float64(b.N), "mean-s")
	b.ReportMetric(worst.Seconds(), "worst-s")
}

// BenchmarkSlowTracker compares a job on two trackers with the same job when a
// third, ten times slower, has joined them.
func BenchmarkSlowTracker(b *testing.B) {
	timed := func(trackers int, backups bool) func() float64 {
		app := startCluster(b, 1, trackers).app()
		return func() float64 {
			job := app.NewJob("sleep")
			job.Backups = backups
			job.Stages = []wire.Stage{{ID: 1, Kind: "sleeper", Spec: []byte("tasktracker-3"), Tasks: make([]wire.Task, 12)}}
			result, err := app.Run(b.Context(), job)
			must(b, err)
			return result.End.Sub(result.Start).Seconds()
		}
	}
	without, backed, unbacked := timed(2, true), timed(3, true), timed(3, false)
	var base, withBackups, withNone float64
	for b.Loop() {
		base, withBackups, withNone = base+without(), withBackups+backed(), withNone+unbacked()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(withBackups/base, "time-with-backups")
	b.ReportMetric(withNone/base, "time-with-none")
}
