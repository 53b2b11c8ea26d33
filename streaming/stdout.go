package streaming

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"example.com/tandem/internal/filesys"
)

// take emits the records of a chunk that the script has printed.
func (s *script) take(chunk string, open bool) {
	if !open {
		s.fromStdout = nil
		return
	}
	s.t.Meter.Tick()
	s.lines = filesys.AppendLines(s.lines[:0], chunk)
	s.printed += len(s.lines)
	for _, line := range s.lines {
		s.emit(s.cut(line))
	}
}

func (s *script) readStdout(chunks chan<- string) {
	defer close(chunks)
	scanner := bufio.NewScanner(drainingReader{s.Stdout})
	scanner.Buffer(make([]byte, bufferSize), filesys.MaxLine)
	scanned := 0 // bytes that are known to end no line
	scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		known := bytes.TrimSuffix(data, []byte("\r")) // an LF may follow
		end := scanned + bytes.LastIndexAny(known[scanned:], "\r\n") + 1
		if atEnd {
			end = len(data)
		} else if end == scanned {
			scanned, end = len(known), 0
		}
		if end == 0 {
			return 0, nil, nil
		}
		scanned = 0
		return end, data[:end], nil
	})
	for scanner.Scan() {
		chunks <- scanner.Text()
	}
	s.outErr = scanner.Err()
	if s.outErr != nil {
		if errors.Is(s.outErr, bufio.ErrTooLong) {
			s.outErr = fmt.Errorf("printed a line of more than %d MiB", filesys.MaxLine>>20)
		}
		s.kill()
	}
}
