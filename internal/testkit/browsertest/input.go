package browsertest

import (
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/tandem/internal/testkit/testenv"
)

// Hold presses the mouse's button on the first element that a CSS selector finds, until release is called.
func (b *Browser) Hold(selector string) (release func()) {
	b.tb.Helper()
	var at struct{ X, Y float64 }
	button := func(action input.DispatchMouseEventType) {
		run(b, chromedp.MouseEvent(action, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
	// A live page may move the element before the button is down.
	testenv.Eventually(b.tb, "the mouse is on "+selector, func() bool {
		b.Await(fmt.Sprintf(`window.aim = document.querySelector(%q)`, selector))
		at = Eval[struct{ X, Y float64 }](b, `{
			aim.scrollIntoView({block: "center", inline: "center"});
			const line = aim.getClientRects()[0] ?? new DOMRect();
			({X: line.x + line.width / 2, Y: line.y + line.height / 2});
		}`)
		button(input.DispatchMouseEventTypeMousePressed)
		if Eval[bool](b, `aim.matches(":active")`) {
			return true
		}
		at.X, at.Y = 0, 0
		button(input.DispatchMouseEventTypeMouseReleased)
		return false
	})
	return func() { button(input.DispatchMouseEventTypeMouseReleased) }
}

// Click clicks the first element that a CSS selector finds.
func (b *Browser) Click(selector string) {
	b.tb.Helper()
	b.Hold(selector)()
}

// Follow clicks a link or a form's button, and waits for the page that it leads to.
func (b *Browser) Follow(selector string) {
	b.tb.Helper()
	b.Click(selector)
	b.Await(`!window.aim && document.readyState == "complete"`)
}

// Type types text into what has the focus.
func (b *Browser) Type(text string) {
	b.tb.Helper()
	run(b, chromedp.KeyEvent(text))
}

// The keys that aren't text.
const (
	Tab    = kb.Tab
	Escape = kb.Escape
)
