// Package interrupt lets a program clean up before a signal ends it.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echo is how long a repeat counts as the same signal: timeout(1) and a closing
// terminal each send theirs twice.
const echo = time.Second

// Context ends at Ctrl-C, a request to terminate or a hang-up. A later signal
// ends the program at once.
func Context() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // asking for it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(echo, stop) })
	return ctx, stop
}

// OutlivePipes makes a write to a closed standard output or error fail, until stop,
// where it would otherwise end the program and leave its unfinished files.
func OutlivePipes() (stop func()) {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	return func() { signal.Stop(broken) }
}
