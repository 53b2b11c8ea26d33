package console

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"
)

const ctrlC = 3

var errInterrupted = errors.New("stopped by Ctrl-C")

// readKeysAtOnce has a terminal pass on each key unechoed, Ctrl-C too. Unlike raw mode it
// leaves output alone, so results, progress and logs need no special care.
func readKeysAtOnce(terminal *os.File) (restore func() error, err error) {
	fd := int(terminal.Fd())
	old, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return nil, err
	}
	mode := *old
	mode.Iflag &^= unix.ICRNL | unix.IXON
	mode.Lflag &^= unix.ECHO | unix.ICANON | unix.ISIG | unix.IEXTEN
	mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = 1, 0
	return func() error { return unix.IoctlSetTermios(fd, setTermios, old) }, unix.IoctlSetTermios(fd, setTermios, &mode)
}

// A keyboard reads a terminal all the time, so that it sees Ctrl-C while a query runs.
// Other keys wait for the next prompt.
type keyboard struct {
	mu      sync.Mutex
	changed sync.Cond
	typed   []byte
	err     error
	stop    context.CancelCauseFunc // of the query that is running, or nil
}

// newKeyboard reads in until ctx ends. From now on an interrupt signal counts as Ctrl-C.
func newKeyboard(ctx context.Context, in io.Reader) *keyboard {
	k := &keyboard{}
	k.changed.L = &k.mu
	context.AfterFunc(ctx, func() { k.fail(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(k, in)
		k.fail(errors.Join(io.EOF, err))
	}()
	interrupts := make(chan os.Signal, 1)
	signal.Ignore(os.Interrupt) // This takes the signal from whatever would end the program at it.
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			_, _ = k.Write([]byte{ctrlC}) // It never fails.
		}
	}()
	return k
}

func (k *keyboard) fail(err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.err = err
	k.changed.Broadcast()
}

// Write takes in keys.
func (k *keyboard) Write(keys []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.typed = append(k.typed, keys...)
	k.stopIfAsked()
	k.changed.Broadcast()
	return len(keys), nil
}

// stopIfAsked drops what was typed ahead of a Ctrl-C too, such as the rest of a paste.
func (k *keyboard) stopIfAsked() {
	if at := bytes.LastIndexByte(k.typed, ctrlC); at >= 0 && k.stop != nil {
		k.stop(errInterrupted)
		k.typed = append(pasteEndIn(k.typed[:at]), k.typed[at+1:]...)
	}
}

// pasteEndIn returns the mark that ends a paste, if keys have one, since the editor waits for it.
func pasteEndIn(keys []byte) []byte {
	if mark := []byte("\x1b[201~"); bytes.Contains(keys, mark) {
		return mark
	}
	return nil
}

// Read gives keys up to the end of a line, so that the editor holds none while a query runs.
// At a Ctrl-C it fails with errInterrupted.
func (k *keyboard) Read(p []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for len(k.typed) == 0 && k.err == nil {
		k.changed.Wait()
	}
	if len(k.typed) == 0 {
		return 0, k.err
	}
	if k.typed[0] == ctrlC {
		k.typed = k.typed[1:]
		return 0, errInterrupted
	}
	keys := k.typed[:min(len(p), len(k.typed))]
	if at := bytes.IndexAny(keys, "\r\n\x03"); at >= 0 && keys[at] == ctrlC {
		keys = keys[:at]
	} else if at >= 0 {
		keys = keys[:at+1]
	}
	k.typed = k.typed[copy(p, keys):]
	if bytes.HasSuffix(keys, []byte("\r")) {
		k.typed = bytes.TrimPrefix(k.typed, []byte("\n"))
	}
	return len(keys), nil
}

// interruptible returns a context that Ctrl-C ends, until done is called.
func (k *keyboard) interruptible(ctx context.Context) (_ context.Context, done func()) {
	ctx, stop := context.WithCancelCause(ctx)
	set := func(to context.CancelCauseFunc) {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.stop = to
		k.stopIfAsked()
	}
	set(stop)
	return ctx, func() {
		set(nil)
		stop(nil)
	}
}
