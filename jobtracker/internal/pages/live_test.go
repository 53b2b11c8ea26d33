package pages_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
)

func init() { task.Register("nothing", func(*task.Context) ([]byte, error) { return nil, nil }) }

func TestTheRefreshKeepsABrowsersPlace_Long(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	app := driver.Of(cluster.App())
	longName := strings.Repeat("a stage with a long name, ", 8) + strings.Repeat("W", 80)
	run := func(name string) wire.JobID {
		t.Helper()
		job := app.NewJob(name)
		job.Stages = []wire.Stage{{ID: app.NewStage(), Name: longName, Kind: "nothing", Tasks: make([]wire.Task, 1)}}
		_, err := app.Run(t.Context(), job)
		must(t, err)
		return job.ID
	}
	link := func(job wire.JobID) string { return fmt.Sprintf(`#jobs a[href="/jobs/%s"]`, job) }
	first, second := run("first job"), run("second job")
	browser := signIn(t, cluster)
	holds := func(what, expression string) {
		t.Helper()
		if !browsertest.Eval[bool](browser, expression) {
			t.Error("it isn't so that ", what)
		}
	}
	// Two fetches begin, so one has been dealt with that began after this call.
	awaitRefresh := func() {
		t.Helper()
		browsertest.Eval[int](browser, `window.since = performance.now(), 0`)
		browser.Await(`performance.getEntriesByType("resource").filter(e => e.initiatorType == "fetch" && e.startTime > since).length >= 2`)
	}

	// Every row links to the same application, and the focus must stay with its own row's link.
	browsertest.Eval[int](browser, fmt.Sprintf(`window.chosen = [...document.querySelector(%q).closest("tr").querySelectorAll("a")].at(-1), chosen.focus(), 0`, link(second)))
	run("third job")
	browser.Shows("#jobs", "third job")
	holds("the focus has stayed", `document.activeElement == chosen`)

	browsertest.Eval[int](browser, `getSelection().selectAllChildren(document.querySelector("#jobs")), 0`)
	browser.Shows("#notice", "Paused while text is selected")
	run("fourth job")
	awaitRefresh()
	holds("the selected text has stayed", `getSelection().toString().includes("third job") && !document.body.innerText.includes("fourth job")`)
	browsertest.Eval[int](browser, `getSelection().removeAllRanges(), chosen.focus(), 0`)
	browser.Shows("#jobs", "fourth job")
	holds("the notice has gone", `document.querySelector("#notice").textContent == ""`)
	browser.Type(browsertest.Tab)
	holds("Tab has gone on to the next row", fmt.Sprintf(`document.activeElement.matches(%q)`, link(first)))
	browser.Shows("#notice", "Esc resumes")
	browser.Type(browsertest.Escape)
	browser.Await(`document.querySelector("#notice").textContent == ""`)

	release := browser.Hold(link(first))
	run("fifth job")
	awaitRefresh()
	browser.Shows("#notice", "Paused while you choose a link")
	release()
	browser.Shows("h1", "first job")

	browser.Shows("#stages", longName)
	browser.Inspect("long-names")
}

func TestABrowserThatIsRefusedIsToldOfThePassword(t *testing.T) {
	answer, err := http.Get(clustertest.Start(t, 0).Config.Cluster.JobTrackers[0])
	must(t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	must(t, err)
	if answer.StatusCode != http.StatusUnauthorized || !strings.Contains(string(text), "viewer.token") {
		t.Errorf("got status %d and %q", answer.StatusCode, text)
	}
}
