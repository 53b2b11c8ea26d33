package tasktracker

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/tandem/internal/base/secret"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/executor"
)

// A runningExecutor is an application's process here. Tracker.mu guards it.
type runningExecutor struct {
	*executor.Process
	dir           string
	output        *output
	attemptEnded  chan struct{} // has the output echoed at once, and so before the driver prints the job's result
	memory        int64
	ready         bool
	stopped       string // why the tracker ended it, if it did
	crashReported bool   // in an attempt's failure, and so not to be echoed
	attempts      map[wire.AttemptID]*attempt
	zombies       map[wire.AttemptID]*attempt
	stored        map[wire.Partition]wire.Storage
}

func (e *runningExecutor) stop(why string) {
	e.stopped = cmp.Or(e.stopped, why)
	e.Kill()
}

func (t *Tracker) startExecutor(a *app, binary string) error {
	e := &runningExecutor{
		dir:      filepath.Join(t.appDir(a.ID), "executor"),
		attempts: map[wire.AttemptID]*attempt{},
		zombies:  map[wire.AttemptID]*attempt{},
		stored:   map[wire.Partition]wire.Storage{},

		attemptEnded: make(chan struct{}, 1),
	}
	var err error
	if e.output, err = newOutput(t.appDir(a.ID)); err != nil {
		return err
	}
	a.executor = e
	e.memory = t.memoryShares()[a]
	e.Process, err = executor.Start(binary, executor.Setup{
		App:       a.App,
		Tracker:   t.self.Name,
		Slots:     t.self.Slots,
		Dir:       e.dir,
		Outputs:   t.outputs(a.ID),
		BlobDir:   t.blobs.Dir(a.ID),
		HDFS:      t.options.Config.HDFS.Options(),
		Token:     t.secret.Token(wire.AppRole(a.ID)),
		Authority: t.options.Credentials.Authority,
	}, e.memory, e.output.file)
	if err != nil {
		a.executor = nil
		return errors.Join(fmt.Errorf("start an executor: %w", err), e.output.file.Close())
	}
	t.shareMemory()
	t.metrics.executorStarts.Inc()
	exited := make(chan struct{})
	a.busy.Go(func() { t.watchOutput(e, exited) })
	a.busy.Go(func() {
		defer close(exited)
		state := e.Run(func(event executor.Event) { t.handleEvent(e, event) })
		t.exited(a, state)
	})
	return nil
}

func (t *Tracker) handleEvent(e *runningExecutor, event executor.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e.ready = true
	if s := event.Storage; s != nil {
		e.stored[s.Partition] = *s
		if s.Memory == 0 && s.Disk == 0 {
			delete(e.stored, s.Partition)
		}
		t.report(wire.Report{Storage: []wire.Storage{*s}})
	}
	for _, progress := range event.Progress {
		if at := e.attempts[progress.Attempt]; at != nil && at.timer == nil {
			at.lastProgress = time.Now()
		}
	}
	if event.Progress != nil {
		t.report(wire.Report{Progress: event.Progress})
	}
	if event.Finished != nil {
		if at := e.attempts[event.Finished.Attempt]; at != nil {
			t.finish(at, *event.Finished)
		} else if zombie := e.zombies[event.Finished.Attempt]; zombie != nil {
			t.reap(zombie)
		}
	}
}

func (t *Tracker) exited(a *app, state *os.ProcessState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := a.executor
	a.executor = nil

	var dropped []wire.Storage
	for partition := range e.stored {
		dropped = append(dropped, wire.Storage{App: a.ID, Partition: partition, Lost: true})
	}
	t.report(wire.Report{Storage: dropped})

	kind, message := wire.Killed, "its executor was stopped: "+e.stopped
	if e.stopped == "" {
		kind, message = wire.Retryable, secret.ConcealMessage(t.explainExit(e, state))
		t.options.Log.Warn("an executor ended by itself", "app", a.ID, "how", state)
		t.metrics.executorCrashes.Inc()
		t.report(wire.Report{Crash: &wire.Crash{App: a.ID, How: state.String()}})
		e.crashReported = len(e.attempts) > 0
	}
	for _, at := range e.attempts {
		t.fail(at, kind, message)
	}
	for _, zombie := range e.zombies {
		t.reap(zombie)
	}
	t.discard(e.dir)
	t.shareMemory()
}

func (t *Tracker) explainExit(e *runningExecutor, state *os.ProcessState) string {
	message := fmt.Sprintf("the executor on task tracker %s ended (%v)", t.self.Name, state)
	if !e.ready {
		message += " before it was ready; an executor is this program started again, without its arguments," +
			" so main must call tandem.Main or tandem.Init before it does anything else"
	}
	if report := e.output.crashReport(); report != "" {
		message += ":\n" + report
	}
	return message
}
