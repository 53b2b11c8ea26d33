package hadoop

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"example.com/tandem/internal/base/wire"
)

// Tasks print lines of three fields: an address, which picks the reducer; a kind and a
// serial number, by which Hadoop sorts; and bytes in base64.
const (
	dataLine    = "tandem-data" // a piece of a region of map output
	outcomeLine = "tandem-outcome"
)

type line struct{ whole, kind, payload string }

// parseLine rejects what else a task has printed, as a package may while it initialises.
func parseLine(text string) (line, bool) {
	fields := strings.Split(strings.TrimSuffix(text, "\n"), "\t")
	if len(fields) != 3 {
		return line{}, false
	}
	kind, _, _ := strings.Cut(fields[1], " ")
	return line{text, kind, fields[2]}, kind == dataLine || kind == outcomeLine
}

func (l line) outcome() (outcome wire.Outcome, err error) {
	err = json.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(l.payload))).Decode(&outcome)
	return outcome, err
}

// address returns a field that KeyFieldBasedPartitioner sends to a partition. Its hash
// reads a field as a number in base 31, so four such digits reach any of 923,521.
func address(partition, partitions int) string {
	const zeros = '0' * (31*31*31 + 31*31 + 31 + 1) // the hash of "0000"
	n := (partition + partitions - zeros%partitions) % partitions
	digits := []byte("0000")
	for i := 3; i >= 0; i, n = i-1, n/31 {
		digits[i] += byte(n % 31)
	}
	return string(digits)
}

// A lineWriter prints each Write as a line, numbered so that Hadoop keeps them in order.
type lineWriter struct {
	to            io.Writer
	address, kind string
	task, serial  int
	line          []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	w.line = fmt.Appendf(w.line[:0], "%s\t%s %08x %08x\t", w.address, w.kind, w.task, w.serial)
	w.line = append(base64.StdEncoding.AppendEncode(w.line, data), '\n')
	w.serial++
	_, err := w.to.Write(w.line)
	return len(data), err
}

func writeOutcome(to io.Writer, address string, outcome wire.Outcome) error {
	return json.NewEncoder(&lineWriter{to: to, address: address, kind: outcomeLine, task: outcome.Attempt.Task}).Encode(outcome)
}

// A dataReader reads the bytes of a reducer's data lines, and passes maps' outcomes on.
type dataReader struct {
	from     *bufio.Reader
	outcomes io.Writer
	data     []byte
}

func (r *dataReader) Read(p []byte) (int, error) {
	for len(r.data) == 0 {
		text, err := r.from.ReadString('\n')
		if l, ok := parseLine(text); ok && l.kind == outcomeLine {
			_, err = io.WriteString(r.outcomes, l.whole)
		} else if ok {
			r.data, err = base64.StdEncoding.DecodeString(l.payload)
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, r.data)
	r.data = r.data[n:]
	return n, nil
}
