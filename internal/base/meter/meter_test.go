package meter

import (
	"bytes"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

type slowReader struct{ delay time.Duration }

func (r slowReader) Read(p []byte) (int, error) {
	time.Sleep(r.delay)
	return len(p), nil
}

func TestNestedPhasesDoNotOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := Start()
		time.Sleep(time.Second)
		m.Enter(Parse)
		time.Sleep(2 * time.Second)
		_, _ = m.Reader(slowReader{4 * time.Second}, Read, InputBytes).Read(make([]byte, 10))
		time.Sleep(8 * time.Second)
		got := m.Stop()
		want := Phases{Compute: time.Second, Parse: 10 * time.Second, Read: 4 * time.Second}
		if got.Phases != want || got.Elapsed != 15*time.Second || got.Counters[InputBytes] != 10 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestThrottleTopsUpTheRealTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := Start()
		m.Throttle(1000)
		_, _ = m.Reader(slowReader{time.Second}, Read, InputBytes).Read(make([]byte, 3000))
		_, _ = io.Copy(m.Writer(io.Discard, Spill, LocalBytesWritten), bytes.NewReader(make([]byte, 5000)))
		m.Add(RecordsParsed, 1e6)
		if got, want := m.Stop().Phases, (Phases{Read: 3 * time.Second, Spill: 5 * time.Second}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestMovedIsTrueOnceForEachTick(t *testing.T) {
	m := Start()
	m.Tick()
	if first, second := m.Moved(), m.Moved(); !first || second {
		t.Errorf("Moved gave %v and then %v", first, second)
	}
}
