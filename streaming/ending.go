package streaming

import (
	"errors"
	"io"
	"os"
	"time"
)

// grace is how long a script's children have to finish logging once its output has ended,
// and how long a stream may be silent once they have been killed.
const grace = time.Second

// awaitEnd waits as a shell's pipeline does: for the script, and for whoever holds its
// output. Then it kills what is left. A script that has failed has no output to wait for.
func (s *script) awaitEnd(outputEnded, logEnded <-chan struct{}) {
	s.exit = s.Wait()
	s.exited.Store(true)
	if !s.failed() {
		<-outputEnded
	}
	s.finished.Store(true)
	select {
	case <-logEnded:
	case <-time.After(grace):
	}
	s.kill()
}

func (s *script) failed() bool { return s.exit.Failure != "" && s.exitMatters }

// kill ends the script and its children. The deadlines free whoever waits for a stream
// that is held by a process beyond the kill's reach.
func (s *script) kill() {
	s.Kill()
	if !s.killed.Swap(true) {
		now := time.Now()
		_ = errors.Join(s.Stdin.SetDeadline(now), s.Stdout.SetDeadline(now), s.Stderr.SetDeadline(now))
	}
}

// A drainingReader ends when it is closed, or is silent for grace after the kill.
type drainingReader struct {
	stream *os.File
}

func (d drainingReader) Read(p []byte) (int, error) {
	n, err := d.stream.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = d.stream.SetDeadline(time.Now().Add(grace))
		n, err = d.stream.Read(p)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, io.EOF
	}
	return n, err
}
