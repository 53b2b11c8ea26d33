package table

import (
	"math"
	"strings"
	"unsafe"
)

// A loop names the function that converts the usual cells of a column.
type loop uint8

const (
	noLoop loop = iota // every cell goes to setCell
	skipLoop
	stringLoop
	intLoop
	wholeLoop // for floats, until one of them isn't a short whole number
	floatLoop
)

// columnCells are one column's cells in a block.
type columnCells struct {
	text   unsafe.Pointer
	bounds unsafe.Pointer // the place before the first row's cell, and then that after it
	step   int            // bytes from one row's bounds to the next's
	end    byte           // the delimiter that must follow each cell
}

func (c columnCells) at(row int) (p unsafe.Pointer, length int) {
	bounds := (*[2]int32)(unsafe.Add(c.bounds, row*c.step))
	return unsafe.Add(c.text, bounds[0]+1), int(bounds[1] - bounds[0] - 1)
}

// scanColumn stores a column's cells in n rows, and returns the first row where it can't.
func (l *Layout) scanColumn(c *column, cells columnCells, rows unsafe.Pointer, stride uintptr, n int) int {
	for row := 0; row < n; row++ {
		p, length := cells.at(row)
		if byteAt(p, 0) != '"' { // No loop takes a cell in quotes.
			row = c.runLoop(cells, row, n, rows, stride, l.plainDecimal)
			if row == n {
				break
			}
			p, length = cells.at(row)
		}
		if byteAt(p, length) != cells.end || !l.setCell(c, unsafe.String((*byte)(p), length), unsafe.Add(rows, uintptr(row)*stride)) {
			return row
		}
	}
	return n
}

// runLoop stores the cells from a row on, and returns the first that the column's loop can't take.
func (c *column) runLoop(cells columnCells, from, n int, rows unsafe.Pointer, stride uintptr, decimal int) (row int) {
	switch c.loop {
	case noLoop:
		return from
	case skipLoop:
		return cells.skip(from, n)
	case stringLoop:
		row = cells.strings(from, n, unsafe.Add(rows, c.offset), stride)
	case intLoop:
		row = cells.ints(from, n, unsafe.Add(rows, c.offset), stride, c.size, c.largest)
	case wholeLoop:
		wholes := cells.wholes(from, n, unsafe.Add(rows, c.offset), stride)
		row = wholes
		if wholes < n {
			row = cells.floats(wholes, wholes+1, unsafe.Add(rows, c.offset), stride, decimal)
		}
		if row > wholes {
			c.loop = floatLoop
			row = cells.floats(row, n, unsafe.Add(rows, c.offset), stride, decimal)
		}
	case floatLoop:
		row = cells.floats(from, n, unsafe.Add(rows, c.offset), stride, decimal)
	}
	if valid := c.valid; valid != 0 {
		for i := from; i < row; i++ {
			*(*bool)(unsafe.Add(rows, uintptr(i)*stride+valid)) = true
		}
	}
	return row
}

// setCell stores any cell whose text is all between two delimiters. It reports false if the
// cell is wrong, or its row needs the general parser.
func (l *Layout) setCell(c *column, cell string, row unsafe.Pointer) bool {
	if cell == "" && l.separator == ' ' {
		return false // A run of spaces is one separator.
	}
	for cell != "" && cell[0] == ' ' {
		cell = cell[1:]
	}
	if cell != "" && cell[0] == '"' && l.quoting != quotesNone {
		end := 1
		for end < len(cell) && cell[end] != '"' && cell[end] != '\\' {
			end++
		}
		if end == len(cell) || cell[end] != '"' || end+1 < len(cell) && strings.TrimLeft(cell[end+1:], " ") != "" {
			return false
		}
		cell = unguard(cell[1:end])
	} else {
		cell = bare(cell)
	}
	if (c.leads || c.hasTotals) && c.mayLabelTotals(cell) {
		return false
	}
	return l.set(c, cell, row) == nil
}

// Each loop takes the cells from a row up to row n, and returns the first that it can't.
// They aren't inlined, so that all they need stays in registers.

//go:noinline
func (c columnCells) skip(row, n int) int {
	for ; row < n; row++ {
		p, length := c.at(row)
		if byteAt(p, 0) <= '"' || byteAt(p, length) != c.end {
			break
		}
	}
	return row
}

// strings leaves any cell that could need unquoting or trimming, or be null.
//
//go:noinline
func (c columnCells) strings(row, n int, to unsafe.Pointer, stride uintptr) int {
	for ; row < n; row++ {
		p, length := c.at(row)
		if length == 0 || int8(byteAt(p, 0)) <= '"' || byteAt(p, 0) == null[0] || int8(byteAt(p, length-1)) <= ' ' || byteAt(p, length) != c.end {
			break
		}
		*(*string)(unsafe.Add(to, uintptr(row)*stride)) = unsafe.String((*byte)(p), length)
	}
	return row
}

// ints takes up to 16 digits.
//
//go:noinline
func (c columnCells) ints(row, n int, to unsafe.Pointer, stride uintptr, size uint8, largest uint64) int {
	for ; row < n; row++ {
		p, length := c.at(row)
		digits := alignDigits(p, length)
		value := digitsValue(digits)
		if uint(length-1) > 7 {
			high := alignDigits(p, length-8)
			if uint(length-9) > 7 || !allDigits(high) {
				break
			}
			digits = alignDigits(unsafe.Add(p, length-8), 8)
			value = digitsValue(high)*1e8 + digitsValue(digits)
		}
		if !allDigits(digits) || value > largest || byteAt(p, length) != c.end {
			break
		}
		storeInt(unsafe.Add(to, uintptr(row)*stride), size, value)
	}
	return row
}

// wholes takes up to 8 digits, and stores them as floats.
//
//go:noinline
func (c columnCells) wholes(row, n int, to unsafe.Pointer, stride uintptr) int {
	if vectorised && n-row >= 4 {
		row += wholesByFour(unsafe.Add(to, uintptr(row)*stride), stride, c.text, unsafe.Add(c.bounds, row*c.step), c.step, n-row, c.end)
	}
	for ; row < n; row++ {
		p, length := c.at(row)
		digits := alignDigits(p, length)
		if uint(length-1) > 7 || !allDigits(digits) || byteAt(p, length) != c.end {
			break
		}
		*(*float64)(unsafe.Add(to, uintptr(row)*stride)) = float64(int64(digitsValue(digits)))
	}
	return row
}

// floats takes a minus sign and up to 19 digits, at most 14 of them before the decimal separator.
//
//go:noinline
func (c columnCells) floats(row, n int, to unsafe.Pointer, stride uintptr, decimal int) int {
	for ; row < n; row++ {
		p, length := c.at(row)
		var negative int
		if byteAt(p, 0) == '-' {
			negative = 1
		}
		mantissa, digits := leadingDigits(wordAt(unsafe.Add(p, negative)))
		if digits == 7 {
			low, more := leadingDigits(wordAt(unsafe.Add(p, negative+7)))
			mantissa, digits = mantissa*tens[more&7]+low, 7+more
		}
		end := negative + digits
		places := max(length-end-1, 0)
		if digits == 0 || digits+places > 19 || end < length && int(byteAt(p, end)) != decimal || byteAt(p, length) != c.end {
			break
		}
		for at := end + 1; at < length; at += 8 {
			count := min(length-at, 8)
			fraction := alignDigits(unsafe.Add(p, at), count)
			if !allDigits(fraction) {
				return row
			}
			mantissa = mantissa*tens[count&15] + digitsValue(fraction)
		}
		var value float64
		if mantissa < 1<<53 {
			value = float64(int64(mantissa)) / floatTens[places&31] // Both are exact, so this rounds correctly.
		} else {
			value = divide(mantissa, uint64(floatTens[places&31]))
		}
		*(*uint64)(unsafe.Add(to, uintptr(row)*stride)) = math.Float64bits(value) | uint64(negative)<<63
	}
	return row
}
