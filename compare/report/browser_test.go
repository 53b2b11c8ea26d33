package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/testenv"
)

// inspect tells what the browser made of the page.
const inspect = `({
  drawn: Object.fromEntries([...document.querySelectorAll("section[id]")].map(section => [section.id,
    [...section.querySelectorAll(".plot rect, .plot polyline, .strip rect, .dots circle")]
      .map(shape => shape.getBoundingClientRect()).filter(size => size.width >= 1 && size.height >= 1).length])),
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  active: document.querySelectorAll("script, [src], a, link:not([href^='data:'])").length,
  fetched: performance.getEntriesByType("resource").length,
  text: document.body.innerText,
})`

func TestPageInABrowser_Long(t *testing.T) {
	r := hostile(script)
	r.Arms[1].Name, r.Input.Paths = Cached, []string{"=1+1", strings.Repeat("long", 60)}
	page := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(page, []byte(render(t, r.WriteHTML)), 0o600); err != nil {
		t.Fatal(err)
	}
	browser := browsertest.Start(t)
	browser.Visit("file://" + page)
	browser.Await(`document.querySelector("#method")`)
	for _, width := range []int{1280, 375} {
		browser.View(map[int]browsertest.View{1280: browsertest.Laptop, 375: browsertest.Phone}[width])
		browser.Await(fmt.Sprint("innerWidth == ", width))
		view := browsertest.Eval[struct {
			Text                      string
			Drawn                     map[string]int
			Overflow, Active, Fetched int
		}](browser, inspect)
		for chart, least := range map[string]int{"rounds": 3 * 7, "cumulative": 8, "bytes": 3 + 1, "ladder": 2 * 8, "timeline": 2 * 6} {
			if view.Drawn[chart] < least {
				t.Errorf("at %d pixels, the chart %q has %d visible shapes, want at least %d", width, chart, view.Drawn[chart], least)
			}
		}
		if view.Overflow > 0 || view.Active > 0 || view.Fetched > 0 {
			t.Errorf("at %d pixels: %d pixels too wide, %d scripts or links, %d fetches", width, view.Overflow, view.Active, view.Fetched)
		}
		for _, text := range []string{script + " on =1+1", "district " + script, "200× as fast as mapreduce: 10.0\u00a0ms"} {
			if !strings.Contains(view.Text, text) {
				t.Errorf("at %d pixels, the page doesn't show %q", width, text)
			}
		}
	}
	browsertest.Eval[any](browser, `console.log("the console is heard")`)
	testenv.Eventually(t, "the console has a message", func() bool { return len(browser.Console()) > 0 })
	if console := browser.Console(); len(console) != 1 || !strings.Contains(console[0], "is heard") {
		t.Errorf("the console has %q", console)
	}
}
