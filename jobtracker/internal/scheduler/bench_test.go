package scheduler

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// BenchmarkPlacement runs 100,000 tasks on 2,000 trackers, and a tenth of each for
// comparison. Every outcome comes in a report of its own, and every entry is encoded.
func BenchmarkPlacement(b *testing.B) {
	for _, near := range []string{"anywhere", "blocks", "partitions"} {
		b.Run(near, func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				for range 10 {
					small += placeTasks(b, near, 10_000, 200)
				}
				large += placeTasks(b, near, 100_000, 2000)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100_000*float64(b.N)/large.Seconds(), "tasks/s")
			b.ReportMetric(float64(large)/float64(small), "cost-per-task/at-a-tenth")
		})
	}
}

func placeTasks(b *testing.B, near string, tasks, trackers int) time.Duration {
	clock := time.Unix(1e9, 0)
	s := New(Config{LocalityWait: 3 * time.Second}, 1, ledger.New(), clock)
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	must(s.Open(wire.App{ID: "app"}))
	stage := wire.Stage{ID: 1, Local: true, Tasks: make([]wire.Task, tasks)}
	stored := make([][]wire.Storage, trackers)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range stage.Tasks {
		switch task := &stage.Tasks[i]; near {
		case "blocks":
			for range 3 {
				task.Hosts = append(task.Hosts, fmt.Sprintf("node%d:9866", random.IntN(trackers)))
			}
		case "partitions":
			task.Cached = []wire.Partition{{Index: i}}
			holder := &stored[random.IntN(trackers)]
			*holder = append(*holder, wire.Storage{App: "app", Partition: task.Cached[0], Memory: 1})
		}
	}
	for i := range trackers {
		name := fmt.Sprint("node", i)
		must(s.Join(wire.Report{Hello: &wire.Hello{Tracker: wire.Tracker{Name: name, Slots: 4, Datanode: name}}, Storage: stored[i]}))
	}

	start := time.Now()
	must(s.Submit(wire.Job{ID: "job", App: "app", MaxAttempts: 1, Backups: true, Timeout: time.Hour, Stages: []wire.Stage{stage}}, ""))
	var running []wire.Output
	for ticked := start; s.Running("job"); {
		decided := s.Decide()
		_, err := ledger.EncodeBatch(1, decided.Entries)
		must(err)
		s.Logged(s.Made())
		for _, to := range decided.Orders {
			for _, launch := range to.Launch {
				running = append(running, wire.Output{Attempt: launch.Attempt, Tracker: to.Tracker})
			}
		}
		if len(running) > 0 {
			s.Report(running[0].Tracker, wire.Report{Finished: []wire.Outcome{{Output: running[0]}}})
			running = running[1:]
		}
		if now := time.Now(); now.Sub(ticked) > TickEvery {
			s.Advance(clock.Add(now.Sub(start)))
			s.Tick()
			ticked = now
		}
	}
	elapsed := time.Since(start)
	if job, _ := s.Job("job"); job.State != wire.Succeeded || job.Stages[0].Launched < tasks {
		b.Fatalf("the job ended as %+v", job.JobInfo)
	}
	return elapsed
}
