// Package browsertest drives a headless Chromium for a test, through chromedp.
// The browser can reach files and 127.0.0.1, and nothing else.
package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"example.com/tandem/internal/testkit/testenv"
)

// patience is long enough that only a fault uses it up.
const patience = 2 * time.Minute

// A Browser has one tab, and ends with its test.
type Browser struct {
	tb   testing.TB
	tab  context.Context
	view View

	mu      sync.Mutex
	console []string
}

// Start opens a browser.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	tb.Cleanup(stop)
	b := &Browser{tb: tb}
	b.tab, stop = chromedp.NewContext(allocator, chromedp.WithListener(b.listen))
	tb.Cleanup(stop)
	err := chromedp.Do(b.tab)
	if errors.Is(err, exec.ErrNotFound) {
		testenv.Missing(tb, "neither chromium nor google-chrome is on PATH")
	}
	b.must(err)
	b.View(Laptop)
	return b
}

func (b *Browser) listen(event any) {
	if added, ok := event.(*log.EventEntryAdded); ok && added.Entry.Source == log.EntrySourceNetwork && !strings.Contains(added.Entry.URL, "/assets/") {
		return // A test may well ask for a page that isn't there.
	}
	switch event.(type) {
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *log.EventEntryAdded:
		text, _ := json.Marshal(event) // It was decoded from JSON.
		b.mu.Lock()
		defer b.mu.Unlock()
		b.console = append(b.console, string(text))
	}
}

// Console returns what pages have logged, thrown or been forbidden, as JSON.
func (b *Browser) Console() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.console)
}

// Visit goes to a page, and waits until it has loaded.
func (b *Browser) Visit(url string) {
	b.tb.Helper()
	run(b, chromedp.Navigate(url))
}

// Eval runs JavaScript in the page, and returns its value.
func Eval[T any](b *Browser, expression string) T {
	b.tb.Helper()
	return run(b, chromedp.Evaluate[T](expression))
}

// Await waits until a JavaScript expression is true.
func (b *Browser) Await(expression string) {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	testenv.Eventually(b.tb, expression, func() bool {
		time.Sleep(20 * time.Millisecond)
		holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("!!("+expression+")"))
		return err == nil && holds // It fails while one page gives way to the next.
	})
}

// Shows waits until an element that a CSS selector finds has some text. Any white space matches any other.
func (b *Browser) Shows(selector, text string) {
	b.tb.Helper()
	b.Await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.replace(/\s+/g, " ").includes(%q))`,
		selector, strings.Join(strings.Fields(text), " ")))
}

// Screenshot returns the whole page as a PNG.
func (b *Browser) Screenshot() []byte {
	b.tb.Helper()
	return run(b, chromedp.FullScreenshot(100))
}

func call[Params, Result any](b *Browser, command cdp.Command[Params, Result], params Params) Result {
	b.tb.Helper()
	return run(b, func(ctx context.Context, tab *chromedp.Target) (Result, error) {
		return cdp.Call(ctx, tab, command, params)
	})
}

func run[T any](b *Browser, action chromedp.Action[T]) T {
	b.tb.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	b.must(err)
	return result
}

func (b *Browser) must(err error) {
	b.tb.Helper()
	if err != nil {
		b.tb.Fatal("browser: ", err)
	}
}
