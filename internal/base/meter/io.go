package meter

import (
	"io"
	"time"
)

// Reader charges the time that r takes to phase, and its bytes to counter.
// Put it under a buffer, not over one.
func (m *Meter) Reader(r io.Reader, phase Phase, counter string) io.Reader {
	return &reader{r, charge{m, phase, counter}}
}

// Writer is Reader's counterpart.
func (m *Meter) Writer(w io.Writer, phase Phase, counter string) io.Writer {
	return &writer{w, charge{m, phase, counter}}
}

type charge struct {
	meter   *Meter
	phase   Phase
	counter string
}

func (c charge) transfer(move func([]byte) (int, error), p []byte) (int, error) {
	defer c.meter.Enter(c.meter.Enter(c.phase))
	n, err := move(p)
	c.meter.add(c.counter, int64(n), time.Since(c.meter.start)-c.meter.entered)
	return n, err
}

type reader struct {
	from io.Reader
	charge
}

func (r *reader) Read(p []byte) (int, error) { return r.transfer(r.from.Read, p) }

type writer struct {
	to io.Writer
	charge
}

func (w *writer) Write(p []byte) (int, error) { return w.transfer(w.to.Write, p) }
