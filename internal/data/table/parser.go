package table

import (
	"errors"
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A RowError is a row that can't be read.
type RowError struct {
	Start, End int // in the text
	Err        error
	// Fatal says that the row can't be skipped, since it isn't known where the next
	// starts or whether others are like it.
	Fatal bool
}

// A Parser turns one file's text into rows of the type that its Table was made for.
type Parser struct {
	scanner
	// Lines counts the lines that have been consumed.
	Lines int64
	// Totals counts the rows that were left out because they aggregate others.
	Totals int64

	feed   func(Aggregate, *TotalsCheck)
	checks [meanOfRows + 1]*TotalsCheck

	rows  reflect.Value // a slice that each Batch reuses
	batch Batch

	end   int // of the text's last row that isn't empty
	cells []string

	// Rows that are slices are cut from spare, which has room for that many elements.
	spare unsafe.Pointer
	room  int
}

// NewParser returns a parser for a file of the given layout. It calls feed if a row
// may be totals, to have a TotalsCheck fed with the file.
func NewParser(layout *Layout, feed func(Aggregate, *TotalsCheck)) *Parser {
	return &Parser{scanner: scanner{Layout: layout}, feed: feed}
}

// Reset gives the parser whole lines to read, the last with its line break.
func (p *Parser) Reset(text string) {
	p.text, p.at, p.limit, p.bounds = text, 0, 0, nil
	p.end = len(strings.TrimRight(text, "\r\n\t \x1a"+string(p.separator)))
	if p.end > 2*overread && (!p.table.KeepsText() || utf8.ValidString(text)) {
		p.limit = strings.LastIndexAny(text[:p.end-overread], "\r\n") + 1
	}
}

// Done reports whether the text is used up.
func (p *Parser) Done() bool { return p.at == len(p.text) }

// Parse reads rows, and fills starts with their places in the text, until starts is full,
// the text is used up or a row is bad. The next call goes on after that row.
func (p *Parser) Parse(starts []int32) (_ Batch, bad *RowError) {
	if p.rows.IsValid() && p.rows.Len() > len(starts) {
		p.rows.Clear()
	} else {
		// The extra row keeps a pointer past the last one inside the allocation.
		p.rows = reflect.MakeSlice(reflect.SliceOf(p.table.row), len(starts)+1, len(starts)+1)
	}
	p.batch = Batch{first: p.rows.UnsafePointer(), size: p.table.row.Size()}
	for bad == nil {
		p.scanRows(starts[p.batch.Len:])
		n := p.batch.Len
		if n == len(starts) || p.Done() {
			break
		}
		starts[n] = int32(p.at)
		var kept bool
		kept, bad = p.parseRow(p.batch.at(n))
		if kept {
			p.batch.Len++
		} else {
			p.clearRows(n, n+1)
		}
	}
	return p.batch, bad
}

func (p *Parser) clearRows(from, to int) {
	for i := from; i < to; i++ {
		p.rows.Index(i).SetZero()
	}
}

// scanRows adds to the batch what the fast parser can read, and leaves the other rows zero.
func (p *Parser) scanRows(starts []int32) {
	if len(starts) == 0 || p.at >= p.limit || p.anyLength() {
		return
	}
	first := p.batch.Len
	var n, touched int
	if p.table.slice == nil {
		n, touched = p.scan(p.batch.at(first), p.batch.size, starts)
	} else {
		width := len(p.picked)
		p.reserve(width)
		n, touched = p.scan(p.spare, uintptr(width)*p.elementSize, starts[:min(len(starts), p.room/width)])
		for i := range touched {
			p.cut(p.batch.at(first+i), width)
		}
	}
	p.clearRows(first+n, first+touched)
	p.batch.Len += n
	p.Lines += int64(n)
}

// reserve makes room for a row of n elements.
func (p *Parser) reserve(n int) {
	if p.room < n {
		p.room = max(n, min(64<<10/int(p.elementSize), len(p.text)))
		// The extra element keeps spare inside the allocation when it is used up.
		p.spare = reflect.MakeSlice(p.table.slice, p.room+1, p.room+1).UnsafePointer()
	}
}

// cut makes row a slice of the next n spare elements.
func (p *Parser) cut(row unsafe.Pointer, n int) {
	// A slice's header is the same whatever its element.
	*(*[]byte)(row) = unsafe.Slice((*byte)(p.spare), n)
	p.spare, p.room = unsafe.Add(p.spare, uintptr(n)*p.elementSize), p.room-n
}

// parseRow reads one row of any form. It doesn't keep a comment, an empty row, a
// repeat of the header or a row of totals.
func (p *Parser) parseRow(row unsafe.Pointer) (kept bool, bad *RowError) {
	start := p.at
	text, bad := p.splitRow()
	if bad != nil {
		return false, bad
	}
	// A row of nothing but separators is no row, and one of "" or \N is a row of missing values.
	empty := filled(p.cells) == 0
	if empty && (len(p.cells) == 0 || p.anyLength() || !strings.ContainsAny(text, `"\`)) {
		return false, nil
	}
	if p.headerIsRow && p.repeatsHeader(p.cells) {
		return false, nil
	}
	if p.watchesTotals {
		if skip, err := p.skipsAsTotals(text); err != nil {
			return false, &RowError{start, p.at, err, true}
		} else if skip {
			p.Totals++
			return false, nil
		}
	}
	err := p.setRow(row)
	if err == nil || empty || p.repeatsHeader(p.cells) || text[0] == endOfFile && len(text) <= 3 {
		return err == nil, nil
	}
	return false, &RowError{start, p.at, err, false}
}

// splitRow cuts the next row into p.cells, and returns its text.
func (p *Parser) splitRow() (text string, _ *RowError) {
	start := p.at
	var err error
	p.cells, p.at, err = p.split(p.cells[:0], p.text, start)
	if errors.Is(err, ErrOpenQuote) {
		return "", &RowError{start, p.at, err, true}
	}
	text = p.text[start:p.at]
	if len(p.cells) == 0 || strings.IndexByte(text, '"') < 0 {
		p.Lines++
		return text, nil
	}
	lines := CountLines(text)
	p.Lines += int64(lines)
	switch {
	case lines > 1 && len(text) > MaxQuoted:
		err = ErrLongQuote
	case lines > 1 && err == nil && p.joinsRows(text):
		err = errJoinsRows
	case lines == 1 && (err != nil || !p.isWhole(p.cells)):
		if cells, ok := p.splitEscaped(text); ok {
			p.cells, err = cells, nil
		}
	}
	if err != nil {
		return "", &RowError{start, p.at, err, lines > 1}
	}
	return text, nil
}

// endOfFile is the last character of files from some Windows programs.
const endOfFile = 0x1a

// CountLines returns how many line breaks text holds.
func CountLines(text string) int {
	n := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		n += returns - strings.Count(text, "\r\n")
	}
	return n
}

func (p *Parser) setRow(row unsafe.Pointer) error {
	if p.anyLength() {
		return p.setRagged(row)
	}
	if !p.isWhole(p.cells) {
		return p.widthError(len(p.cells))
	}
	to := row
	if p.table.slice != nil {
		p.reserve(len(p.picked))
		to = p.spare
		p.cut(row, len(p.picked))
	}
	for i, cell := range p.cells[:min(len(p.cells), len(p.columns))] {
		if err := p.set(&p.columns[i], cell, to); err != nil {
			return p.cellError(i, cell, err)
		}
	}
	return nil
}

func (p *Parser) setRagged(row unsafe.Pointer) error {
	cells := p.cells[:filled(p.cells)]
	p.reserve(max(1, len(cells)))
	to := p.spare
	p.cut(row, len(cells))
	for i, cell := range cells {
		if err := p.set(&p.columns[0], cell, unsafe.Add(to, uintptr(i)*p.elementSize)); err != nil {
			return p.cellError(i, cell, err)
		}
	}
	return nil
}
