package source

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
)

// All of a table is read to find its types, unless it has more text than so many samples of this size.
var (
	sampleSize  int64 = 8 << 20
	sampleCount       = 64
)

// findings are what some of a table's rows show.
type findings struct {
	// Rows that may be totals or a repeat of the header are kept apart, since they may not be rows at all.
	plain, doubtful []evidence
	rows, bytes     int64
	sampled         bool
}

// findTypes gives each column its type.
func (f *foundCSV) findTypes(in *inspection, layout table.Summary) (*findings, error) {
	all := make([]int, len(f.Columns))
	for i := range all {
		all[i] = i
	}
	input, found := f.cells(all, in.table.Paths), newFindings(len(all))
	splits, err := f.splitsToRead(in, input, found)
	if err != nil {
		return nil, err
	}
	parts := make([]*findings, len(splits))
	for i := range parts {
		parts[i] = newFindings(len(all))
	}
	err = survey(in, input, splits, func(split int, _ filesys.Span) func([][]string, func(int, error) error) error {
		return func(rows [][]string, _ func(int, error) error) error {
			if parts[split].add(rows, layout.Header); found.sampled && parts[split].bytes > sampleSize {
				return errEnough
			}
			return nil
		}
	})
	found.merge(parts, textSize(in.files))
	alike := sync.OnceValue(func() bool { return f.allSeparatedBy(in, layout.Separator) })
	f.chooseTypes(found.plain, layout.Separator, alike)
	without := slices.Clone(f.Columns)
	f.chooseTypes(found.doubtful, layout.Separator, alike)
	if with := f.Columns; err == nil && !slices.Equal(with, without) {
		if f.Columns = without; !found.sampled && !f.reads(in, all) {
			f.Columns = with
		}
	}
	if err == nil {
		f.noteAmbiguous(in)
	}
	return found, err
}

const (
	ambiguousNumbers = "its point or comma may be decimal or may group digits; --decimal says which"
	ambiguousDates   = "its dates may start with the day or the month; --date-order says which"
)

// noteAmbiguous tells the user of numbers and dates that stay text, since they would sort as text unnoticed.
func (f *foundCSV) noteAmbiguous(in *inspection) {
	for _, c := range f.Columns {
		if c.ambiguity != "" {
			progress.Note(in.ctx, fmt.Sprintf("%s: the column %q stays a string, since %s", describe(in.table), c.Name, c.ambiguity))
		}
	}
}

func (f *foundCSV) splitsToRead(in *inspection, input records.Input[[]string], found *findings) ([]records.Split, error) {
	if found.sampled = textSize(in.files) > sampleSize*int64(sampleCount); !found.sampled {
		return allSplits(in, input)
	}
	splits, err := records.Plan(in.fs, own(in, input), filesys.SplitOptions{Size: max(sampleSize, totalSize(in.files)>>16)})
	return spread(splits, sampleCount), err
}

// reads reports whether all of the table can be read with its present types.
func (f *foundCSV) reads(in *inspection, all []int) bool {
	return records.Scan(in.ctx, in.fs, own(in, f.batches(all, in.table.Paths)), func([]columns.Batch) error { return nil }) == nil
}

// allSeparatedBy reports whether every file that has rows is known to have one separator.
func (f *foundCSV) allSeparatedBy(in *inspection, separator string) bool {
	return !slices.ContainsFunc(in.files[1:], func(file filesys.File) bool {
		one := *in
		one.files = []filesys.File{file}
		layout, err := f.firstLayout(&one)
		return err != nil || len(layout.Columns) > 0 && layout.Separator != separator
	})
}

func newFindings(width int) *findings {
	return &findings{plain: make([]evidence, width), doubtful: make([]evidence, width)}
}

func (f *findings) add(rows [][]string, header []string) {
	f.rows += int64(len(rows))
	for _, cells := range rows {
		to := f.plain
		if first := cmp.Or(cells...); table.IsAggregateLabel(first) || slices.Equal(cells, header) {
			to = f.doubtful
		}
		for i, cell := range cells {
			to[i].add(cell)
			f.bytes += int64(len(cell)) + 1
		}
	}
}

// merge takes in what each split showed. Afterwards doubtful has the evidence of all the rows.
func (f *findings) merge(parts []*findings, size int64) {
	for _, part := range parts {
		f.rows, f.bytes = f.rows+part.rows, f.bytes+part.bytes
		for i := range f.plain {
			f.plain[i].facts |= part.plain[i].facts
			f.doubtful[i].facts |= part.plain[i].facts | part.doubtful[i].facts
		}
	}
	if f.sampled {
		f.rows = int64(float64(f.rows) * float64(size) / float64(max(f.bytes, 1)))
	}
}

// width leaves out the last columns if only a separator at the end of each row makes them.
func (f *findings) width(names []string) int {
	n := len(names)
	for n > 1 && !f.sampled && names[n-1] == "" && !f.doubtful[n-1].has(someText) {
		n--
	}
	return n
}

// chooseTypes settles what one column leaves ambiguous by the others. What is still ambiguous stays text.
// Unless the files are alike, one's decimal commas say nothing of another's points.
func (f *foundCSV) chooseTypes(found []evidence, separator string, alike func() bool) {
	var points, days int // less the columns that need the opposite
	// Elsewhere than between semicolons, one stray 1,5 must not make thousands of every 1.250.
	pointsMayGroup := separator == "semicolon"
	for i := range found {
		e := &found[i]
		if !e.has(notAddress) {
			e.facts |= notNumbers
		}
		pointsMayGroup = pointsMayGroup || e.has(pointAndMore) && !e.has(notComma)
		points += e.vote(notPoint, notComma)
		days += e.vote(notDayFirst, notMonthFirst)
	}
	points = cmp.Or(map[string]int{"point": 1, "comma": -1}[f.Options.Decimal], points)
	days = cmp.Or(map[string]int{"day": 1, "month": -1}[f.dateOrder], days)
	for i, e := range found {
		lean := points
		if lean == 0 && (!e.has(someComma) && (separator == "comma" || separator == "space") || !e.has(somePoint|someComma)) {
			lean = 1 // Between commas or spaces a point is taken to be decimal.
		}
		c := &f.Columns[i]
		c.choose(e, lean, days)
		if c.Decimal == ',' && e.has(somePoint) && f.Options.Decimal == "" && (!pointsMayGroup || !alike()) {
			*c = foundColumn{Name: c.Name, InHeader: c.InHeader, Kind: columns.String, ambiguity: ambiguousNumbers}
		}
	}
}

// choose gives the column its type. points and days are positive if the table has decimal points
// and the day first, negative if the opposite, and 0 if that isn't known.
func (c *foundColumn) choose(e evidence, points, days int) {
	*c = foundColumn{Name: c.Name, InHeader: c.InHeader, Kind: columns.String}
	if points == 0 {
		points = e.vote(notPoint, notComma)
	}
	days = cmp.Or(e.vote(notDayFirst, notMonthFirst), days)
	switch {
	case !e.has(someValue):
	case !e.has(notBoolean):
		c.Kind = columns.Bool
	case points > 0 && !e.has(notPoint):
		c.chooseNumber(e, '.', fractionByPoint)
	case points < 0 && !e.has(notComma):
		c.chooseNumber(e, ',', fractionByComma)
	case points == 0 && !e.has(notNumbers):
		c.ambiguity = ambiguousNumbers
	case e.has(notDayFirst) && e.has(notMonthFirst):
	case days == 0 && e.has(ordersDiffer):
		c.ambiguity = ambiguousDates
	case e.has(someClock):
		c.Kind, c.MonthFirst = columns.Timestamp, days < 0
	default:
		c.Kind, c.MonthFirst = columns.Date, days < 0
	}
}

func (c *foundColumn) chooseNumber(e evidence, decimal byte, fraction fact) {
	if !e.has(fraction) {
		c.Kind, c.Decimal = columns.Int64, decimal
	} else if !e.has(someLongWhole) {
		c.Kind, c.Decimal = columns.Float64, decimal
	}
}
