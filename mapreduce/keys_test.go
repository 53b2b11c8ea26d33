package mapreduce_test

import (
	"fmt"
	"io"
	"iter"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

func TestF16TenRecordsIn2001Partitions(t *testing.T) {
	t.Parallel()
	const text = "a b c d e f g h i j"
	out := fresh(t)
	counts, _ := collect(t, tandemtest.App(t, reducers(2001)), wordCount, paths{file(t, text), out})
	equal(t, "counts", byWord(counts), countWords(text))
	if files := len(names(out)); files != 2002 {
		t.Errorf("the output has %d files", files)
	}
}

type point struct {
	Name string
	X    float64
}

var byNumber = mapreduce.Define("by-number", func(p paths) mapreduce.Job[formats.Pair[point, int]] {
	points := mapreduce.Map(formats.Lines(p.In), func(_ *Task, line string, emit func(point, int)) error {
		emit(point{"p", must(strconv.ParseFloat(line, 64))}, 1)
		return nil
	})
	return mapreduce.Reduce(points.Reducers(7), sum, formats.RecordsOut[formats.Pair[point, int]](p.Out))
})

func TestF26F27EqualKeysFromSeveralProcessesMeet(t *testing.T) {
	app := clustertest.Start(t, 2, splitSize(4)).App()
	got, _ := collect(t, app, byNumber, paths{file(t, strings.Repeat("0.0\n-0.\n1.5\n", 10)), fresh(t)})
	slices.SortFunc(got, func(a, b formats.Pair[point, int]) int { return int(math.Ceil(a.Key.X - b.Key.X)) })
	equal(t, "groups", got, []formats.Pair[point, int]{{Key: point{"p", 0}, Value: 20}, {Key: point{"p", 1.5}, Value: 10}})
}

type parcel struct {
	Label  []byte
	Tags   map[string]int
	Sent   time.Time
	weight float64
}

// fillParcel reuses all of p's memory. Every other parcel is nearly empty.
func fillParcel(p *parcel, n int) {
	clear(p.Tags)
	p.Label, p.Sent, p.weight = strconv.AppendInt(p.Label[:0], int64(n), 10), time.Time{}, 0
	if n%2 == 0 {
		p.Tags[fmt.Sprint(n)], p.Sent, p.weight = n, time.Unix(int64(n), 7).UTC(), float64(n)/3
	}
}

var parcels = mapreduce.Define("parcels", func(a skipArgs) mapreduce.Job[parcel] {
	reused := parcel{Tags: map[string]int{}}
	pairs := mapreduce.Map(formats.Lines(a.In), func(_ *Task, _ string, emit func(bool, parcel)) error {
		for n := range 1000 {
			fillParcel(&reused, n)
			emit(true, reused)
		}
		return nil
	})
	return mapreduce.Reduce(pairs, func(_ *Task, _ bool, values iter.Seq[parcel], emit func(parcel)) error {
		var label []byte
		for _, p := range slices.Collect(values) {
			label = append(label[:0], p.Label...)
			p.Label = label
			emit(p)
		}
		return nil
	}, formats.RecordsOut[parcel](a.Out)).SkipBadRecords(a.Budget)
})

func TestF23F29F30ValuesFromReusedMemoryArriveWhole(t *testing.T) {
	app := tandemtest.App(t)
	for budget := range 2 { // with a budget, what is emitted is held back
		got, _ := collect(t, app, parcels, skipArgs{paths{file(t, "go"), fresh(t)}, budget})
		want := make([]parcel, 1000)
		for n := range want {
			want[n].Tags = map[string]int{}
			fillParcel(&want[n], n)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("with a budget of %d the parcels differ: %.300s", budget, fmt.Sprint(got))
		}
	}
}

type hotArgs struct {
	paths
	Values int // for each line
}

// hotKey gives one key many values, and emits their count and sum.
var hotKey = mapreduce.Define("hot-key", func(a hotArgs) mapreduce.Job[[2]int] {
	pairs := mapreduce.Map(formats.Lines(a.In), func(_ *Task, _ string, emit func(string, int)) error {
		for n := range a.Values {
			emit("hot", n)
		}
		return nil
	})
	return mapreduce.Reduce(pairs, func(_ *Task, _ string, values iter.Seq[int], emit func([2]int)) error {
		var total [2]int
		for n := range values {
			total[0], total[1] = total[0]+1, total[1]+n
		}
		emit(total)
		return nil
	}, formats.RecordsOut[[2]int](a.Out))
})

func TestF20OneKeyLargerThanMemory(t *testing.T) {
	t.Parallel()
	const lines, values = 300, 10_000 // 24 MB of values, for a task with 2.4 MiB
	app := tandemtest.App(t, func(c *configs.Config) { c.Job.ExecutorMemory, c.TaskTracker.Slots = 16*configs.MiB, 2 })
	got, _ := collect(t, app, hotKey, hotArgs{paths{file(t, strings.Repeat("\n", lines)), fresh(t)}, values})
	equal(t, "count and sum", got, [][2]int{{lines * values, lines * values * (values - 1) / 2}})
}

var printing = mapreduce.Define("printing", func(p paths) mapreduce.Job[count] {
	pairs := mapreduce.Map(formats.Lines(p.In), func(t *Task, line string, emit func(string, int)) error {
		fmt.Println("mapping", line)
		return words(t, line, emit)
	})
	return mapreduce.Reduce(pairs, func(t *Task, word string, values iter.Seq[int], emit func(count)) error {
		fmt.Println("reducing", word)
		return sum(t, word, values, emit)
	}, formats.RecordsOut[count](p.Out))
})

func TestF31PrintingGoesToTheAttemptsLog(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	counts, _ := collect(t, cluster.App(), printing, paths{file(t, "a a"), fresh(t)})
	equal(t, "counts", counts, countWords("a a"))
	var logs []string
	for _, attempt := range latestJob(t, cluster).Attempts {
		log := must(cluster.Client.Do(t.Context(), http.MethodGet, attempt.URL+strings.Replace(
			wire.LogPath(wire.AttemptID{}), wire.AttemptID{}.String(), attempt.Name, 1), nil))
		logs = append(logs, string(must(io.ReadAll(log))))
		check(log.Close())
	}
	equal(t, "logs", logs, []string{"mapping a a\n", "reducing a\n", ""})
}
