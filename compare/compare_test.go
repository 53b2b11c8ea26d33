package compare_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

// totals adds the sum of a file's numbers to its model in each round.
type totals struct {
	Path                 string
	ParseDelay, AddDelay time.Duration // for each row and each batch
	Fault                string
}

var errRefused = errors.New("refused by Update")

var totalsJob = compare.DefineFold("totals", func(a totals) compare.Fold[int, int, int] {
	return compare.Fold[int, int, int]{
		Input: formats.Parse(formats.Lines(a.Path), func(line string) (int, error) {
			time.Sleep(a.ParseDelay)
			return strconv.Atoi(line)
		}),
		Add: func(_ int, sum *int, rows []int) {
			if time.Sleep(a.AddDelay); a.Fault == "panic" {
				panic("in Add")
			}
			for _, row := range rows {
				*sum += row
			}
		},
		Merge: func(sum *int, other int) {
			if *sum += other; a.Fault == "merge" {
				*sum++
			}
		},
		Update: func(model, total int) (int, error) {
			if a.Fault == "refuse" && model > 0 {
				return 0, errRefused
			}
			return model + total, nil
		},
	}
})

func write(tb testing.TB, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "input.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// numbers writes 1 to n.
func numbers(tb testing.TB, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, i+1)
	}
	return write(tb, text.String())
}

func smallSplits(c *configs.Config) { c.Job.SplitSize = 16 * configs.KiB }

func TestEachArmPaysForWhatItsNameSays(t *testing.T) {
	const rows = 20_000
	r, err := totalsJob.Compare(t.Context(), tandemtest.App(t, smallSplits), totals{Path: numbers(t, rows)},
		compare.Options{Arms: []string{"all"}, Rounds: 3, Repeat: 2})
	if err != nil || !r.Agree || len(r.Arms) != 7 {
		t.Fatalf("got %+v, %v", r, err)
	}
	type costs struct{ parsed, input, localRead, localWritten, output bool }
	for name, want := range map[string]costs{
		report.MapReduce:       {parsed: true, input: true, localWritten: true, output: true},
		report.MapReduceBinary: {input: true, localWritten: true, output: true},
		report.Uncached:        {parsed: true, input: true},
		report.CachedDisk:      {localRead: true},
		report.CachedEncoded:   {},
		report.Cached:          {},
		report.SingleThread:    {},
	} {
		arm := r.Arm(name)
		if sum := strconv.Itoa(3 * rows * (rows + 1) / 2); string(arm.Answer) != sum || len(arm.Rounds) != 3 {
			t.Fatalf("%s answered %s in %d rounds, want %s in 3", name, arm.Answer, len(arm.Rounds), sum)
		}
		first := arm.Rounds[0]
		if name == report.MapReduceBinary {
			first = *arm.Prepare
		}
		if first.RecordsParsed != rows || first.InputBytesRead < r.Input.Bytes {
			t.Errorf("%s began by parsing %d records of %d bytes", name, first.RecordsParsed, first.InputBytesRead)
		}
		for _, round := range arm.Rounds[1:] {
			got := costs{round.RecordsParsed > 0, round.InputBytesRead > 0, round.LocalBytesRead > 0, round.LocalBytesWritten > 0, round.OutputBytesWritten > 0}
			if got != want || got.parsed && round.RecordsParsed != rows {
				t.Errorf("%s, round %d: %+v, want %+v", name, round.Round, round, want)
			}
			if round.Spread.Min > round.Seconds || round.Spread.Max <= round.Spread.Min {
				t.Errorf("%s, round %d took %v s, with a spread of %+v", name, round.Round, round.Seconds, round.Spread)
			}
		}
		inMemory := name == report.Cached || name == report.CachedEncoded
		if arm.MemoryBytes > 0 != inMemory || arm.DiskBytes > 0 != (name == report.CachedDisk) {
			t.Errorf("%s held %d bytes in memory and %d on disk", name, arm.MemoryBytes, arm.DiskBytes)
		}
	}
}

// A busy machine can lengthen any phase, so the test sets no upper limit on one. If
// the delay's own phase holds it and all seven add up to the round, no other has it too.
func TestADelayShowsInItsOwnPhaseAlone(t *testing.T) {
	const delay = time.Second
	for phase, c := range map[string]struct {
		job       totals
		bandwidth configs.Bandwidth
	}{
		"parse":   {job: totals{Path: numbers(t, 1), ParseDelay: delay}},
		"compute": {job: totals{Path: numbers(t, 1), AddDelay: delay}},
		"read":    {job: totals{Path: write(t, strings.Repeat(strings.Repeat("0", 999)+"\n", 1000))}, bandwidth: 1e6},
	} {
		t.Run(phase, func(t *testing.T) {
			t.Parallel()
			app := tandemtest.App(t, func(config *configs.Config) { config.TaskTracker.Slots, config.Job.DiskBandwidth = 1, c.bandwidth })
			r, err := totalsJob.Compare(t.Context(), app, c.job, compare.Options{Rounds: 1, PageCache: compare.Warm})
			if err != nil {
				t.Fatal(err)
			}
			for _, arm := range r.Arms {
				round := arm.Rounds[0]
				p := round.Phases
				own := map[string]float64{"read": p.Read, "parse": p.Parse, "compute": p.Compute}[phase]
				if own < 0.99*delay.Seconds() || math.Abs(p.Total()/round.Seconds-1) > 0.02 {
					t.Errorf("%s: a round of %.3f s has the phases %+v", arm.Name, round.Seconds, p)
				}
			}
		})
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	app, input := tandemtest.App(t, smallSplits), numbers(t, 10_000)
	for fault, want := range map[string]string{"panic": "panic: in Add", "refuse": errRefused.Error(), "merge": "the arms disagree"} {
		for _, arm := range []string{report.MapReduce, report.Cached} {
			dir := t.TempDir()
			r, err := totalsJob.Compare(t.Context(), app, totals{Path: input, Fault: fault},
				compare.Options{Arms: []string{arm, report.SingleThread}, Rounds: 2, Output: filepath.Join(dir, "out"), WorkDir: dir})
			if err == nil || !strings.Contains(err.Error(), want) || fault == "refuse" && !errors.Is(err, errRefused) {
				t.Errorf("%s on %s: got %v, want %q", fault, arm, err, want)
			}
			if fault == "panic" && !strings.Contains(err.Error(), "compare_test.go") {
				t.Errorf("%s: the panic has no stack: %v", arm, err)
			}
			if fault == "merge" && (r == nil || r.Agree || !strings.Contains(r.Disagreement, arm)) {
				t.Errorf("%s: the report of a disagreement is %+v", arm, r)
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("%s on %s left %v", fault, arm, left)
			}
		}
	}
}

func TestALostTrackerCostsTheCachedArmOneRound(t *testing.T) {
	const rows = 20_000
	cluster := clustertest.Start(t, 2, smallSplits)
	r, err := totalsJob.Compare(t.Context(), cluster.App(), totals{Path: numbers(t, rows)}, compare.Options{
		Arms: []string{report.Cached, report.MapReduce}, Rounds: 4,
		AfterRound: func(arm string, round report.Round) {
			if arm == report.Cached && round.Round == 2 {
				cluster.Trackers()[0].Kill()
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	cached := r.Arms[0]
	if again := cached.Rounds[2].RecordsParsed; again == 0 || again == rows || cached.Rounds[1].RecordsParsed+cached.Rounds[3].RecordsParsed > 0 {
		t.Errorf("the rounds were %+v; want the third alone to parse, and only some rows", cached.Rounds)
	}
	if changes := r.TrackerChanges; len(changes) != 1 || changes[0].Kind != report.Lost || changes[0].Round != 3 || changes[0].Redone.Partitions == 0 {
		t.Errorf("the trackers' changes were %+v; want one lost by round 3, and its partitions rebuilt", changes)
	}
	if r.Arms[1].Slots != 2 {
		t.Errorf("the next arm is averaged over %d slots, and had 2", r.Arms[1].Slots)
	}
	if len(cached.Notes) == 0 {
		t.Error("the report doesn't say why a round was slow")
	}
}

func TestAnArmThatDoesNotFitSaysSo(t *testing.T) {
	app := tandemtest.App(t, func(c *configs.Config) { c.Job.ExecutorMemory, c.Job.SplitSize = 16*configs.MiB, 512*configs.KiB })
	r, err := totalsJob.Compare(t.Context(), app, totals{Path: write(t, strings.Repeat("1\n", 2_000_000))},
		compare.Options{Arms: []string{report.Cached}, Rounds: 2})
	if err != nil {
		t.Fatal(err)
	}
	if arm := r.Arms[0]; string(arm.Answer) != "4000000" || arm.DiskBytes == 0 || arm.Rounds[1].LocalBytesRead == 0 || len(arm.Notes) == 0 {
		t.Errorf("got %+v", arm)
	}
}

func TestTheOutputAndWorkFoldersMayLieInTheInputFolder(t *testing.T) {
	dir := filepath.Dir(numbers(t, 4))
	r, err := totalsJob.Compare(t.Context(), tandemtest.App(t), totals{Path: dir},
		compare.Options{Rounds: 2, Output: filepath.Join(dir, "out"), WorkDir: dir})
	if err != nil || string(r.Arms[0].Answer) != "20" {
		t.Errorf("got %+v, %v", r, err)
	}
}

// crowdedJob emits from goroutines that don't take turns.
var crowdedJob = compare.DefineGrouping("crowded", func(path string) compare.Grouping[string, int, int] {
	return compare.Grouping[string, int, int]{
		Input: formats.Lines(path),
		Map: func(_ string, emit func(int, int)) {
			var group sync.WaitGroup
			for key := range 4 {
				group.Go(func() {
					for range 500_000 {
						emit(key, 1)
					}
				})
			}
			group.Wait()
		},
		Combine: func(a, b int) int { return a + b },
		Line:    func(key, count int) string { return fmt.Sprint(key, count) },
	}
})

func TestGoroutinesThatEmitAtOnceNeverGiveAWrongCount(t *testing.T) {
	app, path := tandemtest.App(t), write(t, "one line\n")
	for _, arm := range []string{report.MapReduce, report.Cached, report.SingleThread} {
		r, err := crowdedJob.Compare(t.Context(), app, path, compare.Options{Arms: []string{arm}, PageCache: compare.Warm})
		if err != nil && !strings.Contains(err.Error(), "several goroutines at once") {
			t.Errorf("%s: %v", arm, err)
		} else if err == nil && string(r.Arms[0].Answer) != `{"rows":1,"pairs":2000000,"lines":4}` {
			t.Errorf("%s: %s", arm, r.Arms[0].Answer)
		}
	}
}
