package streaming

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/tandem/internal/data/task"
)

const (
	longestLine = 64 << 10 // of standard error; a longer one is taken as several
	logLimit    = 1 << 20  // the bytes that one script may add to the log
	tailSize    = 2 << 10  // the bytes of the log that an error shows
	longestName = 200      // of a counter, as in any task
	maxCounters = 1001     // one more than a task may have, so that it is refused
)

// A reporter reads a script's standard error: its counters, its status and its log.
type reporter struct {
	t        *task.Context
	prefix   string
	counters map[string]int64
	active   atomic.Bool // a line has come since the last check for a timeout
	logged   int
	tail     []byte
}

func (r *reporter) read(from io.Reader) {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, longestLine)
	afterCR := false
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		// A CR ends a line at once, since a progress bar may print no LF for hours.
		if n := bytes.IndexAny(data[start:], "\r\n"); n >= 0 {
			afterCR = data[start+n] == '\r'
			return start + n + 1, data[start : start+n], nil
		}
		if len(data) == longestLine || atEnd && len(data) > start {
			afterCR = false
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	})
	for lines.Scan() {
		r.active.Store(true)
		if line := lines.Text(); !r.applyReport(line) {
			r.log(line)
		}
	}
}

// applyReport updates a counter or the status, and reports whether line was such an update.
func (r *reporter) applyReport(line string) bool {
	report, found := strings.CutPrefix(line, r.prefix)
	if !found {
		return false
	}
	if status, found := strings.CutPrefix(report, "status:"); found {
		r.t.SetStatus(strings.TrimSpace(status[:min(len(status), 512)]))
		return true
	}
	counter, found := strings.CutPrefix(report, "counter:")
	fields := strings.Split(strings.TrimRight(strings.TrimSpace(counter), ","), ",")
	if !found || len(fields) != 3 {
		return false
	}
	n, err := strconv.ParseInt(fields[2], 10, 64)
	name := fields[0] + "." + fields[1]
	name = strings.ToValidUTF8(name[:min(len(name), longestName)], "") // Hadoop too cuts one short
	if _, known := r.counters[name]; err == nil && (known || len(r.counters) < maxCounters) {
		r.counters[name] += n
	}
	return err == nil
}

func (r *reporter) log(line string) {
	r.tail = append(append(r.tail, line...), '\n')
	if len(r.tail) > 8*tailSize {
		r.tail = append(r.tail[:0], r.tail[len(r.tail)-2*tailSize:]...)
	}
	if r.logged > logLimit {
		return
	}
	r.t.Logf("%s", line)
	r.logged += len(line) + 1
	if r.logged > logLimit {
		r.t.Logf("the script has logged %d MiB: the rest of its standard error is left out", logLimit>>20)
	}
}

// logTail returns the end of the log, to follow an error.
func (r *reporter) logTail() string {
	tail := bytes.TrimSpace(r.tail)
	if len(tail) == 0 {
		return ""
	}
	if len(tail) > tailSize {
		tail = tail[len(tail)-tailSize:]
		tail = tail[bytes.IndexByte(tail, '\n')+1:]
	}
	return "; its standard error ends:\n" + string(tail)
}
