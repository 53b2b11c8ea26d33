package tpch

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/hadooptest"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/tandemtest"
)

func TestFromLocalFiles(t *testing.T) {
	dir, queries := prepare(t)
	app := tandemtest.App(t)
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) { runAll(t, open(t, app, e.kind, dir), queries) })
	}
	t.Run("cached tables", func(t *testing.T) {
		s := open(t, app, engine.Cached, dir)
		cacheTables(t, s)
		runAll(t, s, queries)
	})
}

func TestFromHDFS_Long(t *testing.T) {
	t.Parallel()
	local, queries := prepare(t)
	// The shared cluster's tiny blocks would make a thousand tasks of a table at scale 1.
	app, dir := tandemtest.App(t, func(c *configs.Config) { c.HDFS.BlockSize = 32 * configs.MiB }), minidfstest.Dir(t)
	fs := driver.Of(app).FS()
	for _, table := range tables {
		file, err := fs.Stat(filepath.Join(local, table+".parquet"))
		check(t, err)
		check(t, fs.Copy(t.Context(), file, filesys.Join(dir, table+".parquet"), false))
	}
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) { runAll(t, open(t, app, e.kind, dir), queries) })
	}
}

func TestOneOnHadoop_Long(t *testing.T) {
	t.Parallel()
	dir, queries := prepare(t)
	hadoop := hadooptest.Install(t, nil)
	app := tandemtest.App(t, func(c *configs.Config) { c.Job.Runner, c.Hadoop.Command = configs.OnHadoop, hadoop.Mapred })
	const joinAndGroup = 12
	check(t, queries[joinAndGroup-1].run(t.Context(), open(t, app, engine.MapReduce, dir)))
}

func TestWithATrackerKilledMidQuery_Long(t *testing.T) {
	t.Parallel()
	dir, queries := prepare(t)
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			cluster := clustertest.Start(t, 2)
			s := open(t, cluster.App(), e.kind, dir)
			for i, q := range queries {
				if *scale == smallScale && i%4 != 0 {
					continue // Each kill costs a second or two, which the small run can't spare for all.
				}
				// A small query may end before it is seen running.
				for killed, tries := false, 0; !killed; tries++ {
					if tries == 200 {
						t.Fatalf("query %d was never seen running", i+1)
					}
					var err error
					if killed, err = runAndKill(t, cluster, s, q); err != nil {
						t.Fatalf("query %d: %v", i+1, err)
					}
				}
				cluster.AddTracker()
			}
		})
	}
}

// runAndKill kills a tracker that is running a task of the query, once another task has ended.
func runAndKill(t *testing.T, cluster *clustertest.Cluster, s *session.Session, q query) (killed bool, err error) {
	ended := make(chan error, 1)
	go func() { ended <- q.run(t.Context(), s) }()
	for {
		select {
		case err := <-ended:
			return killed, err
		case <-time.After(time.Millisecond):
		}
		if killed {
			continue
		}
		if victim := busyTracker(t, cluster); victim != nil {
			victim.Kill()
			killed = true
		}
	}
}

func busyTracker(t *testing.T, cluster *clustertest.Cluster) *clustertest.Tracker {
	jobs, err := wire.ListJobs.Call(t.Context(), cluster.Client, wire.None{})
	check(t, err)
	i := slices.IndexFunc(jobs, func(job wire.JobInfo) bool { return job.State == wire.Running && job.Done > 0 })
	if i < 0 {
		return nil
	}
	job, err := wire.ShowJob.Call(t.Context(), cluster.Client, jobs[i].ID)
	check(t, err)
	for _, tracker := range cluster.Trackers() {
		if slices.ContainsFunc(job.Attempts, func(a wire.AttemptInfo) bool { return a.State == wire.Running && a.Tracker == tracker.Name }) {
			return tracker
		}
	}
	return nil
}
