package lab

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"maps"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/testkit/testenv"
)

const testRows = 30_000

func TestMain(m *testing.M) {
	tandem.Init()
	if len(os.Args) > 1 && os.Args[1] == "tasktracker" {
		beTaskTracker()
		return
	}
	m.Run()
}

// beTaskTracker stands in for `tandem tasktracker --supervised`.
func beTaskTracker() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	config, err := configs.Load("", nil)
	if err == nil {
		err = admin.RunTaskTracker(ctx, config, slog.New(slog.DiscardHandler), 0)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// taken spares the browser's test from running each lesson again.
var taken = map[string]takenLesson{}

type takenLesson struct {
	page        string
	explanation []string
}

// take runs a lesson, checks what all lessons promise, and returns its findings and explanation.
func take[F findings](t *testing.T, name string) (F, string) {
	t.Helper()
	lesson := Lessons()[slices.IndexFunc(Lessons(), func(l Lesson) bool { return l.Name == name })]
	options := Options{Rows: min(lesson.Rows, testRows), Machine: configs.TaskTracker{Dir: t.TempDir(), Slots: 2}}
	result, err := lesson.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(options.Machine.Dir); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
	if children := testenv.Children(os.Getpid()); slices.ContainsFunc(children, testenv.Alive) {
		t.Errorf("it left the processes %v behind", children)
	}
	if _, err := json.Marshal(result); err != nil {
		t.Error(err)
	}
	var text strings.Builder
	if err := result.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(text.String(), "\n") {
		if utf8.RuneCountInString(line) > 100 || strings.Contains(line, "%!") || strings.Contains(line, "NaN") {
			t.Errorf("badly written: %s", line)
		}
	}
	taken[name] = takenLesson{pageOf(t, result), result.Explanation}
	return result.Measured.(F), strings.Join(result.Explanation, "\n")
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const surprise = "isn't what is expected"

func expectNoSurprise(t *testing.T, explanation string) {
	t.Helper()
	if strings.Contains(explanation, surprise) {
		t.Error(explanation)
	}
}

// farmCells reads the lessons' input with no help from tandem.
func farmCells(t *testing.T) [][]string {
	s := &session{dir: t.TempDir(), rows: testRows}
	if err := s.generateFarm(t.Context()); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(s.farm)
	cells, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return cells
}

func number(cell string) float64 {
	x, _ := strconv.ParseFloat(cell, 64)
	return x
}

func TestOneJob(t *testing.T) {
	f, _ := take[*oneJobFindings](t, "one-job")
	expect(t, "map calls", f.Maps, "[{0 Sehore 2019 wheat [(Sehore, 5200) (wheat, 5200)]} "+
		"{0 Dewas 2019 soybean [(Dewas, 1800) (soybean, 1800)]} {1 Sehore 2020 soybean [(Sehore, 2600) (soybean, 2600)]}]")
	expect(t, "regions", len(f.Regions), 2*2)

	// What the files hold for each reducer must be what that reducer says it was given.
	inFiles, given := map[string][]int64{}, map[string][]int64{}
	var bytes int64
	for _, r := range f.Regions {
		if !slices.IsSortedFunc(r.Pairs, func(a, b tonnage) int { return cmp.Compare(a.Key, b.Key) }) {
			t.Errorf("%+v isn't sorted", r)
		}
		for _, pair := range r.Pairs {
			key := fmt.Sprint(r.Reducer, pair.Key)
			inFiles[key] = append(inFiles[key], pair.Tonnes)
		}
		bytes += r.Length
	}
	for _, call := range f.Reduces {
		given[fmt.Sprint(call.Task, call.Key)] = call.Values
	}
	expect(t, "the regions' pairs", inFiles, given)
	expect(t, "the regions' bytes", bytes, f.Cost.ShuffledBytes)
	var output []string
	for _, file := range f.Output {
		output = append(output, file.Lines...)
	}
	expect(t, "output", slices.Sorted(slices.Values(output)), "[(Dewas, 1800) (Sehore, 7800) (soybean, 4400) (wheat, 5200)]")
}

func TestParseCalls(t *testing.T) {
	f, explanation := take[*parseCallsFindings](t, "parse-calls")
	for i := range 11 {
		expect(t, "calls with no cache", f.Uncached[i].Calls, 1000*i)
		expect(t, "calls with the cache", f.Cached[i].Calls, 1000*min(i, 1))
		expect(t, "the answers", []int64{f.Uncached[i].Count, f.Cached[i].Count}, []int{100 * i, 100 * i})
	}
	expectNoSurprise(t, explanation)

	f.Cached[cutoffs].Calls = 4000
	if explanation := f.explain()[2]; !strings.Contains(explanation, surprise) || strings.Contains(explanation, "found them") {
		t.Errorf("the explanation ignores the figures: %s", explanation)
	}
}

func TestStages(t *testing.T) {
	f, explanation := take[*stagesFindings](t, "stages")
	var stages, lines []int64
	for _, c := range []cost{f.Narrow, f.Wide, f.WideAgain, f.NarrowAgain, f.AfterLoss, f.AfterLossCheckpoint} {
		stages, lines = append(stages, int64(c.Stages)), append(lines, c.LinesParsed)
	}
	expect(t, "stages", stages, []int{1, 3, 1, 1, 3, 1})
	expect(t, "lines parsed", lines, []int{testRows, testRows, 0, testRows, testRows, 0})
	expect(t, "shuffles before and after the checkpoint", []int{strings.Count(f.Lineage, "+-"), strings.Count(f.CheckpointLineage, "+-")}, []int{2, 0})
	moments := sketch(f.Moments) // The second deletion is left out: the collector may have freed that output first.
	expect(t, "what became of the partitions", strings.Join(slices.Delete(moments, 7, 8), "\n"), `count the wheat: Read › Filter ■■■■
count the best yields: Read › Filter › Map ■■■■ ReduceByKey › Map ■■■■ ReduceByKey ■■■■
count the best yields again: Read › Filter › Map ···· ReduceByKey › Map oooo ReduceByKey ■■■■
count the wheat again: Read › Filter ■■■■
shuffle output is deleted: Read › Filter › Map xxxx ReduceByKey › Map xxxx
count after a loss: Read › Filter › Map ↻↻↻↻ ReduceByKey › Map ↻↻↻↻ ReduceByKey ■■■■
checkpoint the best yields: Read › Filter › Map ···· ReduceByKey › Map oooo ReduceByKey ■■■■ commit ■
count after another loss: Checkpoint ■■■■`)
	expectNoSurprise(t, explanation)
}

func TestGroupVsReduce(t *testing.T) {
	f, explanation := take[*groupReduceFindings](t, "group-vs-reduce")
	expect(t, "records shuffled", []int64{f.Small[0].ShuffledRecords, f.Small[1].ShuffledRecords}, []int{7, 4})
	expect(t, "totals", f.Small[1].Totals, "map[CUR3001:230000 SAV2001:180000]")

	totals := map[string]int64{}
	for _, row := range farmCells(t) {
		totals[row[0]] += int64(number(row[4]))
	}
	expect(t, "totals at scale", f.AtScale[1].Totals, totals)
	expect(t, "records shuffled at scale", []int64{f.AtScale[0].ShuffledRecords, f.AtScale[1].ShuffledRecords}, []int{testRows, totalPartitions * len(totals)})
	if plain, salted := f.HotKey[0].heaviest(), f.HotKey[1].heaviest(); plain < 0.66 || salted > 0.25 {
		t.Errorf("the busiest task got %v of the records, and %v with salt", plain, salted)
	}
	expectNoSurprise(t, explanation)
}

func TestQuestions(t *testing.T) {
	f, explanation := take[*questionsFindings](t, "questions")
	cells := farmCells(t)
	yield := func(keep func(row []string) bool) float64 {
		var tonnes, hectares float64
		for _, row := range cells {
			if row[2] == "wheat" && keep(row) {
				tonnes, hectares = tonnes+number(row[4]), hectares+number(row[5])
			}
		}
		return tonnes / hectares
	}
	expect(t, "Sehore when dry", f.Questions[0].Answer[0].Dry, yield(func(row []string) bool { return row[0] == "Sehore" && number(row[3]) < 700 }))
	for i, land := range []string{"01", "0"} {
		losses := map[string]float64{}
		for _, row := range cells[:2000] {
			if _, done := losses[row[0]]; !done {
				here := func(other []string) bool { return other[0] == row[0] && strings.Contains(land, other[6]) }
				loss := 1 - yield(func(r []string) bool { return here(r) && r[1] == "2019" })/yield(func(r []string) bool { return here(r) && r[1] != "2019" })
				if losses[row[0]] = loss; math.IsNaN(loss) {
					losses[row[0]] = -1
				}
			}
		}
		var got []string
		for _, l := range f.Questions[1+i].Answer {
			got = append(got, l.District)
		}
		expect(t, f.Questions[1+i].Question, got, slices.SortedFunc(maps.Keys(losses), func(a, b string) int { return cmp.Compare(losses[b], losses[a]) })[:10])
	}
	for i, q := range f.Questions {
		expect(t, "lines parsed", []int64{q.MapReduce.LinesParsed, q.Cached.LinesParsed}, []int{testRows, testRows * max(0, 1-i)})
	}
	expectNoSurprise(t, explanation)
}

func TestDoesNotFit(t *testing.T) {
	f, _ := take[*fitFindings](t, "does-not-fit")
	for i, step := range f.Steps {
		only, both := step.MemoryOnly, step.MemoryAndDisk
		expect(t, "resident, from disk and recomputed in memory only", []int{only.Resident, only.FromDisk, only.Recomputed}, []int{5 * i, 0, 20 - 5*i})
		expect(t, "the same with disk", []int{both.Resident, both.FromDisk, both.Recomputed}, []int{5 * i, 20 - 5*i, 0})
		if want := testRows * (1 - step.Share); math.Abs(float64(only.LinesParsed)-want) > testRows/100 || both.LinesParsed != 0 {
			t.Errorf("with %v in memory, rounds parsed %d and %d lines", step.Share, only.LinesParsed, both.LinesParsed)
		}
	}

	f.Steps[3].MemoryOnly, f.Steps[4].MemoryOnly = f.Steps[2].MemoryOnly, f.Steps[2].MemoryOnly // as on a machine with room for half
	explanation := strings.Join(f.explain(), "\n")
	if !strings.Contains(explanation, "10 of the 20") || strings.Contains(explanation, "everything") {
		t.Errorf("the explanation ignores the figures: %s", explanation)
	}
	expectNoSurprise(t, explanation)
}

func TestRounds(t *testing.T) {
	f, explanation := take[*roundsFindings](t, "rounds")
	expect(t, "lines parsed", []int64{linesParsed(f.Report.Arm(report.MapReduce)), linesParsed(f.Report.Arm(report.Cached))}, []int{20 * testRows, testRows})
	expectNoSurprise(t, explanation)
}

func TestSinglePass(t *testing.T) {
	f, explanation := take[*singlePassFindings](t, "single-pass")
	expect(t, "lines parsed", []int64{linesParsed(f.Report.Arm(report.MapReduce)), linesParsed(f.Report.Arm(report.Cached))}, []int{testRows, testRows})
	expectNoSurprise(t, explanation)
}

func TestLostMachine(t *testing.T) {
	t.Setenv("TANDEM_CONFIG", filepath.Join(t.TempDir(), "another-cluster.yaml")) // which its trackers must not read
	f, explanation := take[*lostMachineFindings](t, "lost-machine")
	if f.Cached.PartitionsLost < lossPartitions/3 {
		t.Errorf("the fullest of three trackers held %d partitions", f.Cached.PartitionsLost)
	}
	for _, round := range f.Cached.Rounds[1:] {
		want := 0
		if round.Round == lossRound {
			want = f.Cached.PartitionsLost
		}
		expect(t, fmt.Sprint("partitions parsed in round ", round.Round), math.Round(float64(round.RecordsParsed)/testRows*lossPartitions), want)
	}
	for _, run := range []recoveryRun{f.MapReduce, f.Cached} {
		for i, m := range run.Moments {
			if m.count(lost) > 0 {
				expect(t, "rebuilt after being "+m.Title, run.Moments[i+1].where(rebuilt), m.where(lost))
			}
		}
	}
	loss := f.Cached.Moments[slices.IndexFunc(f.Cached.Moments, func(m moment) bool { return m.count(lost) > 0 })]
	expect(t, "cached partitions drawn as lost", loss.Stages[0].count(lost), f.Cached.PartitionsLost)
	expectNoSurprise(t, explanation)

	if f.MapReduce.TasksRerun = 0; !strings.HasPrefix(f.explain()[0], "MapReduce ran no task again") {
		t.Errorf("the explanation ignores the figures: %s", f.explain()[0])
	}
}

func TestAgainstNamesTheFirstTimeAsItsSubject(t *testing.T) {
	expect(t, "faster", against(0.008, 2, "on MapReduce"), "8.00 ms, which is 250× as fast as the 2.00 s on MapReduce")
	expect(t, "slower", against(3, 2, "on MapReduce"), "3.00 s, which is 1.50× as long as the 2.00 s on MapReduce")
	expect(t, "alike", against(2.1, 2, "before"), "2.10 s, which is about the same as the 2.00 s before")
}

func TestEveryLessonHasItsSection(t *testing.T) {
	doc, err := os.ReadFile("../../../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range Lessons() {
		_, section, _ := strings.Cut(string(doc), "\n## "+lesson.Name+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		if !strings.Contains(section, lesson.Question) || !strings.Contains(section, "Exercises") {
			t.Errorf("docs/lessons.md lacks the question or the exercises of %s", lesson.Name)
		}
	}
}
