package lab

import (
	"fmt"
	"slices"
	"strings"
)

// An inputRow is a line of the input, as the splits cut it.
type inputRow struct {
	Number int // from 1
	Bytes  byteRange
	Pieces []piece
	Call   *mapCall // that was given it
}

// A piece is as much of a row as lies in one split.
type piece struct {
	Split int
	Text  string
}

func (f *oneJobFindings) rows() (rows []inputRow) {
	var offset int64
	for i, text := range f.Input {
		row := inputRow{Number: i + 1, Bytes: byteRange{offset, int64(len(text)) + 1}}
		for n, split := range f.Splits {
			if from, to := max(split.Offset-offset, 0), min(split.Offset+split.Length-offset, int64(len(text))); from < to {
				row.Pieces = append(row.Pieces, piece{n, text[from:to]})
			}
		}
		spaced := strings.ReplaceAll(text, ",", " ")
		if call := slices.IndexFunc(f.Maps, func(c mapCall) bool { return strings.HasPrefix(spaced, c.Row+" ") }); call >= 0 {
			row.Call = &f.Maps[call]
		}
		rows, offset = append(rows, row), offset+row.Bytes.Length
	}
	return rows
}

// A cutFile is the picture of the input and its splits.
type cutFile struct {
	Columns string
	Rows    []inputRow
	Splits  []byteRange
}

// A journey is the picture of the whole job in the making. Each of its methods adds a
// column, and returns the lines to which the next column is linked.
type journey struct {
	*oneJobFindings
	flow
}

// A held is a key at one task.
type held struct {
	task int
	key  string
}

func (f *oneJobFindings) journey() *flow {
	j := &journey{f, flow{Title: "The rows on their way", Note: "A key keeps its shape all the way. A spill file has a region for each reducer."}}
	j.partFiles(j.reduceCalls(j.spillFiles(j.mapCalls(j.splits()))))
	return &j.flow
}

// keyNumber chooses a key's shape, and adds the key to the legend.
func (j *journey) keyNumber(key string) int {
	if !slices.Contains(j.Keys, key) {
		j.Keys = append(j.Keys, key)
	}
	return slices.Index(j.Keys, key)
}

func (j *journey) keyClass(key string) string {
	return fmt.Sprintf("pair key%d has%[1]d", j.keyNumber(key))
}

func (j *journey) rowClass(row inputRow) string {
	class := "row"
	if row.Call != nil {
		for _, pair := range row.Call.Emitted {
			class += fmt.Sprint(" has", j.keyNumber(pair.Key))
		}
	}
	return class
}

func (j *journey) splits() (byRow map[int][]*line) {
	byRow = map[int][]*line{}
	c := j.column("Splits")
	for i, split := range j.Splits {
		c.box("split %d", i).line("note", "bytes "+split.String())
	}
	for _, row := range j.rows() {
		for i, p := range row.Pieces {
			text := fmt.Sprint("row ", row.Number)
			if i > 0 {
				text = "✂ rest of " + text
			} else if len(row.Pieces) > 1 {
				text += " starts ✂"
			}
			byRow[row.Number] = append(byRow[row.Number], c.Boxes[p.Split].line(j.rowClass(row), text))
		}
	}
	return byRow
}

func (j *journey) mapCalls(pieces map[int][]*line) (emitted map[held][]*line) {
	emitted = map[held][]*line{}
	c := j.column("Map calls").numberedBoxes("map %d", len(j.Splits))
	for _, row := range j.rows() {
		if row.Call == nil {
			continue
		}
		task := c.Boxes[row.Call.Task]
		task.line(j.rowClass(row), row.Call.Row, pieces[row.Number]...)
		for _, pair := range row.Call.Emitted {
			at := held{row.Call.Task, pair.Key}
			emitted[at] = append(emitted[at], task.line(j.keyClass(pair.Key), fmt.Sprint(pair.Key, " ", pair.Tonnes)))
		}
	}
	return emitted
}

func (j *journey) spillFiles(emitted map[held][]*line) (forReducer map[held][]*line) {
	forReducer = map[held][]*line{}
	c := j.column("Spill files").numberedBoxes("map %d's file", len(j.Splits))
	for _, r := range j.Regions {
		file := c.Boxes[r.Map]
		file.line("region", fmt.Sprint("for reducer ", r.Reducer))
		if len(r.Pairs) == 0 {
			file.line("note", "nothing")
		}
		for i, pair := range r.Pairs {
			// The key's last pair takes all that remain, as a combiner may have added several together.
			source := held{r.Map, pair.Key}
			from := emitted[source]
			if i+1 < len(r.Pairs) && r.Pairs[i+1].Key == pair.Key && len(from) > 1 {
				from, emitted[source] = from[:1], from[1:]
			}
			at := held{r.Reducer, pair.Key}
			forReducer[at] = append(forReducer[at], file.line(j.keyClass(pair.Key), fmt.Sprint(pair.Key, " ", pair.Tonnes), from...))
		}
	}
	return forReducer
}

func (j *journey) reduceCalls(spilled map[held][]*line) (byKey map[string][]*line) {
	byKey = map[string][]*line{}
	c := j.column("Reduce calls").numberedBoxes("reducer %d", threeRowsReducers)
	c.Via = "Shuffle"
	for _, call := range j.Reduces {
		l := c.Boxes[call.Task].line(j.keyClass(call.Key), call.Key+" "+call.values(), spilled[held{call.Task, call.Key}]...)
		byKey[call.Key] = append(byKey[call.Key], l)
	}
	return byKey
}

func (j *journey) partFiles(reduced map[string][]*line) {
	c := j.column("Part files")
	for _, file := range j.Output {
		if !strings.HasPrefix(file.Name, "part-") {
			continue
		}
		b := c.box("%s", file.Name)
		for _, text := range file.Lines {
			key, _, _ := strings.Cut(strings.TrimPrefix(text, "("), ",")
			b.line(j.keyClass(key), text, reduced[key]...)
		}
	}
}
