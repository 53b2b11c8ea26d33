package cachedengine_test

import (
	"cmp"
	"iter"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/tandem"
	ce "example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/property"
)

// An operator is a step of a random plan, on the engine and on plain slices.
type operator struct {
	name      string
	engine    func(a, b ce.Data[cell], n int) ce.Data[cell]
	reference func(a, b []cell) []cell
	multiply  bool // its result may be the product of its inputs' sizes
}

func same(a, _ []cell) []cell { return a }

func byKey(cells []cell) map[int][]int {
	values := map[int][]int{}
	for _, c := range cells {
		values[c.Key] = append(values[c.Key], c.Value)
	}
	return values
}

func totalsByKey(a, _ []cell) (totals []cell) {
	for key, values := range byKey(a) {
		totals = append(totals, pair(key, total(slices.Values(values))))
	}
	return totals
}

func apply(f func(cell) []cell) func(a, _ []cell) []cell {
	return func(a, _ []cell) (out []cell) {
		for _, c := range a {
			out = append(out, f(c)...)
		}
		return out
	}
}

func mix(j ce.Joined[int, int]) int {
	mixed := 3*j.Left + 5*j.Right
	if !j.HasLeft {
		mixed += 7
	}
	if !j.HasRight {
		mixed += 11
	}
	return mixed
}

func joinOperator(name string, allLeft, allRight bool, join func(a, b ce.Data[cell], options ...ce.Option) ce.Data[ce.Pair[int, ce.Joined[int, int]]]) operator {
	return operator{name, func(a, b ce.Data[cell], _ int) ce.Data[cell] { return ce.MapValues(join(a, b), mix) }, func(a, b []cell) (out []cell) {
		left, right := byKey(a), byKey(b)
		for _, c := range a {
			for _, match := range right[c.Key] {
				out = append(out, pair(c.Key, mix(ce.Joined[int, int]{Left: c.Value, Right: match, HasLeft: true, HasRight: true})))
			}
			if allLeft && right[c.Key] == nil {
				out = append(out, pair(c.Key, mix(ce.Joined[int, int]{Left: c.Value, HasLeft: true})))
			}
		}
		for _, c := range b {
			if allRight && left[c.Key] == nil {
				out = append(out, pair(c.Key, mix(ce.Joined[int, int]{Right: c.Value, HasRight: true})))
			}
		}
		return out
	}, true}
}

type (
	cells   = ce.Data[cell]
	matches = ce.Data[ce.Pair[int, ce.Joined[int, int]]]
)

func rekey(c cell) cell  { return pair((c.Key+c.Value)&1023, c.Value/2) }
func someOf(c cell) bool { return (c.Key^c.Value)%3 != 0 && c.Key%5 != 0 }
func copies(c cell) []cell {
	return []cell{c, pair(c.Key+1, 1)}[:uint(c.Value)%3]
}

var operators = []operator{
	{name: "Map", engine: func(a, _ cells, _ int) cells { return ce.Map(a, rekey) }, reference: apply(func(c cell) []cell { return []cell{rekey(c)} })},
	{name: "Filter", engine: func(a, _ cells, _ int) cells { return ce.Filter(a, someOf) }, reference: func(a, _ []cell) []cell {
		return slices.DeleteFunc(slices.Clone(a), func(c cell) bool { return !someOf(c) })
	}},
	{name: "FlatMap", reference: apply(copies), engine: func(a, _ cells, _ int) cells {
		return ce.FlatMap(a, func(c cell, emit func(cell)) {
			for _, made := range copies(c) {
				emit(made)
			}
		})
	}},
	{name: "MapBatches", reference: same, engine: func(a, _ cells, _ int) cells {
		return ce.MapBatches(a, func(out, batch []cell) []cell { return append(out, batch...) })
	}},
	{name: "Union", engine: func(a, b cells, _ int) cells { return ce.Union(a, b) }, reference: func(a, b []cell) []cell { return slices.Concat(a, b) }},
	{name: "Distinct", engine: func(a, _ cells, _ int) cells { return ce.Distinct(a) }, reference: func(a, _ []cell) []cell { return slices.Compact(sorted(a)) }},
	{name: "Coalesce", engine: func(a, _ cells, n int) cells { return ce.Coalesce(a, n) }, reference: same},
	{name: "Repartition", engine: func(a, _ cells, n int) cells { return ce.Repartition(a, n) }, reference: same},
	{name: "PartitionBy hash", engine: func(a, _ cells, n int) cells { return ce.PartitionBy(a, ce.Hash[int](), n) }, reference: same},
	{name: "PartitionBy rest", engine: func(a, _ cells, n int) cells { return ce.PartitionBy(a, byRest, n) }, reference: same},
	{name: "SortByKey", engine: func(a, _ cells, n int) cells { return ce.SortByKey(a, ce.Partitions(n)) }, reference: same},
	{name: "SortByKeyDescending", engine: func(a, _ cells, _ int) cells { return ce.SortByKeyDescending(a) }, reference: same},
	{name: "ReduceByKey", engine: func(a, _ cells, _ int) cells { return ce.ReduceByKey(a, add) }, reference: totalsByKey},
	{name: "GroupByKey", reference: totalsByKey, engine: func(a, _ cells, n int) cells {
		return ce.GroupByKey(a, func(_ int, values iter.Seq[int]) int { return total(values) }, ce.Partitions(n))
	}},
	{name: "CombineByKey", reference: totalsByKey, engine: func(a, _ cells, _ int) cells {
		lists := ce.CombineByKey(a, func(v int) []int { return []int{v} }, func(l []int, v int) []int { return append(l, v) },
			func(a, b []int) []int { return append(a, b...) })
		return ce.MapValues(lists, func(list []int) int { return total(slices.Values(list)) })
	}},
	{name: "CoGroup", reference: func(a, b []cell) []cell { return totalsByKey(slices.Concat(a, b, b), nil) }, engine: func(a, b cells, _ int) cells {
		return ce.CoGroup(a, b, func(_ int, left, right iter.Seq[int]) int { return 2*total(right) + total(left) })
	}},
	joinOperator("Join", false, false, ce.Join),
	joinOperator("LeftJoin", true, false, ce.LeftJoin),
	joinOperator("RightJoin", false, true, ce.RightJoin),
	joinOperator("FullJoin", true, true, ce.FullJoin),
	joinOperator("BroadcastJoin", false, false, func(a, b cells, _ ...ce.Option) matches { return ce.BroadcastJoin(a, b) }),
	joinOperator("BroadcastLeftJoin", true, false, func(a, b cells, _ ...ce.Option) matches { return ce.BroadcastLeftJoin(a, b) }),
	joinOperator("salted Join", false, false, func(a, b cells, _ ...ce.Option) matches {
		return ce.Unsalt(ce.Join(ce.Salt(a, 3), ce.Replicate(b, 3)))
	}),
}

func sorted(list []cell) []cell {
	return slices.SortedFunc(slices.Values(list), func(a, b cell) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value)) })
}

// A recipe makes a dataset by some operators in a row, each with B as its second input.
type recipe struct {
	Source     span
	A, B       ce.Dataset[cell]
	Operators  []int
	Partitions int
	Crash      gate // the first task to have made a record kills its executor
}

func sourceCell(n int) cell { return pair(n*n%2003, n%97) }

var cooked = ce.Define("cooked", func(r recipe) cells {
	if r.Operators == nil {
		return ce.Map(r.Source.data(), sourceCell)
	}
	var data cells = r.A
	for _, i := range r.Operators {
		data = operators[i].engine(data, r.B, r.Partitions)
	}
	return ce.Filter(data, func(cell) bool {
		if r.Crash != "" {
			if r.Crash.first() {
				_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			}
			r.Crash = ""
		}
		return true
	})
})

// A trial is the datasets of one random plan, and what each should hold.
type trial struct {
	test    *testing.T
	cluster *clustertest.Cluster
	app     *tandem.App
	data    []ce.Dataset[cell]
	want    [][]cell
	last    []string // each one's last operator
	crashes int
}

func (tr *trial) pick(t *rapid.T) int {
	return len(tr.data) - 1 - rapid.IntRange(0, len(tr.data)-1).Draw(t, "datasets back")
}

func (tr *trial) add(t *rapid.T, r recipe, want []cell, last string) {
	d := cooked.New(tr.app, r)
	if rapid.Bool().Draw(t, "persisted") {
		d.PersistShare(rapid.SampledFrom(levels).Draw(t, "level"), rapid.SampledFrom([]float64{1, 0.5}).Draw(t, "share"))
	}
	tr.data, tr.want, tr.last = append(tr.data, d), append(tr.want, want), append(tr.last, last)
}

func (tr *trial) source(t *rapid.T) {
	s := span{rapid.SampledFrom([]int{3000, 200, 12_000, 1, 0}).Draw(t, "records"), rapid.IntRange(1, 5).Draw(t, "partitions")}
	var want []cell
	for n := range s.N {
		want = append(want, sourceCell(n))
	}
	tr.add(t, recipe{Source: s}, want, "")
}

func (tr *trial) derive(t *rapid.T) {
	a, b := tr.pick(t), tr.pick(t)
	r, want, last := recipe{A: tr.data[a], B: tr.data[b], Partitions: rapid.IntRange(1, 5).Draw(t, "partitions")}, tr.want[a], ""
	for range rapid.IntRange(1, 3).Draw(t, "operators") {
		// rapid favours small numbers, and every operator should have its turn.
		i := int(rapid.Uint32().Draw(t, "operator") * 2654435761 >> 8 % uint32(len(operators)))
		if operators[i].multiply && len(want)*len(tr.want[b]) > 10_000_000 {
			continue
		}
		if next := operators[i].reference(want, tr.want[b]); len(next) < 30_000 && (!operators[i].multiply || len(tr.want[b]) < 4000) {
			r.Operators, want, last = append(r.Operators, i), next, operators[i].name
			t.Log(last)
		}
	}
	// Each crash counts against the tasks that were running beside it.
	if tr.crashes < 2 && rapid.IntRange(0, 5).Draw(t, "crash") == 3 {
		r.Crash = newGate(tr.test)
		tr.crashes++
	}
	if r.Operators != nil {
		tr.add(t, r, want, last)
	}
}

func (tr *trial) collect(t *rapid.T) {
	i := tr.pick(t)
	got, _, err := tr.data[i].Collect(tr.test.Context())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(sorted(got), sorted(tr.want[i])) {
		t.Fatalf("dataset %d has %d records that aren't the reference's %d", i, len(got), len(tr.want[i]))
	}
	if tr.last[i] == "SortByKeyDescending" {
		slices.Reverse(got)
	}
	if strings.HasPrefix(tr.last[i], "Sort") && !slices.IsSortedFunc(got, func(a, b cell) int { return cmp.Compare(a.Key, b.Key) }) {
		t.Fatalf("dataset %d is out of order", i)
	}
}

func (tr *trial) disturb(t *rapid.T) {
	var err error
	tracker := rapid.SampledFrom(tr.cluster.Trackers()).Draw(t, "tracker")
	switch rapid.SampledFrom([]string{"budget", "kill executors", "unpersist", "checkpoint", "nothing", "kill tracker"}).Draw(t, "event") {
	case "budget":
		ce.Squeeze(tr.test, tr.app, rapid.SampledFrom([]configs.Size{512 * configs.KiB, configs.MiB, 64 * configs.MiB}).Draw(t, "budget"))
	case "kill executors":
		tracker.KillExecutors()
	case "kill tracker":
		tracker.Kill()
		tr.cluster.AddTracker()
	case "unpersist":
		err = tr.data[tr.pick(t)].Unpersist(tr.test.Context())
	case "checkpoint":
		_, err = tr.data[tr.pick(t)].Checkpoint(tr.test.Context(), tr.test.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
}

// To try more plans, or others, give -rapid.checks or -rapid.seed.
func TestRandomPlansMatchPlainSlices(t *testing.T) {
	t.Parallel()
	cluster := clustertest.Start(t, 2, quickLoss, func(c *configs.Config) {
		c.JobTracker.LocalityWait, c.Job.MaxAttempts = 20*time.Millisecond, 8
	})
	property.Check(t, func(rt *rapid.T) {
		tr := &trial{test: t, cluster: cluster, app: cluster.App()}
		defer tr.app.Close()
		ce.Squeeze(t, tr.app, rapid.SampledFrom([]configs.Size{512 * configs.KiB, 64 * configs.MiB}).Draw(rt, "budget"))
		tr.source(rt)
		tr.source(rt)
		for range 4 {
			tr.derive(rt)
			tr.collect(rt)
			tr.disturb(rt)
			tr.collect(rt)
		}
	})
}
