package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// csvHeader has the columns with which every version's CSV starts.
const csvHeader = "workload,input,arm,part,round,seconds,min_seconds,max_seconds," +
	"read_seconds,parse_seconds,compute_seconds,spill_seconds,shuffle_seconds,write_seconds,schedule_seconds," +
	"tasks,records_parsed,input_bytes_read,local_bytes_read,local_bytes_written,shuffle_bytes,output_bytes_written," +
	"emulated_disk_bandwidth,device_bytes_read"

// WriteCSV writes a row for each round of each arm, and for its work before and
// after them. What wasn't measured is an empty cell.
func (r *Report) WriteCSV(w io.Writer) error {
	rows := [][]string{strings.Split(csvHeader, ",")}
	isScript := r.isScript()
	if isScript {
		rows[0] = append(rows[0], "label")
	}
	rows[0] = append(rows[0], "slots", "tracker_changes", "settled")
	input := shorten(strings.Join(r.Input.Paths, " "), 200)
	for _, arm := range r.Arms {
		for part, round := range arm.everyRound() {
			row := []string{textCell(r.Workload), textCell(input), textCell(arm.Name), part, strconv.Itoa(round.Round)}
			spread := round.Spread.around(round.Seconds)
			row = append(row, secondsCell(round.Seconds), secondsCell(spread.Min), secondsCell(spread.Max))
			for _, seconds := range round.Phases.list() {
				if round.Phases.Total() == 0 {
					row = append(row, "")
				} else {
					row = append(row, secondsCell(seconds))
				}
			}
			for _, n := range []int64{int64(round.Tasks), round.RecordsParsed, round.InputBytesRead, round.LocalBytesRead,
				round.LocalBytesWritten, round.ShuffleBytes, round.OutputBytesWritten, r.Settings.EmulatedDiskBandwidth} {
				row = append(row, strconv.FormatInt(n, 10))
			}
			device := ""
			if round.DeviceBytesRead != nil {
				device = strconv.FormatInt(*round.DeviceBytesRead, 10)
			}
			if row = append(row, device); isScript {
				row = append(row, textCell(round.Label))
			}
			row = append(row, strconv.Itoa(cmp.Or(round.Slots, arm.Slots)), r.changesCell(arm.Name, round.Round), arm.settledCell(round.Round))
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// changesCell lists the changes among the trackers in or next to a round, in any run of its arm.
func (r *Report) changesCell(arm string, round int) string {
	var changes []string
	for _, c := range r.TrackerChanges {
		if c.Arm == arm && c.Round == round {
			changes = append(changes, fmt.Sprintf("%s %s %s this round in run %d", c.Tracker, changeVerbs[c.Kind], c.When, c.Run))
		}
	}
	return textCell(strings.Join(changes, ", "))
}

// settledCell is empty but for the last round, after which the answer was judged.
func (a *Arm) settledCell(round int) string {
	if a.Convergence == nil || round != len(a.Rounds) {
		return ""
	}
	return strconv.FormatBool(a.Convergence.Settled)
}

func secondsCell(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 6, 64) }

// textCell keeps a spreadsheet from taking text for a formula. One that splits
// cells at semicolons would start a cell after each of those too.
func textCell(s string) string {
	parts := strings.Split(prose.Visible(s), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// IsRendering reports whether a file that starts with these bytes was written by
// WriteCSV or WriteHTML. Its first 512 bytes are enough to tell.
func IsRendering(start []byte) bool {
	return bytes.HasPrefix(start, []byte(csvHeader)) || bytes.Contains(start, []byte(`<meta name="generator" content="tandem">`))
}
