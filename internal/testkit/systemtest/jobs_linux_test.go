package systemtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/mapreduce"
)

const (
	blockSize  = 4 << 10
	lineLength = 16
	reducers   = 3
	keys       = 37
)

// A plan is the argument of this package's jobs. Their tasks wait rather than
// compute, so that faults have time to land, and many machines fit on two cores.
type plan struct {
	In, Out string
	Witness string
	Nap     time.Duration // how long a task takes
}

var inputs atomic.Int32

// newPlan writes an input of so many blocks to HDFS.
func (c *cluster) newPlan(tb testing.TB, blocks, replicas int, nap time.Duration) plan {
	tb.Helper()
	var text []byte
	input := inputs.Add(1) // no two have a line in common
	for i := range blocks * blockSize / lineLength {
		text = fmt.Appendf(text, "k%02d %06d%05d\n", i*i%keys, i, input)
	}
	files := hdfsio.New(hdfsio.Options{BlockSize: blockSize, Replication: replicas})
	defer files.Close()
	p := plan{In: hdfsio.Join(minidfstest.Dir(tb), "input"), Witness: c.tasks.socket, Nap: nap}
	must(tb, files.WriteFile(p.In, text))
	return p
}

// anew returns the plan with an output folder that no job has had.
func (p plan) anew() plan {
	p.Out = hdfsio.Join(hdfsio.Dir(p.In), rand.Text())
	return p
}

// work shows a task to the test, and takes its time.
func (p plan) work(ctx context.Context, s sighting) error {
	err := s.show(p.Witness)
	select {
	case <-time.After(p.Nap):
	case <-ctx.Done():
	}
	return err
}

// A reading's value is a fraction, so that a sum in another order would differ.
type reading = formats.Pair[string, float64]

func parse(line string) (reading, error) {
	key, number, _ := strings.Cut(line, " ")
	n, err := strconv.ParseFloat(number, 64)
	return reading{Key: key, Value: 1 / (n + 3)}, err
}

// signature opens a line that names the attempt which wrote a part file. It is of
// one length, so that every attempt counts the same bytes.
const signature = "written by "

var totals = mapreduce.Define("totals", func(p plan) mapreduce.Job[string] {
	readings := mapreduce.MapSplit(formats.Lines(p.In), func(t *mapreduce.Task, batches iter.Seq[[]string], emit func(string, float64)) error {
		first := ""
		for batch := range batches {
			for _, line := range batch {
				r, err := parse(line)
				if first == "" && err == nil {
					first, err = line, p.work(t.Context(), sighting{Moment: mapping, Attempt: t.Attempt(), FirstLine: line})
				}
				if err != nil {
					return err
				}
				t.Count("readings", 1)
				emit(r.Key, r.Value)
			}
		}
		return nil
	})
	return mapreduce.ReducePartition(readings.Reducers(reducers), func(t *mapreduce.Task, groups iter.Seq2[string, iter.Seq[float64]], emit func(string)) error {
		emit(fmt.Sprintf("%s%-64s", signature, t.Attempt()))
		err := p.work(t.Context(), sighting{Moment: reducing, Attempt: t.Attempt()})
		for key, values := range groups {
			total := 0.0
			for value := range values {
				total += value
			}
			t.Count("totals", 1)
			emit(fmt.Sprint(key, " ", total))
		}
		return errors.Join(err, sighting{Moment: reduced, Attempt: t.Attempt()}.show(p.Witness))
	}, formats.TextOut[string](p.Out))
})

// A tallied plan is one for the cached engine.
type tallied struct {
	Plan plan
	Seen cachedengine.Accumulator[int64]
}

// A round weighs the readings by the result of the round before.
type round struct {
	tallied
	Readings cachedengine.Dataset[reading]
	Weight   float64
}

// at has each of in's partitions show itself, and count its records.
func (t tallied) at(m moment, in cachedengine.Data[reading]) cachedengine.Data[reading] {
	return cachedengine.MapPartitions(in, func(_ int, readings iter.Seq[reading], emit func(reading)) error {
		err := t.Plan.work(context.Background(), sighting{Moment: m})
		for each := range readings {
			t.Seen.Add(1)
			emit(each)
		}
		return err
	})
}

func (r round) weighed() cachedengine.Data[reading] {
	weighed := cachedengine.MapValues(r.at(iterating, r.Readings), func(v float64) float64 { return v * r.Weight })
	return r.at(merging, cachedengine.ReduceByKey(weighed, func(a, b float64) float64 { return a + b }, cachedengine.Partitions(reducers)))
}

var (
	parsed = cachedengine.Define("parsed", func(t tallied) cachedengine.Data[reading] {
		return t.at(parsing, cachedengine.Read(formats.Parse(formats.Lines(t.Plan.In), parse)))
	})
	weigh = cachedengine.DefineAction("weigh", func(r round) cachedengine.Action[float64] {
		return cachedengine.Sum(cachedengine.Values(r.weighed()))
	})
	save = cachedengine.DefineAction("save", func(r round) cachedengine.Action[int64] {
		return cachedengine.Save(r.weighed(), formats.TextOut[reading](r.Plan.Out))
	})
)

// firstRound returns a round over readings that will be cached when they are first used.
func firstRound(app *tandem.App, p plan) round {
	t := tallied{p, cachedengine.NewAccumulator[int64](app)}
	return round{t, parsed.New(app, t).Cache(), 1}
}

// An engine runs a plan, and returns its counters.
type engine func(context.Context, *tandem.App, plan) (map[string]int64, error)

var engines = map[string]engine{
	"mapreduce": func(ctx context.Context, app *tandem.App, p plan) (map[string]int64, error) {
		result, err := totals.Run(ctx, app, p)
		return result.Counters, err
	},
	// What it parses and reads rightly grows when a partition is lost. What it accumulates must not.
	"cached": func(ctx context.Context, app *tandem.App, p plan) (_ map[string]int64, err error) {
		r := firstRound(app, p)
		for range 2 {
			if r.Weight, _, err = weigh.Run(ctx, app, r); err != nil {
				return nil, err
			}
		}
		saved, _, err := save.Run(ctx, app, r)
		if err == nil {
			err = r.Readings.Unpersist(ctx)
		}
		return map[string]int64{"seen": r.Seen.Value(), "saved": saved}, err
	},
}

// readOutput returns what is in a folder by name, and apart from that the attempts that signed it.
func readOutput(tb testing.TB, files *hdfsio.FS, dir string) (content map[string]string, signers []string) {
	tb.Helper()
	listed, err := files.List(dir)
	must(tb, err)
	content = map[string]string{}
	for _, file := range listed {
		var data []byte
		if !file.Dir {
			data, err = files.ReadFile(file.Path)
			must(tb, err)
		}
		text, signed := strings.CutPrefix(string(data), signature)
		if signed {
			var signer string
			signer, text, _ = strings.Cut(text, "\n")
			signers = append(signers, strings.TrimSpace(signer))
		}
		content[path.Base(file.Path)] = text
	}
	return content, signers
}
