package mapreduce_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

// A rig is a cluster on which the census has run once with no fault: 8 maps and,
// unless adjusted, 4 reduces.
type rig struct {
	*clustertest.Cluster
	app  *tandem.App
	in   string
	want outcome
}

func newRig(t *testing.T, trackers int, adjust ...func(*configs.Config)) rig {
	t.Parallel()
	text := prose(2000)
	cluster := clustertest.Start(t, trackers, append([]func(*configs.Config){func(c *configs.Config) {
		c.Job.SplitSize, c.Job.Reducers, c.Job.Backups = configs.Size(len(text)/8+1), 4, false
		c.JobTracker.TrackerTimeout = 3 * time.Second
	}}, adjust...)...)
	r := rig{Cluster: cluster, app: cluster.App(), in: file(t, text)}
	r.want = undisturbed(t, r.app, r.in)
	return r
}

// losesNoTracker keeps a busy machine from upsetting a test that counts attempts.
func losesNoTracker(c *configs.Config) { c.JobTracker.TrackerTimeout = time.Minute }

// outputOfMap returns the file of one of the latest job's maps.
func (r rig) outputOfMap(t *testing.T, index int) string {
	return must(filepath.Glob(fmt.Sprintf("%s/*/*/apps/*/outputs/*/%s_*_t%d_*", filepath.Dir(r.Trackers()[0].Dir), latestJob(t, r.Cluster).ID, index)))[0]
}

// holdAt starts the census, and returns once an attempt is held at point.
func (r rig) holdAt(t *testing.T, point string) (job *run, executor int) {
	args := newCensus(t, r.in)
	args.Traps.arm(point, hold)
	job = args.start(t, r.app)
	return job, args.Traps.await(t, point)
}

func (r rig) awaitDone(t *testing.T, stage string, tasks int) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(tasks, " tasks of ", stage, " are done"), func() bool { return stageOf(t, r.Cluster, stage).Done >= tasks })
}

// victims are the ways to lose the attempts of an executor.
var victims = map[string]func(*clustertest.Tracker){"executor": (*clustertest.Tracker).KillExecutors, "tracker": (*clustertest.Tracker).Kill}

func TestF10F21KillsWhenATaskHasWrittenAndCounted(t *testing.T) {
	t.Parallel()
	for victim, kill := range victims {
		for point, counter := range map[string]string{"map-5": "TOTAL_LAUNCHED_MAPS", "reduce-1": "TOTAL_LAUNCHED_REDUCES"} {
			t.Run(victim+" at "+point, func(t *testing.T) {
				r := newRig(t, 2)
				job, executor := r.holdAt(t, point)
				kill(trackerOf(r.Cluster, executor))
				got := job.wait(t)
				if got.mustEqual(t, r.want); got.attempts[counter] <= r.want.attempts[counter] {
					t.Errorf("nothing ran again: %v", got.attempts)
				}
			})
		}
	}
}

func TestKillsDuringTheShuffle(t *testing.T) {
	t.Parallel()
	for _, victim := range []string{"server", "fetcher"} {
		t.Run(victim, func(t *testing.T) {
			r := newRig(t, 2, func(c *configs.Config) { c.JobTracker.TrackerTimeout = 10 * time.Second })
			job, executor := r.holdAt(t, "map-7")
			r.awaitDone(t, "map", 7)
			fetcher := trackerOf(r.Cluster, executor)
			server := r.Trackers()[1-slices.Index(r.Trackers(), fetcher)]
			// A paused tracker accepts connections and answers none, so the reducers stay in the shuffle.
			check(server.Signal(syscall.SIGSTOP))
			job.Traps.release("map-7")
			testenv.Eventually(t, "reducers have started", func() bool { return len(must(filepath.Glob(job.Out+"/*/*/*/part-r-*"))) > 0 })
			if victim == "server" {
				server.Kill()
			} else {
				fetcher.KillExecutors()
				check(server.Signal(syscall.SIGCONT))
			}
			got := job.wait(t)
			if got.mustEqual(t, r.want); got.attempts["TOTAL_LAUNCHED_REDUCES"] == 4 {
				t.Errorf("no reducer ran again: %v", got.attempts)
			}
		})
	}
}

// pauseInCommit stops the executors when some of out's parts are published, and
// reports whether it was quick enough that _SUCCESS isn't.
func pauseInCommit(executors []int, out string) bool {
	exists := func(pattern string) bool { return len(must(filepath.Glob(filepath.Join(out, pattern)))) > 0 }
	for deadline := time.Now().Add(time.Minute); !exists("part-r-00000*") && time.Now().Before(deadline); {
		time.Sleep(50 * time.Microsecond)
	}
	signal(executors, syscall.SIGSTOP)
	return !exists("part-r-00149*") && !exists("_SUCCESS")
}

func signal(processes []int, s syscall.Signal) {
	for _, pid := range processes {
		check(syscall.Kill(pid, s))
	}
}

// catchCommit starts the census and pauses it in the middle of its commit. No user
// code runs there, so it tries until it is quick enough.
func (r rig) catchCommit(t *testing.T) (job *run, paused []int) {
	for _, tracker := range r.Trackers() {
		paused = append(paused, tracker.Executors()...)
	}
	for range 30 {
		job = newCensus(t, r.in).start(t, r.app)
		if pauseInCommit(paused, job.Out) {
			return job, paused
		}
		signal(paused, syscall.SIGCONT)
		job.wait(t).mustEqual(t, r.want)
	}
	t.Fatal("no commit was caught half done")
	return nil, nil
}

func TestF11KillsDuringTheCommit(t *testing.T) {
	t.Parallel()
	for victim, kill := range victims {
		t.Run(victim, func(t *testing.T) {
			r := newRig(t, 1, reducers(150))
			job, paused := r.catchCommit(t)
			doomed := r.Trackers()[0]
			check(doomed.Signal(syscall.SIGSTOP)) // so that it tells nobody of its executor's end
			signal(paused, syscall.SIGKILL)
			if kill(doomed); victim == "executor" {
				check(doomed.Signal(syscall.SIGCONT))
			}
			r.AddTracker()
			got := job.wait(t)
			got.mustEqual(t, r.want)
			// The commit needs the maps' files in the output, but not the map output that was lost.
			wantCounters(t, got.attempts, r.want.attempts)
			if commit := stageOf(t, r.Cluster, "commit"); commit.Launched < 2 {
				t.Errorf("the commit ran %d times", commit.Launched)
			}
		})
	}
}

func TestF11AJobThatFailsInItsCommitLeavesNothing(t *testing.T) {
	r := newRig(t, 1, reducers(150), func(c *configs.Config) { c.Job.MaxAttempts = 1 })
	job, paused := r.catchCommit(t)
	signal(paused, syscall.SIGKILL)
	wantError(t, <-job.ended, "commit failed")
	wantNoOutput(t, job.Out)
}

func TestAJobWhoseWinnersFilesAreGoneOrCutFails(t *testing.T) {
	r := newRig(t, 2, losesNoTracker)
	for _, c := range []struct {
		pattern string
		damage  func(path string) error
		want    string
	}{
		{"*/part-r-00000*/..", os.RemoveAll, "is gone"},
		{"*/part-r-00001*", os.Remove, "part-r-00001.rec is gone"},
		{"*/part-r-00002*", func(path string) error { return os.Truncate(path, 0) }, "part-r-00002.rec has 0 bytes"},
		{"*/_notes/part-m-00005*", func(path string) error { return os.Truncate(path, 7) }, "_notes/part-m-00005 has 7 bytes"},
	} {
		job, _ := r.holdAt(t, "reduce-3")
		r.awaitDone(t, "reduce", 3)
		pattern, wholeFolder := strings.CutSuffix(c.pattern, "/..")
		victim := must(filepath.Glob(job.Out + "/_temporary/*/" + pattern))[0]
		if wholeFolder {
			victim = filepath.Dir(victim)
		}
		check(c.damage(victim))
		job.Traps.release("reduce-3")
		wantError(t, <-job.ended, c.want)
		wantNoOutput(t, job.Out)
	}
}

func TestALostTrackersMapsRunAgainAndItsReducesDoNot(t *testing.T) {
	r := newRig(t, 1)
	job, _ := r.holdAt(t, "reduce-3")
	r.awaitDone(t, "reduce", 3)
	r.Trackers()[0].Kill()
	r.AddTracker()
	got := job.wait(t)
	got.mustEqual(t, r.want)
	wantCounters(t, got.attempts, map[string]int64{"TOTAL_LAUNCHED_MAPS": 16, "TOTAL_LAUNCHED_REDUCES": 5})
}

func TestRandomKills(t *testing.T) {
	r := newRig(t, 3, reducers(20), func(c *configs.Config) { c.Job.MaxAttempts, c.Job.Backups = 100, true })
	random := rand.New(rand.NewPCG(3, 4))
	launched := int64(0)
	for round := range 4 {
		job := newCensus(t, r.in).start(t, r.app)
		for kills := range 3 {
			// Each kill comes when a random number of attempts have begun to write.
			begun := kills*9 + random.IntN(9)
			testenv.Eventually(t, "the job has got that far", func() bool {
				return len(must(filepath.Glob(job.Out+"/_temporary/*/attempt-*"))) > begun || must(r.app.FS().Exists(job.Out+"/_SUCCESS"))
			})
			victim := r.Trackers()[random.IntN(3)]
			if round%2 == 0 || kills != round/2+1 {
				victim.KillExecutors()
				continue
			}
			victim.Kill()
			r.AddTracker()
		}
		got := job.wait(t)
		got.mustEqual(t, r.want)
		launched += got.attempts["TOTAL_LAUNCHED_MAPS"] + got.attempts["TOTAL_LAUNCHED_REDUCES"]
	}
	if launched == 4*(8+20) {
		t.Error("no kill cost an attempt")
	}
}

func TestF21AFailedAttemptIsRetriedAndNotCounted(t *testing.T) {
	r := newRig(t, 1, losesNoTracker)
	args := newCensus(t, r.in)
	args.Traps.arm("map-2", fail)
	args.Traps.arm("reduce-0", fail)
	got := args.start(t, r.app).wait(t)
	got.mustEqual(t, r.want)
	wantCounters(t, got.attempts, map[string]int64{"NUM_FAILED_MAPS": 1, "NUM_FAILED_REDUCES": 1})
}

func TestF7F15AStragglerAndItsBackupDoNotMix(t *testing.T) {
	t.Parallel()
	for stage, tasks := range map[string]int{"map": 8, "reduce": 4} {
		t.Run(stage, func(t *testing.T) {
			r := newRig(t, 2, func(c *configs.Config) { c.Job.Backups = true })
			job, _ := r.holdAt(t, stage+"-0")
			r.awaitDone(t, stage, tasks) // by the backup, since the first attempt is still held
			job.Traps.release(stage + "-0")
			job.wait(t).mustEqual(t, r.want)
		})
	}
}

func TestF9AnAttemptThatWakesAfterItWasGivenUpChangesNothing(t *testing.T) {
	r := newRig(t, 2)
	job, executor := r.holdAt(t, "reduce-2")
	r.awaitDone(t, "reduce", 3)
	// Paused with its tracker, it can't be killed, and wakes to a job that has been committed.
	sleeper := trackerOf(r.Cluster, executor)
	check(sleeper.Signal(syscall.SIGSTOP))
	job.wait(t).mustEqual(t, r.want)
	job.Traps.release("reduce-2")
	check(sleeper.Signal(syscall.SIGCONT))
	testenv.Eventually(t, "the tracker is back and idle", func() bool {
		return slices.ContainsFunc(must(wire.ShowCluster.Call(t.Context(), r.Client, wire.None{})).TaskTrackers,
			func(info wire.TrackerInfo) bool { return info.Name == sleeper.Name && info.Running == 0 })
	})
	outcome{files: tree(r.app.FS(), job.Out), counters: r.want.counters}.mustEqual(t, r.want)
}

func TestAHungAttemptTimesOut(t *testing.T) {
	r := newRig(t, 1, func(c *configs.Config) { c.Job.TaskTimeout = 2 * time.Second })
	job, _ := r.holdAt(t, "map-0")
	job.wait(t).mustEqual(t, r.want)
	if !slices.ContainsFunc(latestJob(t, r.Cluster).Attempts, func(a wire.AttemptInfo) bool { return strings.Contains(a.Message, "timed out") }) {
		t.Error("no attempt timed out")
	}
}

func TestF17F18F33DamagedMapOutputIsMadeAgain(t *testing.T) {
	r := newRig(t, 2, losesNoTracker)
	for name, damage := range map[string]func(path string, data []byte) error{
		"emptied":   func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"truncated": func(path string, data []byte) error { return os.Truncate(path, int64(len(data)/2)) },
		"removed":   func(path string, _ []byte) error { return os.Remove(path) },
		"corrupted": func(path string, data []byte) error {
			data[len(data)/2] ^= 1
			return os.WriteFile(path, data, 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			job, _ := r.holdAt(t, "map-7")
			r.awaitDone(t, "map", 7)
			output := r.outputOfMap(t, 3)
			check(damage(output, must(os.ReadFile(output))))
			job.Traps.release("map-7")
			got := job.wait(t)
			got.mustEqual(t, r.want)
			if wantCounters(t, got.attempts, map[string]int64{"TOTAL_LAUNCHED_MAPS": 9}); got.attempts["FAILED_SHUFFLE"] == 0 {
				t.Errorf("no fetch failed: %v", got.attempts)
			}
		})
	}
}

func TestAnInterruptedJobLeavesNoOutputEvenWithNoTrackerToRemoveIt(t *testing.T) {
	r := newRig(t, 1)
	job, _ := r.holdAt(t, "reduce-3")
	r.Trackers()[0].Kill()
	job.stop()
	if err := <-job.ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the job ended with %v", err)
	}
	wantNoOutput(t, job.Out)
}

func checkCorruptReplicas(t *testing.T, dfs *minidfs.Cluster) {
	app, in, text := tandemtest.App(t, reducers(2)), dfs.URL+"/corrupt.txt", "corrupt "+prose(1000)
	check(app.FS().WriteFile(in, []byte(text)))
	replicas := slices.DeleteFunc(must(filepath.Glob(dfs.BlockDir+"/data*/current/*/current/finalized/*/*/blk_*")), func(path string) bool {
		content, _ := os.ReadFile(path) // another test's may have just been deleted
		return string(content) != text
	})
	if len(replicas) < 2 {
		t.Fatalf("found the replicas %v", replicas)
	}
	for _, replica := range replicas[1:] {
		check(os.WriteFile(replica, []byte(strings.Replace(text, "w1", "w2", 1)), 0o600))
	}
	counts, _ := collect(t, app, wordCount, paths{in, fresh(t)})
	equal(t, "counts", byWord(counts), countWords(text))

	check(os.WriteFile(replicas[0], must(os.ReadFile(replicas[1])), 0o600))
	out := fresh(t)
	_, err := wordCount.Run(t.Context(), tandemtest.App(t, oneAttempt), paths{in, out})
	wantError(t, err, in, "checksum")
	wantNoOutput(t, out)
}

func checkStoppedDatanode(t *testing.T, dfs *minidfs.Cluster) {
	app, in := tandemtest.App(t, splitSize(64<<10), reducers(4)), dfs.URL+"/census.txt"
	check(app.FS().WriteFile(in, []byte(prose(10_000))))
	want := undisturbed(t, app, in)
	args := censusArgs{paths{in, dfs.URL + "/census"}, traps(t.TempDir())}
	args.Traps.arm("map-0", hold)
	args.Traps.arm("map-1", hold)
	job := args.start(t, app)
	args.Traps.await(t, "map-0")
	check(dfs.StopDatanode(0))
	job.Traps.release("map-0")
	args.Traps.await(t, "map-1")
	job.Traps.release("map-1")
	job.wait(t).mustEqual(t, want)
}

// scatter sends each line to a reducer at random, so a map that runs again gives
// other output.
var scatter = mapreduce.Define("scatter", func(a censusArgs) mapreduce.Job[string] {
	pairs := mapreduce.Map(formats.Lines(a.In), func(_ *Task, line string, emit func(int, string)) error {
		emit(rand.Int(), line)
		return nil
	})
	return mapreduce.ReducePartition(pairs, func(t *Task, groups iter.Seq2[int, iter.Seq[string]], emit func(string)) error {
		for _, lines := range groups {
			for line := range lines {
				emit(line)
			}
		}
		return a.Traps.pass(fmt.Sprint("reduce-", t.Index()))
	}, formats.RecordsOut[string](a.Out))
})

func TestF14AMapThatComesOutDifferentlyLosesAndDoublesNothing(t *testing.T) {
	r := newRig(t, 1)
	args, done := newCensus(t, r.in), make(chan error)
	args.Traps.arm("reduce-3", hold)
	go func() {
		_, err := scatter.Run(t.Context(), r.app, args)
		done <- err
	}()
	args.Traps.await(t, "reduce-3")
	r.awaitDone(t, "reduce", 3)
	r.Trackers()[0].Kill()
	r.AddTracker()
	check(<-done)
	r.wantEachLineOnce(t, args.Out)
}

// A reduce of the stage's first run is released when a map that it read has come out differently.
func TestF8AReduceFromBeforeAStageRetryIsNotCommitted(t *testing.T) {
	r := newRig(t, 1, losesNoTracker)
	args, done := newCensus(t, r.in), make(chan error)
	args.Traps.arm("reduce-0", hold)
	args.Traps.arm("reduce-1", hold)
	go func() {
		_, err := scatter.Run(t.Context(), r.app, args)
		done <- err
	}()
	args.Traps.await(t, "reduce-0")
	args.Traps.await(t, "reduce-1") // so both slots are taken, and the other reduces have yet to fetch
	check(os.Remove(r.outputOfMap(t, 3)))
	args.Traps.release("reduce-1")
	testenv.Eventually(t, "the map has run again", func() bool {
		maps := stageOf(t, r.Cluster, "map")
		return maps.Launched > 8 && maps.Done == 8
	})
	args.Traps.release("reduce-0")
	check(<-done)
	r.wantEachLineOnce(t, args.Out)
}

func (r rig) wantEachLineOnce(t *testing.T, out string) {
	got := must(mapreduce.Folder[string]{Path: out}.Read(t.Context(), r.app))
	want := strings.Split(strings.TrimSpace(string(must(os.ReadFile(r.in)))), "\n")
	equal(t, "lines", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}
