package decimal

import (
	"errors"
	"math"
	"strconv"
	"unsafe"

	"example.com/tandem/internal/base/javafloat"
	"example.com/tandem/internal/data/columns"
)

// The errors of Parse.
var (
	ErrSyntax    = errors.New("not a number")
	ErrPrecision = errors.New("too many digits for the type")
	ErrRange     = errors.New("too many digits for any decimal")
)

// Parse reads a number such as -1.5 or 2e3, and rounds it half up to a scale.
func Parse(text string, precision, scale int) (columns.Int128, error) {
	n, valid := scan(text)
	switch {
	case !valid:
		return columns.Int128{}, ErrSyntax
	case n.count-n.scale > columns.MaxPrecision:
		return columns.Int128{}, ErrRange
	}
	w, fits := n.digits.dropped(max(n.scale-scale, 0), false, HalfUp).shifted(scale - n.scale)
	if !fits || !w.less(powers[precision]) {
		return columns.Int128{}, ErrPrecision
	}
	x, _ := w.signed(n.negative)
	return x, nil
}

// A number is the first digits of a text: enough to round it to any decimal.
type number struct {
	aligned
	count, scale int
}

func scan(text string) (n number, valid bool) {
	text, n.negative = CutSign(text)
	point := false
	for i := range len(text) {
		switch c := text[i]; {
		case '0' <= c && c <= '9':
			n.push(c-'0', point)
			valid = true
		case c == '.' && !point:
			point = true
		case c == 'e' || c == 'E':
			exponent, whole := scanExponent(text[i+1:])
			n.scale -= exponent
			return n, valid && whole
		default:
			return n, false
		}
	}
	return n, valid
}

func (n *number) push(digit byte, fraction bool) {
	if fraction {
		n.scale++
	}
	switch {
	case n.count == 0 && digit == 0:
		return
	case n.count < wordDigits:
		n.digits[0] = 10*n.digits[0] + uint64(digit)
	case n.count <= columns.MaxPrecision:
		n.digits, _ = n.digits.times(10)
		n.digits = n.digits.plus(wide{uint64(digit)})
	default:
		n.scale--
		return
	}
	n.count++
}

func scanExponent(text string) (exponent int, valid bool) {
	text, negative := CutSign(text)
	for i := range len(text) {
		digit := text[i] - '0'
		if exponent = 10*exponent + int(digit); digit > 9 || exponent > math.MaxInt32 {
			return 0, false
		}
	}
	if negative {
		exponent = -exponent
	}
	return exponent, text != ""
}

// CutSign removes the plus or minus that a number may begin with.
func CutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// Append spells a value with no exponent, and with all of its scale, which must be from 0 to 38.
func Append(dst []byte, x columns.Int128, scale int) []byte {
	var buffer [columns.MaxPrecision + 2]byte
	w, negative := magnitude(x)
	start := len(buffer)
	for w[1] != 0 {
		var digit uint64
		w, digit = w.divideByWord(10)
		start--
		buffer[start] = '0' + byte(digit)
	}
	for rest := w[0]; rest != 0 || start >= len(buffer)-scale; rest /= 10 {
		start--
		buffer[start] = '0' + byte(rest%10)
	}
	if negative {
		dst = append(dst, '-')
	}
	point := len(buffer) - scale
	dst = append(dst, buffer[start:point]...)
	if scale > 0 {
		dst = append(append(dst, '.'), buffer[point:]...)
	}
	return dst
}

// Float returns the double that is nearest to a value of any scale.
func Float(x columns.Int128, scale int) float64 {
	const exactDigits, exactScale = 1 << 53, 22 // A double holds these exactly, so one division rounds rightly.
	if digits, fits := x.Int64(); fits && -exactDigits <= digits && digits <= exactDigits && 0 <= scale && scale <= exactScale {
		return float64(digits) / math.Pow10(scale)
	}
	return nearest(x, scale, 64)
}

// Float32 is Float for a float.
func Float32(x columns.Int128, scale int) float32 { return float32(nearest(x, scale, 32)) }

func nearest(x columns.Int128, scale, size int) float64 {
	var buffer [64]byte
	text := strconv.AppendInt(append(Append(buffer[:0], x, 0), 'e'), int64(-scale), 10)
	f, _ := strconv.ParseFloat(view(text), size) // Past the range it gives an infinity.
	return f
}

// Digits returns the decimal that Java prints for a finite double. Its scale may be negative, or over 38.
func Digits(f float64) (x columns.Int128, scale int) {
	var buffer [32]byte
	n, _ := scan(view(javafloat.Append(buffer[:0], f, 64)))
	x, _ = n.digits.signed(n.negative)
	return x, n.scale
}

// FromFloat returns a double's Digits at a scale, if it is finite and they fit a precision.
func FromFloat(f float64, precision, scale int) (columns.Int128, bool) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return columns.Int128{}, false
	}
	x, from := Digits(f)
	x, fits := Rescale(x, from, scale)
	return x, fits && Fits(x, precision)
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
