package mapreduce_test

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/testkit/property"
	"example.com/tandem/mapreduce"
)

// A shape is one job of a family that uses every way to shuffle.
type shape struct {
	Inputs   []string
	Out      string
	Fanout   int // pairs for each line, so that a small input can spill
	Reducers int
	Values   string // what is done to them on the way
	Route    string
}

type (
	cell struct {
		Word   string
		Bucket int
	}
	// A digest stands for a sequence of values. Joining two is associative but not
	// commutative, so a value out of order changes the result.
	digest struct {
		Hash, Shift uint64
		Rank        int8
		Ballast     string
	}
	row struct {
		Part int
		Key  cell
		Hash uint64
	}
)

func join(a, b digest) digest {
	return digest{Hash: a.Hash*b.Shift + b.Hash, Shift: a.Shift * b.Shift, Ballast: a.Ballast}
}

var ballast = strings.Repeat("x", 100)

func (s shape) pairs(input int, line string, emit func(cell, digest)) {
	word, _, _ := strings.Cut(line, " ")
	hash := uint64(input)
	for _, b := range []byte(line) {
		hash = hash*131 + uint64(b)
	}
	for i := range s.Fanout {
		hash = hash*6364136223846793005 + 1
		emit(cell{word, i/2 - 3}, digest{hash, 1_000_003, int8(hash>>56) / 32, ballast})
	}
}

func byLength(key cell, reducers int) int { return len(key.Word) % reducers }

var shaped = mapreduce.Define("shaped", func(s shape) mapreduce.Job[row] {
	var parts []mapreduce.Pairs[cell, digest]
	for i, in := range s.Inputs {
		parts = append(parts, mapreduce.Map(formats.Lines(in), func(_ *Task, line string, emit func(cell, digest)) error {
			s.pairs(i, line, emit)
			return nil
		}))
	}
	pairs := mapreduce.Union(parts...).Reducers(s.Reducers)
	switch s.Values {
	case "combined":
		pairs = pairs.Combine(join)
	case "sorted":
		pairs = mapreduce.SortValues(pairs, func(d digest) int8 { return d.Rank })
	}
	switch s.Route {
	case "range":
		pairs = pairs.TotalOrder()
	case "length":
		pairs = pairs.Partition(byLength)
	}
	return mapreduce.Reduce(pairs, func(t *Task, key cell, values iter.Seq[digest], emit func(row)) error {
		emit(row{t.Index(), key, fold(values)})
		return nil
	}, formats.RecordsOut[row](s.Out))
})

func fold(values iter.Seq[digest]) uint64 {
	var all digest
	for value := range values {
		all = join(all, value)
	}
	return all.Hash
}

func byCell(a, b row) int {
	return cmp.Or(strings.Compare(a.Key.Word, b.Key.Word), a.Key.Bucket-b.Key.Bucket)
}

// reference is the job in memory, with its rows in key order and all in part 0.
func (s shape) reference(inputs [][]string) []row {
	groups := map[cell][]digest{}
	for i, lines := range inputs {
		for _, line := range lines {
			s.pairs(i, line, func(key cell, value digest) { groups[key] = append(groups[key], value) })
		}
	}
	var rows []row
	for key, values := range groups {
		if s.Values == "sorted" {
			slices.SortStableFunc(values, func(a, b digest) int { return cmp.Compare(a.Rank, b.Rank) })
		}
		rows = append(rows, row{0, key, fold(slices.Values(values))})
	}
	slices.SortFunc(rows, byCell)
	return rows
}

// drawText returns lines, and a file that spells them in one of the ways that users' do.
func drawText(t *rapid.T) (lines []string, text string) {
	lines = rapid.SliceOfN(rapid.StringMatching(`[abé\x00]{0,3} [0-9]{1,2}`), 0, 120).Draw(t, "lines")
	end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
	text = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + strings.Join(lines, end)
	if len(lines) > 0 && rapid.Bool().Draw(t, "last line ends") {
		text += end
	}
	return lines, text
}

func TestRandomJobsEqualTheReference(t *testing.T) {
	root, spilled := t.TempDir(), 0
	property.Check(t, func(t *rapid.T) {
		dir := must(os.MkdirTemp(root, ""))
		s := shape{
			Out:      filepath.Join(dir, "out"),
			Fanout:   rapid.SampledFrom([]int{3000, 1, 20}).Draw(t, "fanout"),
			Reducers: rapid.IntRange(1, 9).Draw(t, "reducers"),
			Values:   rapid.SampledFrom([]string{"plain", "combined", "sorted"}).Draw(t, "values"),
			Route:    rapid.SampledFrom([]string{"hash", "range", "length"}).Draw(t, "route"),
		}
		var inputs [][]string
		for i := range rapid.IntRange(1, 3).Draw(t, "inputs") {
			lines, text := drawText(t)
			inputs, s.Inputs = append(inputs, lines), append(s.Inputs, filepath.Join(dir, fmt.Sprint("in", i)))
			check(os.WriteFile(s.Inputs[i], []byte(text), 0o600))
		}
		config := configs.Default()
		config.Job.SplitSize = configs.Size(rapid.OneOf(rapid.Just(0), rapid.IntRange(1, 300)).Draw(t, "split size"))
		config.Job.ExecutorMemory = configs.Size(rapid.SampledFrom([]int{16, 17, 24, 512}).Draw(t, "memory")) * configs.MiB
		config.Job.CompressMapOutput = rapid.Bool().Draw(t, "compress")
		config.TaskTracker.Slots = rapid.SampledFrom([]int{8, 1, 2}).Draw(t, "slots")
		app := must(tandem.Connect(t.Context(), config))
		defer app.Close()
		result, err := shaped.Run(t.Context(), app, s)
		if err != nil {
			t.Fatal(err)
		}
		if result.Counters["SPILLED_RECORDS"] > result.Counters["SHUFFLED_RECORDS"] {
			spilled++
		}

		got := must(result.Output.Read(t.Context(), app))
		if !slices.IsSortedFunc(got, func(a, b row) int { return cmp.Or(a.Part-b.Part, byCell(a, b)) }) {
			t.Fatal("a part isn't sorted")
		}
		for i, r := range got {
			if s.Route == "length" && r.Part != byLength(r.Key, s.Reducers) {
				t.Fatalf("%v is in the wrong part", r)
			}
			got[i].Part = 0
		}
		if s.Route != "range" {
			slices.SortFunc(got, byCell)
		}
		if want := s.reference(inputs); !slices.Equal(got, want) {
			t.Fatalf("got %d rows, and the reference has %d or they differ", len(got), len(want))
		}
	})
	if t.Logf("%d jobs spilled", spilled); spilled == 0 {
		t.Error("no job spilled, so the budgets tested nothing")
	}
}
