package report

import (
	"bytes"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/testenv"
)

// A reader has a report open in a browser.
type reader struct {
	*browsertest.Browser
	t *testing.T
}

func (b reader) open(r *Report, view browsertest.View) {
	page := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(page, []byte(render(b.t, r.WriteHTML)), 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.View(view)
	b.Visit("file://" + page)
}

// where returns the text of the elements that a selector finds, if a condition holds of e, or of its box at.
func (b reader) where(selector, condition string) []string {
	return browsertest.Eval[[]string](b.Browser, fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter(e => { const at = e.getBoundingClientRect(); return %s }).map(e => e.textContent.trim())`, selector, condition))
}

func TestPageInABrowser_Long(t *testing.T) {
	b := reader{browsertest.Start(t), t}
	b.checkHostileText()
	b.checkCharts()
	b.checkDarkColours()
	b.checkOverview()
	b.checkPrintedLegends()
	browsertest.Eval[any](b.Browser, `console.log("the console is heard")`)
	testenv.Eventually(t, "the console has a message", func() bool { return len(b.Console()) > 0 })
}

func (b reader) checkHostileText() {
	r := hostile(script)
	r.Arms[1].Name, r.Input.Paths = Cached, []string{"=1+1", strings.Repeat("long", 60)}
	b.open(r, browsertest.Phone)
	b.Shows(".subject", script+" on =1+1")
	b.Shows(".answer", "district "+script)
	if active := b.where("script, [src], a, link:not([href^='data:'])", "true"); len(active) > 0 {
		b.t.Errorf("the page has the scripts or links %q", active)
	}
	if browsertest.Eval[bool](b.Browser, `performance.getEntriesByType("resource").length > 0`) {
		b.t.Error("the page fetched something")
	}
	b.checkCellsAreOnScreen()
	b.Inspect("report")
}

func (b reader) checkCellsAreOnScreen() {
	if hidden := b.where("td, dd, .bar > *", "at.right > document.documentElement.clientWidth"); len(hidden) > 0 {
		b.t.Errorf("the cells %q are off screen", hidden)
	}
}

func (b reader) checkCharts() {
	r := everyArm(3)
	slow(r, MapReduce, Phases{Schedule: 8})
	for i := range r.Arms {
		r.Arms[i].Convergence = &Convergence{Evidence: "It moved by 3%."}
	}
	b.open(r, browsertest.Laptop)
	for _, view := range []browsertest.View{browsertest.Laptop, browsertest.Phone} {
		b.View(view)
		for shapes, least := range map[string]int{
			"#rounds .plot rect": 3 * 7, "#cumulative polyline": 8, "#bytes .plot rect": 3 + 1,
			"#ladder circle": 2 * 8, "#ladder .pie": 7, "#timeline .plot rect": 2 * 6,
		} {
			if drawn := len(b.where(shapes, "at.width >= 1 && at.height >= 1")); drawn < least {
				b.t.Errorf("%q finds %d visible shapes, want at least %d", shapes, drawn, least)
			}
		}
	}
	b.Shows(".tiles", "main cause: scheduling82%")
	b.Shows(".subject", "Still moving after 3 rounds")
	b.Shows(".answer", "It moved by 3%.")
	b.Shows("#ladder .shares", "82% scheduling")

	// The tallest of an arm's curves shows its course, though the slowest arm takes ten times as long.
	for _, arm := range []string{CachedDisk, CachedEncoded, Cached} {
		if len(b.where("#cumulative polyline", fmt.Sprintf("e.textContent == %q && at.height > 100", arm))) == 0 {
			b.t.Errorf("no cumulative chart has room for %s", arm)
		}
		b.Shows("#cumulative .names", arm+" ")
	}
}

// checkDarkColours compares pixels, since a browser darkens a page without changing its styles.
func (b reader) checkDarkColours() {
	even := Phases{Read: 1, Parse: 1, Compute: 1, Schedule: 1}
	b.open(reportOf(invent(Cached, 1, even, even)), browsertest.Dark)
	picture, err := png.Decode(bytes.NewReader(b.Screenshot()))
	if err != nil {
		b.t.Fatal(err)
	}
	colour := func(selector string) string {
		at := browsertest.Eval[struct{ X, Y, Width, Height float64 }](b.Browser, fmt.Sprintf(`document.querySelector(%q).getBoundingClientRect().toJSON()`, selector))
		return fmt.Sprint(picture.At(int(at.X+at.Width/2), int(at.Y+at.Height/2)))
	}
	for _, phase := range []string{"read", "parse", "compute", "schedule"} {
		if key, bar := colour("#rounds .legend ."+phase), colour("#rounds .plot ."+phase); key != bar {
			b.t.Errorf("in the dark, %s is %s in the legend and %s in the chart", phase, key, bar)
		}
	}
}

func (b reader) checkOverview() {
	cautious := actions(textRows+1, sevenArms...)
	for i := range cautious.Arms {
		cautious.Arms[i].Notes = []string{strings.Repeat("it was slow, ", 10+i)}
	}
	for _, r := range []*Report{queries(1, MapReduce, Cached), queries(9, MapReduce, Cached), cautious} {
		b.open(r, browsertest.Laptop)
		const rows = "#overview tbody:first-of-type tr"
		all, inSight := len(b.where(rows, "true")), len(b.where(rows, "at.bottom <= innerHeight && at.right <= e.closest(`section`).getBoundingClientRect().right"))
		if all != r.mostRounds() || inSight < min(all, 8) {
			b.t.Errorf("%s has %d rows, and %d on the first screen", r.subject(), all, inSight)
		}
		b.Shows(rows, "200× as fast parsing (75%)")
	}
	b.Shows("#overview .cautions", "On single-thread: it was slow")
	b.open(queries(3, sevenArms...), browsertest.Phone)
	b.checkCellsAreOnScreen()
	b.Inspect("queries")
}

func (b reader) checkPrintedLegends() {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		testenv.Missing(b.t, "pdftotext isn't on PATH")
	}
	legend := regexp.MustCompile(`read +parse +compute +spill`)
	for _, c := range []struct {
		report *Report
		paper  browsertest.Paper
		chart  string // finds a sheet that needs the legend
	}{
		{everyArm(2), browsertest.A4, `median [\d.]+|% parsing`},
		{queries(12, sevenArms...), browsertest.Letter, `(?m)^ *cached-disk +2\.00`},
	} {
		b.open(c.report, browsertest.Print)
		// Hatching is slow to print.
		browsertest.Eval[any](b.Browser, `document.querySelectorAll("pattern, #timeline").forEach(e => e.remove())`)
		extract := exec.CommandContext(b.t.Context(), "pdftotext", "-layout", "-", "-")
		extract.Stdin = bytes.NewReader(b.PDF(c.paper))
		text, err := extract.Output()
		if err != nil {
			b.t.Fatal(err)
		}
		charted := 0
		for sheet := range strings.SplitSeq(string(text), "\f") {
			if !regexp.MustCompile(c.chart).MatchString(sheet) {
				continue
			}
			charted++
			if !legend.MatchString(sheet) {
				b.t.Errorf("on %v, a sheet has charts and no legend:\n%s", c.paper, sheet)
			}
		}
		if charted < 3 {
			b.t.Errorf("on %v, only %d sheets have charts", c.paper, charted)
		}
	}
}
