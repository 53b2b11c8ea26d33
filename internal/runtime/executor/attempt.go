package executor

import (
	"fmt"
	"os"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/secret"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

// maxFailureText keeps a user's runaway error message out of the raft log.
const maxFailureText = 16 << 10

func (s *server) run(t *task.Context) {
	outcome := wire.Outcome{
		Output: wire.Output{Attempt: t.Attempt},
		// This stands if the body leaves by runtime.Goexit, as testing's Fatal does.
		Failure: &wire.Failure{Kind: wire.Retryable, Message: "the task ended its own goroutine"},
	}
	defer func() { s.finish(t, outcome) }()
	defer t.Meter.CountDeviceReads()()
	t.Meter.Throttle(s.slotBandwidth)

	outcome.Result, outcome.Failure = t.Run()
	outcome.Checksum, outcome.Files = t.Checksum, t.Files
	if size := len(outcome.Result); size > wire.MaxInlineResult {
		outcome.Failure = storeResult(t, outcome.Result)
		outcome.Result, outcome.StoredResult = nil, int64(size)
	}
}

func storeResult(t *task.Context, result []byte) *wire.Failure {
	if len(result) > wire.MaxResults {
		return &wire.Failure{Kind: wire.Permanent, Message: wire.ErrResultsTooLarge.Error()}
	}
	t.Meter.Enter(meter.Spill)
	err := os.MkdirAll(t.Host.Outputs.Stage(t.Attempt.Stage), 0o700)
	if err == nil {
		err = os.WriteFile(t.Host.Outputs.Result(t.Attempt), result, 0o600)
	}
	if err != nil {
		return &wire.Failure{Kind: wire.Retryable, Message: fmt.Sprint("store the task's result: ", err)}
	}
	t.Meter.Add(meter.LocalBytesWritten, int64(len(result)))
	return nil
}

func (s *server) finish(t *task.Context, outcome wire.Outcome) {
	outcome.Meter = t.Meter.Stop()
	if f := outcome.Failure; f != nil {
		if len(f.Message) > maxFailureText {
			f.Message = f.Message[:maxFailureText] + "…"
		}
		f.Message = secret.ConcealMessage(f.Message)       // It goes to the raft log and the pages.
		_ = os.Remove(t.Host.Outputs.MapOutput(t.Attempt)) // The attempt may not have written any.
	}
	s.mu.Lock()
	delete(s.running, t.Attempt)
	s.idleFS = append(s.idleFS, t.FS)
	s.mu.Unlock()
	s.link.Send(Event{Finished: &outcome})
}
