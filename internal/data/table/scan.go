package table

import (
	"math/bits"
	"strings"
	"unsafe"
)

// The fast parser reads plain rows, a block of text at a time. It first finds where all the
// cells end, and then converts each column in a loop of its own (columnscan.go), so that no
// cell waits for the one before it. A plain row is one line with a cell for each column,
// and no quote within a cell. The parser stops at any other row, and at any
// cell that it can't convert, and leaves that row to the general parser.

const (
	vectorSize = 64 // bytes that findDelimitersByVector takes at once

	// A block and its rows should stay in the nearest cache, but a wide table needs more
	// text for its columns' loops to be worth starting.
	smallestBlock  = 4 << 10
	blockPerColumn = 256

	// overread is how far the fast parser may look past the end of a row.
	overread = 8
)

// A scanner is the fast parser's place in some text.
type scanner struct {
	*Layout
	text string
	at   int // the start of a row
	// limit is the start of a line, at least overread bytes before the text's end.
	limit int

	// bounds has the place before some row, and then that of each delimiter in the rest of
	// the block. A delimiter is the separator, or a control character up to CR.
	bounds []int32
	buffer []int32 // holds bounds

	// window limits the rows that are converted together. It shrinks when a cell is refused,
	// since the work on the rows below that cell is lost.
	window int
}

// scan fills zeroed rows, each stride bytes long, and notes where each starts in the text.
// It returns how many it has filled, and how many it may have written in.
func (s *scanner) scan(rows unsafe.Pointer, stride uintptr, starts []int32) (n, touched int) {
	for n < len(starts) && s.findRow() {
		filled, tried := s.scanBlock(unsafe.Add(rows, uintptr(n)*stride), stride, starts[n:])
		if filled == 0 || filled < tried {
			return n + filled, n + tried
		}
		n += filled
	}
	return n, n
}

// findRow makes s.bounds start at s.at, and reports whether it has enough for a row.
func (s *scanner) findRow() bool {
	for len(s.bounds) > 0 && int(s.bounds[0]) < s.at-1 {
		s.bounds = s.bounds[1:] // The general parser has read this cell.
	}
	const beforeRowAndCR = 2
	if len(s.bounds) < len(s.columns)+beforeRowAndCR && s.at < s.limit {
		s.findBlock()
	}
	return len(s.bounds) > len(s.columns)
}

// findBlock finds the delimiters of the block that starts at s.at.
func (s *scanner) findBlock() {
	size := min(s.limit-s.at, max(smallestBlock, blockPerColumn*len(s.columns)))
	if len(s.buffer) < size+vectorSize {
		s.buffer = make([]int32, size+vectorSize)
	}
	text, from, found := unsafe.Pointer(unsafe.StringData(s.text)), s.at, 1
	s.buffer[0] = int32(s.at - 1)
	if vectorised && size >= vectorSize {
		from += size / vectorSize * vectorSize
		found += findDelimitersByVector(&s.buffer[1], text, s.at, from, s.separator)
	}
	s.bounds = appendDelimiters(s.buffer[:found], text, from, s.at+size, s.separator)
	if s.quoting != quotesNone && strings.Contains(s.text[s.at:s.at+size], `"`) {
		s.dropQuotedSeparators()
	}
}

// dropQuotedSeparators takes out of s.bounds the separators between a quote that starts a
// cell and one that ends a cell. Line breaks stay, so a stray quote affects only its own
// line, and setCell refuses whatever isn't one quoted cell.
func (s *scanner) dropQuotedSeparators() {
	text, kept := s.text, s.bounds[:1]
	for _, end := range s.bounds[1:] {
		start := kept[len(kept)-1] + 1
		open := text[start] == '"' && (end == start+1 || text[end-1] != '"')
		if !open || text[end] != s.separator {
			kept = append(kept, end)
		}
	}
	s.bounds = kept
}

// appendDelimiters appends the places of the delimiters from one byte of text up to another.
func appendDelimiters(places []int32, text unsafe.Pointer, from, to int, separator byte) []int32 {
	const lows = ^uint64(highs)
	separators := uint64(separator) * ones
	for at := from; at < to; at += 8 {
		word := wordAt(unsafe.Add(text, at))
		// Each sum sets the high bit of the bytes that are not of its kind.
		notSeparator, notControl := (word^separators)&lows+lows, word&lows+(0x7f-'\r')*ones
		for found := ^(notSeparator&notControl | word) & highs; found != 0; found &= found - 1 {
			place := at + bits.TrailingZeros64(found)>>3
			if place < to {
				places = append(places, int32(place))
			}
		}
	}
	return places
}

// scanBlock converts the plain rows at the start of s.bounds. It returns how many it has
// filled, and how many it tried.
func (s *scanner) scanBlock(rows unsafe.Pointer, stride uintptr, starts []int32) (n, tried int) {
	width := len(s.columns) // of a row, in delimiters
	lineEnd := byte('\n')   // the first byte of a line break
	if end := s.bounds[width]; s.text[end] == '\r' {
		lineEnd = '\r'
		if s.text[end+1] == '\n' {
			width++
		}
	}
	tried = s.plainRows(starts[:min(len(starts), (len(s.bounds)-1)/width, s.window+1)], width, lineEnd)
	if tried == 0 {
		return 0, 0
	}
	n = tried
	for i := range s.columns {
		cells := columnCells{unsafe.Pointer(unsafe.StringData(s.text)), unsafe.Pointer(&s.bounds[i]), 4 * width, s.gap}
		if i == len(s.columns)-1 {
			cells.end = lineEnd
		}
		n = s.scanColumn(&s.columns[i], cells, rows, stride, n)
	}
	if n < tried {
		s.window = 2 * n
	} else {
		s.window = max(s.window, 2*n)
	}
	s.bounds = s.bounds[n*width:]
	s.at = int(s.bounds[0]) + 1
	if n > 0 && s.text[s.at-1] == '\r' && s.text[s.at] == '\n' {
		s.at++ // The last of some lines that end in CR has ended in CRLF.
	}
	return n, tried
}

// plainRows notes where rows start. It stops at one whose last delimiter isn't a line
// break, or that may be empty, a comment or totals, and returns how many came before that.
func (s *scanner) plainRows(starts []int32, width int, lineEnd byte) int {
	text, bounds, special := unsafe.Pointer(unsafe.StringData(s.text)), s.bounds, &s.specialStarts
	crlf := width > len(s.columns)
	if crlf {
		lineEnd = '\n'
	}
	start, last := bounds[0]+1, width
	for n := range starts {
		end := bounds[last]
		if byteAt(text, int(end)) != lineEnd || crlf && bounds[last-1] != end-1 {
			return n
		}
		if special.at(unsafe.Add(text, start)) && s.isSpecial(int(start)) {
			return n
		}
		starts[n], start, last = start, end+1, last+width
	}
	return len(starts)
}
