package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const decimalOption = "--decimal (TableOptions.Decimal)"

var (
	errNotNumber = errors.New("isn't a number")
	errNotWhole  = errors.New("isn't a whole number")
	errAmbiguous = errors.New("is ambiguous: its point or comma may be the decimal separator or may group thousands; name the decimal separator with " + decimalOption)
)

func isDigit(b byte) bool { return b-'0' <= 9 }

// groupSeparator returns whichever of point and comma isn't the decimal separator.
func groupSeparator(decimal byte) byte { return '.' + ',' - decimal }

// plainNumber appends cell as strconv spells it, if it is a number when written
// with the given decimal separator. Digits may be grouped in threes or as in India.
func plainNumber(dst []byte, cell string, decimal byte) ([]byte, bool) {
	if rest, ok := strings.CutPrefix(cell, "−"); ok {
		dst, cell = append(dst, '-'), rest
	} else if cell != "" && cell[0] == '-' {
		dst, cell = append(dst, '-'), cell[1:]
	} else {
		cell = strings.TrimPrefix(cell, "+")
	}
	whole := digitRun(cell)
	zeroFirst := strings.HasPrefix(cell, "0")
	dst, cell = append(dst, cell[:whole]...), cell[whole:]
	if r, size := utf8.DecodeRuneInString(cell); r == rune(groupSeparator(decimal)) || groupsDigits(r) {
		if whole == 0 || whole > 3 || zeroFirst {
			return dst, false
		}
		last := 0
		for grouper := cell[:size]; strings.HasPrefix(cell, grouper); cell = cell[size+last:] {
			n := digitRun(cell[size:])
			if n != 3 && (n != 2 || last == 3 || whole == 3) {
				return dst, false
			}
			dst, last = append(dst, cell[size:size+n]...), n
		}
		if last != 3 {
			return dst, false
		}
	}
	fraction := 0
	if cell != "" && cell[0] == decimal {
		fraction = digitRun(cell[1:])
		dst, cell = append(append(dst, '.'), cell[1:1+fraction]...), cell[1+fraction:]
	}
	return append(dst, cell...), whole+fraction > 0 && (cell == "" || isExponent(cell))
}

func groupsDigits(r rune) bool {
	return r == ' ' || r == '\'' || r == '’' || r == '\u00a0' || r == '\u202f' || r == '\u2009'
}

func digitRun(s string) (n int) {
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func isExponent(s string) bool {
	if len(s) < 2 || s[0]|0x20 != 'e' {
		return false
	}
	s = s[1:]
	if s[0] == '+' || s[0] == '-' {
		s = s[1:]
	}
	return s != "" && digitRun(s) == len(s)
}

// validDecimals reports with which decimal separators cell is a number.
func validDecimals(cell string) (point, comma bool) {
	var buffer [64]byte
	_, point = plainNumber(buffer[:0], cell, '.')
	_, comma = plainNumber(buffer[:0], cell, ',')
	return point, comma
}

func isNumber(cell string) bool {
	point, comma := validDecimals(strings.TrimSpace(cell))
	return point || comma
}

// decimalFor returns the decimal separator with which to read cell.
func (l *Layout) decimalFor(cell string) (byte, error) {
	if l.decimal != 0 {
		return l.decimal, nil
	} else if strings.IndexByte(cell, ',') < 0 && (l.plainDecimal == '.' || strings.IndexByte(cell, '.') < 0) {
		return '.', nil
	}
	switch point, comma := validDecimals(cell); {
	case !comma:
		return '.', nil
	case !point:
		return ',', nil
	}
	return 0, errAmbiguous
}

// smallWhole reads a cell of nothing but digits, few enough for a float to be exact.
func smallWhole(cell string) (value int64, ok bool) {
	for i := range len(cell) {
		if !isDigit(cell[i]) || i == 15 {
			return 0, false
		}
		value = 10*value + int64(cell[i]-'0')
	}
	return value, cell != ""
}

// wholeDigits rewrites 2019.0 and 1e+05, as tools that hold every number as a float
// write them. It leaves 1.23457E+11, which is how a spreadsheet rounds a long id.
func wholeDigits(plain []byte) []byte {
	if point := bytes.IndexByte(plain, '.'); point > 0 && len(bytes.Trim(plain[point+1:], "0")) == 0 {
		return plain[:point]
	}
	if bytes.ContainsAny(plain, "eE") {
		if v, err := strconv.ParseFloat(string(plain), 64); err == nil && v == math.Trunc(v) && math.Abs(v) < 1e11 {
			return strconv.AppendInt(plain[:0], int64(v), 10)
		}
	}
	return plain
}

// setSmallWhole stores the commonest kind of number, and reports whether cell is one.
func (c *column) setSmallWhole(cell string, row unsafe.Pointer) bool {
	switch value, ok := smallWhole(cell); {
	case ok && c.kind == kindFloat && c.size == 8:
		*(*float64)(unsafe.Add(row, c.offset)) = float64(value)
	case ok && c.kind != kindFloat && uint64(value) <= c.largest:
		storeInt(unsafe.Add(row, c.offset), c.size, uint64(value))
	default:
		return false
	}
	if c.valid != 0 {
		*(*bool)(unsafe.Add(row, c.valid)) = true
	}
	return true
}

func (l *Layout) setNumber(c *column, cell string, to unsafe.Pointer) error {
	decimal, err := l.decimalFor(cell)
	if err != nil {
		return err
	}
	var buffer [64]byte
	plain, ok := plainNumber(buffer[:0], cell, decimal)
	if !ok {
		if isNumber(cell) {
			return fmt.Errorf("isn't a number where the decimal separator is %q; name the decimal separator with %s", decimal, decimalOption)
		}
		return errNotNumber
	}
	if c.kind != kindFloat {
		plain = wholeDigits(plain)
	}
	text, bits := unsafe.String(unsafe.SliceData(plain), len(plain)), 8*int(c.size)
	switch c.kind {
	case kindInt:
		var v int64
		v, err = strconv.ParseInt(text, 10, bits)
		storeInt(to, c.size, uint64(v))
	case kindUint:
		var v uint64
		v, err = strconv.ParseUint(text, 10, bits)
		storeInt(to, c.size, v)
	default:
		var v float64
		v, err = strconv.ParseFloat(text, bits)
		if bits == 32 {
			*(*float32)(to) = float32(v)
		} else {
			*(*float64)(to) = v
		}
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, strconv.ErrRange) || c.kind == kindUint && plain[0] == '-':
		return fmt.Errorf("is out of range for %v", c.typ.Kind())
	}
	return errNotWhole
}
