package task

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/flags"
)

// Permanent marks an error that another attempt would meet too, such as bad input.
func Permanent(err error) error { return &marked{err, wire.Failure{Kind: wire.Permanent}} }

// Lost marks an error in reading a map output, so that its task runs again.
func Lost(output wire.Output, err error) error {
	return &marked{err, wire.Failure{Kind: wire.InputLost, Lost: &output}}
}

// IsLost reports whether err is from [Lost].
func IsLost(err error) bool {
	m, ok := errors.AsType[*marked](err)
	return ok && m.failure.Kind == wire.InputLost
}

// Missing reports that the attempt needs a stage that isn't among its inputs.
func Missing(stage wire.StageID) error {
	return &marked{errors.New(wire.OutputGone), wire.Failure{Kind: wire.InputMissing, Stage: stage}}
}

// ErrKilled is the cause with which an executor cancels an attempt.
var ErrKilled error = &marked{errors.New("killed"), wire.Failure{Kind: wire.Killed}}

type marked struct {
	error
	failure wire.Failure
}

func (m *marked) Unwrap() error { return m.error }

// Run runs the attempt's body, and frees its memory and scratch files.
func (t *Context) Run() ([]byte, *wire.Failure) {
	result, err := t.call()
	for _, f := range slices.Backward(t.deferred) {
		f()
	}
	if cause := context.Cause(t); cause != nil {
		err = cause
	}
	t.cancel(nil)
	t.Host.repay(t, t.Memory) // No loan is larger.
	_ = os.RemoveAll(t.Dir)   // what stays goes with the executor's folder
	if err == nil {
		return result, nil
	}
	failure := wire.Failure{Kind: wire.Retryable}
	if m, ok := errors.AsType[*marked](err); ok {
		failure = m.failure
	} else if errors.Is(err, errors.ErrUnsupported) {
		failure.Kind = wire.Permanent
	}
	failure.Message = err.Error()
	if path, ok := errors.AsType[*os.PathError](err); ok && errors.Is(err, syscall.ENOSPC) && t.Host.holds(path.Path) {
		failure.Message = fmt.Sprintf("the scratch disk of task tracker %s is full (see tasktracker.dir): %v", t.Host.Tracker, err)
	}
	return nil, &failure
}

func (h *Host) holds(path string) bool {
	return strings.HasPrefix(path, h.Dir) || strings.HasPrefix(path, string(h.Outputs))
}

func (t *Context) call() (result []byte, err error) {
	body := bodies[t.Kind]
	if body == nil {
		return nil, Permanent(fmt.Errorf("this program has no task of kind %q", t.Kind))
	}
	defer func() {
		if value := recover(); value != nil {
			err = t.Locate(Panicked(value))
		}
	}()
	if err := t.setFlags(); err != nil {
		return nil, err
	}
	return body(t)
}

func (t *Context) setFlags() error {
	if t.Flags == "" {
		return nil
	}
	captured, err := os.ReadFile(t.Blob(t.Flags))
	if err != nil {
		return err
	}
	if err := flags.Apply(captured); err != nil {
		return Permanent(err)
	}
	return nil
}

// Locate adds to a user's error the input that the attempt was at.
func (t *Context) Locate(err error) error {
	if t.Where != nil {
		if where := t.Where(); where != "" {
			return fmt.Errorf("%s: %w", where, err)
		}
	}
	return err
}

// Panicked turns what recover returned into an error, with the stack that led
// to it, less the engines' frames around the user's code. Call it from the
// deferred function.
func Panicked(value any) error {
	var text strings.Builder
	fmt.Fprintf(&text, "panic: %v", value)
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	var panicking, inUsersCode bool
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "task.(*Context).call") {
			break
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
		ours := engineFunction.MatchString(frame.Function)
		if panicking && !strings.HasPrefix(frame.Function, "runtime.") && (!ours || !inUsersCode) {
			fmt.Fprintf(&text, "\n\t%s\n\t\t%s:%d", frame.Function, frame.File, frame.Line)
			inUsersCode = !ours
		}
	}
	return errors.New(text.String())
}

var engineFunction = regexp.MustCompile(`^example\.com/tandem/(internal/[\w/]+|mapreduce|cachedengine)\.`)
