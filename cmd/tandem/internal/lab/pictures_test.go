package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
)

// sketch writes each moment as a line, with a character for each partition.
func sketch(moments []moment) (lines []string) {
	marks := map[fate]string{ran: "■", reused: "o", lost: "x", rebuilt: "↻", idle: "·"}
	for _, m := range moments {
		line := m.Title + ":"
		for _, stage := range m.Stages {
			line += " " + stage.Name + " "
			for _, p := range stage.Partitions {
				line += marks[p.Fate]
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// where lists the stage and the number of each partition that had a fate.
func (m moment) where(what fate) (places [][2]int) {
	for i, stage := range m.Stages {
		for n, p := range stage.Partitions {
			if p.Fate == what {
				places = append(places, [2]int{i, n})
			}
		}
	}
	return places
}

func attemptsOf(stage wire.StageID, tasks ...int) (attempts []wire.Outcome) {
	for _, task := range tasks {
		attempts = append(attempts, wire.Outcome{Output: wire.Output{Attempt: wire.AttemptID{Stage: stage, Task: task}}})
	}
	return attempts
}

func TestALossIsDrawnInTheRoundThatHadIt(t *testing.T) {
	job := &driver.Result{}
	job.Job.Stages = []wire.Stage{{ID: 1, Name: "map", Tasks: make([]wire.Task, 3)}, {ID: 2, Name: "reduce", Tasks: make([]wire.Task, 1)}}
	job.Winners = append(attemptsOf(1, 0, 1, 2), attemptsOf(2, 0)...)
	var run recoveryRun
	run.trace(report.Round{Round: lossRound}, job)
	if note := run.history("").Note; !strings.Contains(note, "nothing was lost") {
		t.Errorf("with no loss, the picture says %q", note)
	}
	run.trace(report.Round{Round: 8}, job)
	job.Losers = attemptsOf(1, 1, 1)
	run.trace(report.Round{Round: 9}, job)
	expect(t, "moments", sketch(run.Moments), []string{"round 6: map ■■■ reduce ■", "lost in round 9: map ·x· reduce ·", "round 9: map ■↻■ reduce ■"})
	expect(t, "attempts lost, and tasks run again", []int{run.AttemptsLost, run.TasksRerun}, []int{2, 1})
}

func TestAPartitionIsDrawnAsRebuiltOnlyIfItWasLostAndParsed(t *testing.T) {
	job := &driver.Result{}
	job.Job.Stages, job.Winners = []wire.Stage{{ID: 1}}, attemptsOf(1, 0, 1, 2, 3)
	for i, parsed := range []int64{0, 0, 50, 50} {
		job.Job.Stages[0].Tasks = append(job.Job.Stages[0].Tasks, wire.Task{Cached: []wire.Partition{{Index: i}}})
		job.Winners[i].Meter.Counters = meter.Counters{meter.RecordsParsed: parsed}
	}
	run := recoveryRun{unbuilt: []int{1, 2}} // Partition 1 had a second copy.
	gone, used := run.cachedRows(job)
	gone.Name, used.Name = "gone", "used"
	expect(t, "partitions", sketch([]moment{{Stages: []stageFates{gone, used}}}), "[: gone ·xx· used oo↻■]")
}

func TestACombinedPairIsLinkedToAllThatMadeIt(t *testing.T) {
	calls := []mapCall{{0, "a 1", []tonnage{{"a", 1}}}, {0, "a 2", []tonnage{{"a", 2}}}}
	for want, spilled := range map[string][]tonnage{"[[a 1] [a 2]]": {{"a", 1}, {"a", 2}}, "[[a 1 a 2]]": {{"a", 3}}} {
		f := oneJobFindings{Input: []string{"a,1,x", "a,2,x"}, Splits: []byteRange{{0, 12}}, Maps: calls, Regions: []region{{Pairs: spilled}}}
		var sources [][]string
		for _, pair := range f.journey().Columns[2].Boxes[0].Lines[1:] {
			var texts []string
			for _, from := range pair.from {
				texts = append(texts, from.Text)
			}
			sources = append(sources, texts)
		}
		expect(t, "sources", sources, want)
	}
}

// A projection is what the browser made of a page, at 1280×720.
type projection struct {
	Text                       string
	Active, Bars, UnevenCharts int
	TallestFigure, LeastType   float64
}

const project = `({
  text: document.body.innerText.replaceAll("\u00a0", " "),
  active: document.querySelectorAll("script, [src], a").length + performance.getEntriesByType("resource").length,
  bars: [...document.querySelectorAll(".bar rect, .report rect")].filter(bar => bar.getBoundingClientRect().width >= 10).length,
  unevenCharts: [...document.querySelectorAll("table")].map(table => [...table.querySelectorAll(".bar svg")].map(bar => bar.clientWidth))
    .filter(widths => Math.max(...widths) - Math.min(...widths) > 1).length,
  tallestFigure: Math.max(...[...document.querySelectorAll("figure")].map(figure => figure.getBoundingClientRect().height)),
  leastType: Math.min(...[...document.querySelectorAll(".lesson > :not(.report, style), .lesson > figure *")].map(e => parseFloat(getComputedStyle(e).fontSize))),
})`

// followed lists the undimmed lines that the ends of the undimmed links touch.
const followed = `[...document.querySelectorAll(".flow path")].filter(path => getComputedStyle(path).opacity == 1).map(path =>
  [[0, -4], [path.getTotalLength(), 4]].map(([along, inwards]) => {
    const end = path.getPointAtLength(along).matrixTransform(path.getScreenCTM())
    return document.elementFromPoint(end.x + inwards, end.y).innerText
  }).join(" → ")).join("\n")`

func savedReportLesson(t *testing.T) string {
	file, err := os.Open("../../../../compare/report/testdata/schema1.json")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	saved, err := report.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return pageOf(t, &Result{Measured: &roundsFindings{comparison{Report: saved}}})
}

func pageOf(t *testing.T, result *Result) string {
	var page strings.Builder
	if err := result.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestLessonsInABrowser_Long(t *testing.T) {
	for _, lesson := range Lessons() { // This comes first, since the browser would pass for a process that a lesson left.
		if _, ok := taken[lesson.Name]; !ok {
			take[findings](t, lesson.Name)
		}
	}
	browser := browsertest.Start(t)
	visit := func(page string) {
		file := filepath.Join(t.TempDir(), "lesson.html")
		if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
		browser.Visit("file://" + file)
	}
	for _, lesson := range Lessons() {
		visit(taken[lesson.Name].page)
		checkProjection(t, browser, lesson)
		// These have every kind of block but a report, and the widest tables.
		if slices.Contains([]string{"one-job", "stages", "lost-machine", "dataframes"}, lesson.Name) {
			browser.Inspect(lesson.Name)
			checkPictures(t, browser, lesson.Name)
		}
	}
	// The report is a saved one, since its charts' labels move with its times.
	visit(savedReportLesson(t))
	browser.Inspect("report")
}

func checkProjection(t *testing.T, browser *browsertest.Browser, lesson Lesson) {
	got := browsertest.Eval[projection](browser, project)
	for _, sentence := range append([]string{lesson.Question}, taken[lesson.Name].explanation...) {
		if !strings.Contains(got.Text, sentence) {
			t.Errorf("%s lacks %q", lesson.Name, sentence)
		}
	}
	if got.Active+got.UnevenCharts > 0 || got.TallestFigure > 720 || got.LeastType < 16 || strings.Contains(got.Text, "█") || got.Bars == 0 && lesson.Name != "one-job" {
		got.Text = ""
		t.Errorf("%s isn't fit to project: %+v", lesson.Name, got)
	}
}

func checkPictures(t *testing.T, browser *browsertest.Browser, lesson string) {
	count := func(selector string) int {
		return browsertest.Eval[int](browser, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
	}
	browser.Await("innerWidth == 1280")
	switch lesson {
	case "one-job":
		browser.Click("label.key3")
		browsertest.Eval[any](browser, `document.querySelector(".flow").scrollIntoView()`)
		expect(t, "the links of soybean", browsertest.Eval[string](browser, followed), `row 2 starts ✂ → Dewas 2019 soybean
✂ rest of row 2 → Dewas 2019 soybean
row 3 → Sehore 2020 soybean
soybean 1800 → soybean 1800
soybean 2600 → soybean 2600
soybean 1800 → soybean 1800 2600
soybean 2600 → soybean 1800 2600
soybean 1800 2600 → (soybean, 4400)`)
	case "stages":
		expect(t, "the shuffles' links, and the partitions rebuilt", []int{count(".flow path"), count(".marks .rebuilt")}, []int{2 * 4 * 4, 2 * 4})
	case "lost-machine":
		if gone, again := count(".marks .lost"), count(".marks .rebuilt"); gone < lossPartitions/3 || again != gone {
			t.Errorf("lost-machine draws %d marks as lost, and %d as rebuilt", gone, again)
		}
	}
}
