package browsertest

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder in which to leave pictures of the pages that are inspected")

// A View is a way in which people see a page.
type View struct {
	name          string
	width, height int64
	media, scheme string
}

// The views. Print has the width of A4 within its margins, and comes from a browser that is dark.
var (
	Laptop = View{"laptop", 1280, 720, "screen", "light"}
	Phone  = View{"phone", 375, 700, "screen", "light"}
	Dark   = View{"dark", 1280, 720, "screen", "dark"}
	Print  = View{"print", 717, 1046, "print", "dark"}
)

// View changes how pages are shown. In the dark, the browser also darkens what has no dark colours of its own.
func (b *Browser) View(v View) {
	b.tb.Helper()
	b.view = v
	run(b, chromedp.EmulateViewport(v.width, v.height))
	call(b, emulation.SetAutoDarkModeOverride, emulation.SetAutoDarkModeOverrideParams{Enabled: new(v == Dark)})
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: v.media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: v.scheme}},
	})
}

//go:embed faults.js
var findFaults string

// Inspect fails the test for whatever spoils the page in any view, and for messages in the console.
func (b *Browser) Inspect(name string) {
	b.tb.Helper()
	defer b.View(b.view)
	for _, v := range []View{Laptop, Phone, Dark, Print} {
		b.View(v)
		b.Await(fmt.Sprint("innerWidth == ", v.width))
		for _, fault := range Eval[[]string](b, findFaults) {
			b.tb.Errorf("the %s page, in the %s view: %s", name, v.name, fault)
		}
		if *screenshots == "" {
			continue
		}
		if v == Print {
			b.must(os.WriteFile(filepath.Join(*screenshots, name+".pdf"), b.PDF(A4), 0o644))
		} else {
			b.must(os.WriteFile(filepath.Join(*screenshots, name+"-"+v.name+".png"), b.Screenshot(), 0o644))
		}
	}
	if console := b.Console(); len(console) > 0 {
		b.tb.Errorf("at the %s page, the console has %q", name, console)
	}
}

// Paper is a size of paper, in inches.
type Paper struct{ Width, Height float64 }

// The usual papers.
var (
	A4     = Paper{8.27, 11.69}
	Letter = Paper{8.5, 11}
)

// PDF prints the page.
func (b *Browser) PDF(paper Paper) []byte {
	b.tb.Helper()
	return call(b, page.PrintToPDF, page.PrintToPDFParams{PaperWidth: paper.Width, PaperHeight: paper.Height}).Data
}
