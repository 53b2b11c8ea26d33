// Package progress tells the person who waits how long work is going. The place
// to tell them travels in the context; with none, nothing is shown.
package progress

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	quietAtFirst  = time.Second // work that ends sooner shows nothing
	terminalEvery = 100 * time.Millisecond
	logEvery      = 2 * time.Second
)

type lineKey struct{}

// A line is rewritten in place on a terminal, and printed now and then elsewhere.
type line struct {
	out      *os.File
	terminal bool

	mu    sync.Mutex
	due   time.Time
	last  string
	drawn bool
}

// To returns a context whose progress is shown on out.
func To(ctx context.Context, out *os.File) context.Context {
	return context.WithValue(ctx, lineKey{}, &line{out: out, terminal: term.IsTerminal(int(out.Fd())), due: time.Now().Add(quietAtFirst)})
}

// Show replaces the line of progress, which starts with the context's labels. It may be called as often as is handy.
func Show(ctx context.Context, format string, args ...any) {
	l, _ := ctx.Value(lineKey{}).(*line)
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.Before(l.due) {
		return
	}
	labels, text := LabelsOf(ctx).String(), fmt.Sprintf(format, args...)
	if labels != "" && text != "" {
		labels += ": "
	}
	text = labels + text
	switch {
	case l.terminal:
		// Wrapping is off meanwhile, since a wrapped line can't be rewritten.
		fmt.Fprintf(l.out, "\r\x1b[K\x1b[?7l%s\x1b[?7h", text)
		l.due, l.drawn = now.Add(terminalEvery), true
	case text != l.last:
		fmt.Fprintln(l.out, text)
		l.due, l.last = now.Add(logEvery), text
	}
}

// Note prints a line that stays, above the line of progress.
func Note(ctx context.Context, text string) {
	if l, _ := ctx.Value(lineKey{}).(*line); l != nil {
		Clear(ctx)
		fmt.Fprintln(l.out, "tandem:", text)
	}
}

// Clear erases the line, so that other output can follow.
func Clear(ctx context.Context) {
	l, _ := ctx.Value(lineKey{}).(*line)
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drawn {
		fmt.Fprint(l.out, "\r\x1b[K")
		l.drawn = false
	}
}
