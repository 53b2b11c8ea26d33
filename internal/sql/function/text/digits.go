package text

import (
	"math"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
)

// A number is a decimal with no sign, of any scale.
type number struct {
	digits columns.Int128
	scale  int
}

// numberOf returns the magnitude of a finite double, in the digits that Java prints.
func numberOf(f float64) number {
	digits, scale := decimal.Digits(math.Abs(f))
	return number{digits, scale}
}

// decimalAt returns a value of a vector of decimals or integers.
func decimalAt(v *columns.Vector, row int) (n number, negative bool) {
	var x columns.Int128
	if v.Type.Width() == 16 {
		x = columns.Values[columns.Int128](v)[row]
	} else {
		x = columns.Widen(wholeAt(v, row))
	}
	return number{decimal.Abs(x), v.Type.Scale}, decimal.Abs(x) != x
}

func wholeAt(v *columns.Vector, row int) int64 {
	switch v.Type.Width() {
	case 1:
		return int64(columns.Values[int8](v)[row])
	case 2:
		return int64(columns.Values[int16](v)[row])
	case 4:
		return int64(intAt(v, row))
	}
	return columns.Values[int64](v)[row]
}

func floatAt(v *columns.Vector, row int) float64 {
	if v.Type.Kind == columns.Float32 {
		return float64(columns.Values[float32](v)[row])
	}
	return columns.Values[float64](v)[row]
}

// rounded returns the number with at most so many places after its point.
func (n number) rounded(places int, mode decimal.Rounding) number {
	if n.scale <= places {
		return n
	}
	digits, _ := decimal.Round(n.digits, n.scale, places, mode) // Fewer digits always fit.
	return number{digits, places}
}

// exponent returns the power of ten of the first digit.
func (n number) exponent() int {
	var room [columns.MaxPrecision + 2]byte
	return len(decimal.Append(room[:0], n.digits, 0)) - 1 - n.scale
}

// spell returns the digits before and after the point, with no zeros at either end. They lie in room, which it may grow.
func (n number) spell(room *[]byte) (whole, fraction string) {
	b := appendCycled((*room)[:0], "0", max(n.scale, 0))
	b = appendCycled(decimal.Append(b, n.digits, 0), "0", max(-n.scale, 0))
	*room = b
	point := len(b) - max(n.scale, 0)
	return strings.TrimLeft(view(b[:point]), "0"), strings.TrimRight(view(b[point:]), "0")
}

// appendWhole appends digits, with zeros before them up to a least number, and commas between groups of a size that isn't 0.
func appendWhole(dst []byte, digits string, least, group int) []byte {
	for left := max(len(digits), least); left > 0; left-- {
		if left > len(digits) {
			dst = append(dst, '0')
		} else {
			dst = append(dst, digits[len(digits)-left])
		}
		if group > 0 && left > 1 && (left-1)%group == 0 {
			dst = append(dst, ',')
		}
	}
	return dst
}

// appendFraction appends a point and digits, with zeros after them up to a least number. With no digits there is no point.
func appendFraction(dst []byte, digits string, least int) []byte {
	if digits == "" && least == 0 {
		return dst
	}
	return appendCycled(append(append(dst, '.'), digits...), "0", max(least-len(digits), 0))
}
