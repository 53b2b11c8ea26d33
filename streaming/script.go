package streaming

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/guard"
)

// bufferSize is Hadoop's, which decides how much input a script may leave unread.
const bufferSize = 128 << 10

var errStoppedReading = errors.New("stopped reading before the end of its input")

// A script is a running command. Goroutines move its bytes, but only the attempt's
// own makes and takes records, since the reader, the shuffle and the meter aren't safe for concurrent use.
type script struct {
	command
	*guard.Script
	t    *task.Context
	emit emitter

	pending, spare []byte      // input: one is filled while the other is written
	toStdin        chan []byte // unbuffered, so a send also says that the last one is done
	broken         atomic.Bool // a full buffer couldn't be written

	fromStdout chan string // whole lines; nil once they have ended
	lines      []string
	printed    int
	outErr     error

	stderr      *reporter
	timeout     time.Duration
	exitMatters bool
	hung        string // what the script was doing when it timed out
	exit        guard.Exit

	exited   atomic.Bool // The script's own process has ended.
	finished atomic.Bool // Its output has ended too.
	killed   atomic.Bool
}

// pipe runs a command on what feed writes, and emits the records that it prints.
func (a *attempt) pipe(c command, emit emitter, feed func(*script) error) error {
	name := fmt.Sprintf("the %s%s (%s)", c.Role, a.where, strings.Join(c.Words, " "))
	path, err := a.find(c.Words[0])
	if err != nil {
		return fmt.Errorf("%s can't start: %w", name, err)
	}
	running, err := guard.Start(guard.Command{Path: path, Args: c.Words[1:], Env: a.env, Dir: a.dir})
	if err != nil {
		return fmt.Errorf("%s can't start: %w", name, err)
	}
	defer running.Close()
	stderr := &reporter{t: a.t.Context, prefix: a.ReporterPrefix, counters: map[string]int64{}}
	s := &script{
		command: c, Script: running, t: a.t.Context, emit: emit, stderr: stderr, timeout: a.t.Timeout, exitMatters: a.ExitMatters,
		toStdin: make(chan []byte), fromStdout: make(chan string, 2),
	}

	fed := s.run(feed)
	if errors.Is(fed, errStoppedReading) && c.Role == "mapper" && a.MayStopAfter != unset && s.printed >= a.MayStopAfter {
		fed = nil
	}
	switch {
	case a.t.Err() != nil:
		return context.Cause(a.t)
	case fed != nil && !errors.Is(fed, errStoppedReading):
		return fed
	case s.hung != "":
		return fmt.Errorf("%s %s%s%s", name, s.hung, explainShell(path), stderr.logTail())
	case !s.exit.Started:
		return fmt.Errorf("%s can't start: %s%s", name, s.exit.Failure, explainInterpreter(path))
	case s.outErr != nil:
		return task.Permanent(fmt.Errorf("%s %w", name, s.outErr))
	case s.failed():
		return fmt.Errorf("%s %s%s%s", name, s.exit.Failure, explainShell(path), stderr.logTail())
	case fed != nil:
		return fmt.Errorf("%s %w%s", name, fed, stderr.logTail())
	}
	for counter, n := range stderr.counters {
		a.t.Count(counter, n)
	}
	return nil
}

// run returns feed's error, once the script and all of its children have ended.
func (s *script) run(feed func(*script) error) error {
	var helpers sync.WaitGroup
	stdout, outputEnded, logEnded, ended := s.fromStdout, make(chan struct{}), make(chan struct{}), make(chan struct{})
	helpers.Go(s.writeStdin)
	helpers.Go(func() { defer close(outputEnded); s.readStdout(stdout) })
	helpers.Go(func() { defer close(logEnded); s.stderr.read(drainingReader{s.Stderr}) })
	helpers.Go(func() { defer close(ended); s.awaitEnd(outputEnded, logEnded) })
	defer context.AfterFunc(s.t, s.kill)()

	err := feed(s)
	if err == nil {
		s.send()
	} else if !errors.Is(err, errStoppedReading) {
		s.kill()
	}
	close(s.toStdin)
	s.await(nil, ended)
	helpers.Wait()
	if err == nil && s.broken.Load() {
		return errStoppedReading
	}
	return err
}

func (s *script) writeRecord(key, value string) error {
	if s.KeyOnlyIn {
		return s.writeLine(key)
	}
	s.pending = append(append(s.pending, key...), s.InSeparator...)
	return s.writeLine(value)
}

func (s *script) writeLine(line string) error {
	s.pending = append(append(s.pending, line...), '\n')
	if len(s.pending) < bufferSize {
		return nil
	}
	s.send()
	if s.broken.Load() {
		return errStoppedReading
	}
	return context.Cause(s.t)
}

func (s *script) send() {
	s.await(s.toStdin, nil)
	s.pending, s.spare = s.spare[:0], s.pending
}

// await takes the script's output until it has handed over the pending input or, with
// no stdin, until the script and its output have ended. It enforces the job's timeout
// before the job tracker does, so that the error can show the end of the script's log.
func (s *script) await(stdin chan<- []byte, ended <-chan struct{}) {
	ticks := time.NewTicker(wire.HeartbeatEvery / 2)
	defer ticks.Stop()
	for lastProgress := time.Now(); stdin != nil || ended != nil || s.fromStdout != nil; {
		select {
		case stdin <- s.pending:
			return
		case <-ended:
			ended = nil
		case chunk, open := <-s.fromStdout:
			s.take(chunk, open)
			lastProgress = time.Now()
		case <-ticks.C:
			if s.stderr.active.Swap(false) {
				lastProgress = time.Now()
			}
			if s.timeout == 0 || time.Since(lastProgress) <= s.timeout || s.finished.Load() {
				s.t.Meter.Tick()
			} else if s.hung == "" {
				s.timeOut()
			}
		}
	}
}

func (s *script) timeOut() {
	s.hung = fmt.Sprintf("timed out after %v without progress", s.timeout)
	if s.exited.Load() {
		s.hung = fmt.Sprintf("has ended, but a process that it started has held its output open for %v without progress: "+
			"redirect the output of one that shouldn't be waited for, as in 'helper >log &'", s.timeout)
	}
	s.kill()
}

func (s *script) writeStdin() {
	for text := range s.toStdin {
		if !s.broken.Load() {
			_, err := s.Stdin.Write(text)
			s.broken.Store(err != nil && len(text) >= bufferSize) // as in Hadoop, the last of the input may go unread
		}
	}
	_ = s.Stdin.Close()
}
