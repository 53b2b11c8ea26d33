package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unsafe"
)

// A step is what scan does with a cell.
type step uint8

const (
	stepGeneral step = iota
	stepSkip
	stepString
	stepInt
	stepWhole // a float, until one has more than a few digits
	stepFloat
)

// overread is how far scan may look past the end of a row.
const overread = 8

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

var (
	tens      = [8]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
	floatTens = [32]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}
)

func byteAt(p unsafe.Pointer, i int) byte { return *(*byte)(unsafe.Add(p, i)) }

func wordAt(p unsafe.Pointer) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(p)[:]) }

// leadingDigits returns the value and count of up to seven digits that start a
// word. It has no branch, since the lengths of numbers can't be predicted.
func leadingDigits(word uint64) (uint64, int) {
	word ^= '0' * ones
	end := bits.TrailingZeros64((word+0x76*ones|word)&highs | 1<<63)
	return digitsValue(word << 8 << uint(end^63)), end >> 3
}

// digitsValue joins eight digits, the first in the lowest byte: in twos, fours, and whole.
func digitsValue(word uint64) uint64 {
	return (word * 2561 >> 8 & 0x00ff00ff00ff00ff) * 6553601 >> 16 & 0x0000ffff0000ffff * 42949672960001 >> 32
}

// cellLength returns the distance to the next separator, or control character up to CR.
func cellLength(p unsafe.Pointer, separators uint64) int {
	for n := 0; ; n += 8 {
		word := wordAt(unsafe.Add(p, n))
		// A borrow can mark only bytes after the first that is rightly marked.
		if found := (((word ^ separators) - ones) | (word - ('\r'+1)*ones)) &^ word & highs; found != 0 {
			return n + bits.TrailingZeros64(found)>>3
		}
	}
}

// A scanner is a place in some text.
type scanner struct {
	*Layout
	text string
	at   int // the start of a row
	// limit is the start of a line, at least overread bytes before the text's end.
	limit int

	block *block
	// After a block that failed, rest rows are scanned singly, of which resting are left.
	rest, resting int
}

// scan fills zeroed rows, each stride bytes long, with one line each, and notes
// where each line starts. It stops at the limit, or at a row that needs a closer look.
func (s *scanner) scan(rows unsafe.Pointer, stride uintptr, starts []int32) int {
	base, first := unsafe.Pointer(unsafe.StringData(s.text)), &s.columns[0]
	for n := range starts {
		if s.at >= s.limit || s.oddStart.at(unsafe.Add(base, s.at)) && s.isOdd(s.at) {
			return n
		}
		p, row := unsafe.Add(base, s.at), unsafe.Add(rows, uintptr(n)*stride)
		for c := first; ; c = c.next {
			if p, c = scanCells(p, c, row); c == nil {
				break
			}
			at := s.scanCell(c, s.text, int(uintptr(p)-uintptr(base)), row)
			if at < 0 {
				return n
			}
			if p = unsafe.Add(base, at); c.next == nil {
				break
			}
		}
		starts[n], s.at = int32(s.at), int(uintptr(p)-uintptr(base))
		if byteAt(p, -1) == '\r' && byteAt(p, 0) == '\n' {
			s.at++
		}
	}
	return len(starts)
}

// scanCells stores the plain cells of a row from column c on. It returns the first
// other cell and its column, or the place after the row and nil. It is apart from
// scan so that all it needs stays in registers.
func scanCells(p unsafe.Pointer, c *column, row unsafe.Pointer) (unsafe.Pointer, *column) {
	for ; c != nil; c = c.next {
		var n int
		switch c.step {
		case stepString:
			// Any cell that could need unquoting or trimming, or be null, is left out.
			n = cellLength(p, c.separators)
			if n == 0 || int8(byteAt(p, 0)) <= '"' || byteAt(p, 0) == null[0] || int8(byteAt(p, n-1)) <= ' ' {
				return p, c
			}
			*(*string)(unsafe.Add(row, c.offset)) = unsafe.String((*byte)(p), n)
		case stepWhole:
			var value uint64
			if value, n = leadingDigits(wordAt(p)); byteAt(p, n) != c.end && byteAt(p, n) >= ',' && byteAt(p, n) <= '9' {
				c.step = stepFloat
			}
			if n == 0 {
				return p, c
			}
			*(*float64)(unsafe.Add(row, c.offset)) = float64(int64(value))
		case stepInt:
			var value uint64
			if value, n = leadingDigits(wordAt(p)); n == 7 {
				low, more := leadingDigits(wordAt(unsafe.Add(p, n)))
				value, n = value*tens[more&7]+low, n+more
			}
			if n == 0 || value > c.largest {
				return p, c
			}
			storeInt(unsafe.Add(row, c.offset), c.size, value)
		case stepFloat:
			var negative int
			if byteAt(p, 0) == '-' {
				negative = 1
			}
			mantissa, digits := leadingDigits(wordAt(unsafe.Add(p, negative)))
			if digits == 7 {
				low, more := leadingDigits(wordAt(unsafe.Add(p, negative+7)))
				mantissa, digits = mantissa*tens[more&7]+low, 7+more
			}
			n = negative + digits
			value := float64(int64(mantissa))
			if int(byteAt(p, n)) == c.mark {
				places := 0
				for more := 7; more == 7; places += more {
					var low uint64
					low, more = leadingDigits(wordAt(unsafe.Add(p, n+1+places)))
					mantissa = mantissa*tens[more&7] + low
				}
				if n += 1 + places; digits+places > 19 {
					return p, c
				}
				if mantissa < 1<<53 {
					// Both are exact, so the quotient is correctly rounded.
					value = float64(int64(mantissa)) / floatTens[places&31]
				} else {
					value = divide(mantissa, uint64(floatTens[places&31]))
				}
			}
			if digits == 0 {
				return p, c
			}
			*(*uint64)(unsafe.Add(row, c.offset)) = math.Float64bits(value) | uint64(negative)<<63
		case stepSkip:
			if n = cellLength(p, c.separators); byteAt(p, 0) <= '"' {
				return p, c
			}
		default:
			return p, c
		}
		if end := byteAt(p, n); end != c.end && (end != '\r' || c.end != '\n') {
			return p, c
		}
		if c.valid != 0 {
			*(*bool)(unsafe.Add(row, c.valid)) = true
		}
		p = unsafe.Add(p, n+1)
	}
	return p, nil
}

// divide returns the correctly rounded quotient of numbers too large to be floats.
// The whole quotient has at least 63 bits, and its lowest records whether there was
// a remainder, so converting it rounds as the exact value would.
func divide(a, b uint64) float64 {
	up, down := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	quotient, remainder := bits.Div64(a<<up>>1, a<<up<<63, b<<down)
	return float64(quotient|min(remainder, 1)) * math.Float64frombits(uint64(1023-63+down-up)<<52)
}

// scanCell stores any cell that lies within one line, and returns the index after
// its separator. It returns -1 if the row needs a closer look.
func (l *Layout) scanCell(c *column, text string, at int, row unsafe.Pointer) int {
	at = l.skipBlanks(text, at)
	start, cell := at, ""
	if text[at] == '"' && l.quoting != quotesNone {
		for at++; text[at] != '"'; at++ {
			if isBreak(text[at]) {
				return -1
			}
		}
		if l.quoting == quotesEscaped && strings.Contains(text[start:at], `\`) {
			return -1
		}
		cell = unguard(text[start+1 : at])
		at++
	} else {
		for !l.endsCell(text[at]) {
			at++
		}
		if at == start && l.separator == ' ' {
			return -1
		}
		cell = bare(text[start:at])
	}
	if (c.leads || c.hasTotals) && c.mayLabelTotals(cell) {
		return -1
	}
	if end := text[at]; end != c.end && (end != '\r' || c.end != '\n') || l.set(c, cell, row) != nil {
		return -1
	}
	return at + 1
}
