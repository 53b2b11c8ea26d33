package mapreduce_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
)

// traps is a folder through which a test catches an attempt at a point in its code.
// A trap catches only the first attempt to reach it.
type traps string

// What a trap does.
const (
	hold = "hold" // until it is released, even if the attempt is killed
	fail = "fail"
)

func (d traps) file(state, point string) string { return filepath.Join(string(d), state+"-"+point) }

func (d traps) arm(point, action string) {
	check(os.WriteFile(d.file("armed", point), []byte(action), 0o600))
}

func (d traps) pass(point string) error {
	sprung := d.file("sprung", point)
	if os.Rename(d.file("armed", point), sprung) != nil {
		return nil
	}
	if string(must(os.ReadFile(sprung))) == fail {
		return errors.New("trapped at " + point)
	}
	check(os.WriteFile(sprung, fmt.Appendln(nil, os.Getpid()), 0o600))
	for _, err := os.Stat(sprung); err == nil; _, err = os.Stat(sprung) {
		time.Sleep(2 * time.Millisecond)
	}
	return nil
}

// await returns the id of the executor, once it is held.
func (d traps) await(tb testing.TB, point string) (executor int) {
	tb.Helper()
	testenv.Eventually(tb, "an attempt is held at "+point, func() bool {
		text, _ := os.ReadFile(d.file("sprung", point))
		_, err := fmt.Sscanf(string(text), "%d\n", &executor)
		return err == nil
	})
	return executor
}

func (d traps) release(point string) { check(os.Remove(d.file("sprung", point))) }

type censusArgs struct {
	paths
	Traps traps
}

func newCensus(tb testing.TB, in string) censusArgs {
	return censusArgs{paths{in, fresh(tb)}, traps(tb.TempDir())}
}

var notes = mapreduce.Named(formats.TextOut[string]("notes"))

// census is a word count in which every task also counts, and writes an extra
// output. Its traps, map-N and reduce-N, come when a task has done all of that.
var census = mapreduce.Define("census", func(a censusArgs) mapreduce.Job[count] {
	pairs := mapreduce.MapSplit(formats.Lines(a.In), func(t *Task, batches iter.Seq[[]string], emit func(string, int)) error {
		for batch := range batches {
			for _, line := range batch {
				t.Count("LINES", 1)
				notes.Write(t, line[:min(len(line), 5)])
				check(words(t, line, emit))
			}
		}
		return a.Traps.pass(fmt.Sprint("map-", t.Index()))
	})
	return mapreduce.ReducePartition(pairs, func(t *Task, groups iter.Seq2[string, iter.Seq[int]], emit func(count)) error {
		defer func() { _ = recover() }() // F18: no failure may hide behind this
		for word, values := range groups {
			t.Count("WORDS", 1)
			notes.Write(t, word)
			check(sum(t, word, values, emit))
		}
		return a.Traps.pass(fmt.Sprint("reduce-", t.Index()))
	}, formats.RecordsOut[count](a.Out)).With(notes)
})

// An outcome is all that must be the same whatever goes wrong.
type outcome struct {
	files    map[string]string
	counters map[string]int64
	attempts map[string]int64 // but for these
}

// A run is the census, going on in the background.
type run struct {
	censusArgs
	app    *tandem.App
	stop   context.CancelFunc
	ended  chan error
	result mapreduce.Result[count] // once it has ended
}

func (a censusArgs) start(t *testing.T, app *tandem.App) *run {
	ctx, stop := context.WithCancel(t.Context())
	r := &run{censusArgs: a, app: app, stop: stop, ended: make(chan error, 1)}
	go func() {
		var err error
		r.result, err = census.Run(ctx, app, a)
		r.ended <- err
	}()
	return r
}

// wait fails the test if the job fails.
func (r *run) wait(t *testing.T) outcome {
	t.Helper()
	if err := <-r.ended; err != nil {
		t.Fatal(err)
	}
	return outcome{tree(r.app.FS(), r.Out), r.result.Counters, r.result.Attempts}
}

// undisturbed runs the job with no fault, and checks that its answer is right.
func undisturbed(t *testing.T, app *tandem.App, in string) outcome {
	t.Helper()
	args, text := newCensus(t, in), string(must(app.FS().ReadFile(in)))
	o := args.start(t, app).wait(t)
	counts := must(mapreduce.Folder[count]{Path: args.Out}.Read(t.Context(), app))
	equal(t, "counts", byWord(counts), countWords(text))
	wantCounters(t, o.counters, map[string]int64{"LINES": int64(strings.Count(text, "\n")), "WORDS": int64(len(counts))})
	return o
}

func (o outcome) mustEqual(t *testing.T, want outcome) {
	t.Helper()
	equal(t, "files", slices.Sorted(maps.Keys(o.files)), slices.Sorted(maps.Keys(want.files)))
	if !maps.Equal(o.files, want.files) {
		t.Error("the files' contents differ from the undisturbed run's")
	}
	if !maps.Equal(o.counters, want.counters) {
		t.Errorf("counters:\n got %v\nwant %v", o.counters, want.counters)
	}
}

func latestJob(t *testing.T, cluster *clustertest.Cluster) wire.JobDetail {
	jobs := must(wire.ListJobs.Call(t.Context(), cluster.Client, wire.None{}))
	return must(wire.ShowJob.Call(t.Context(), cluster.Client, jobs[0].ID))
}

// stageOf returns a stage of the latest job.
func stageOf(t *testing.T, cluster *clustertest.Cluster, name string) wire.StageInfo {
	stages := latestJob(t, cluster).Stages
	return stages[slices.IndexFunc(stages, func(s wire.StageInfo) bool { return s.Name == name })]
}

func trackerOf(cluster *clustertest.Cluster, executor int) *clustertest.Tracker {
	trackers := cluster.Trackers()
	return trackers[slices.IndexFunc(trackers, func(t *clustertest.Tracker) bool { return slices.Contains(t.Executors(), executor) })]
}
