package text

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/tandem/internal/base/javafloat"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
)

// convert spells one value for format_string, and reports whether the verb takes it. As in Spark,
// a date, a timestamp or an interval is the integer that holds it.
func (p *printer) convert(dst []byte, d directive, v *columns.Vector, row int) ([]byte, bool) {
	kind := v.Type.Kind
	whole := v.Type.Width() > 0 && !kind.Float() && kind != columns.Decimal
	switch {
	case d.verb == 0:
		return dst, true
	case d.verb == '%':
		return append(dst, '%'), true
	case d.verb == 'n':
		return append(dst, '\n'), true
	case d.verb == 'b':
		return d.cut(strconv.AppendBool(dst, !v.IsNull(row) && (kind != columns.Bool || v.Bool(row)))), true
	case v.IsNull(row):
		return d.cut(append(dst, "null"...)), true
	case d.verb == 's':
		return d.cut(p.appendString(dst, v, row)), true
	case d.verb == 'c' && whole && v.Type.Width() < 8:
		r := rune(wholeAt(v, row))
		return utf8.AppendRune(dst, r), utf8.ValidRune(r)
	case d.verb == 'd' && whole:
		n, negative := decimalAt(v, row)
		d.precision = 0
		return d.closeNumber(p.appendFixed(d.appendSign(dst, negative), d, n), len(d.sign(negative)), negative), true
	case (d.verb == 'x' || d.verb == 'o') && whole:
		return d.appendBits(dst, uint64(wholeAt(v, row))&(1<<(8*v.Type.Width())-1)), true
	case kind.Float() && strings.IndexByte("feg", d.verb) >= 0:
		return p.appendFloat(dst, d, floatAt(v, row)), true
	}
	return dst, false
}

// cut applies a precision to text.
func (d directive) cut(text []byte) []byte {
	if d.precision < 0 {
		return text
	}
	return text[:characters.skip(view(text), d.precision)]
}

func (p *printer) appendString(dst []byte, v *columns.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case kind == columns.String:
		return append(dst, v.Text(row)...)
	case kind == columns.Bool:
		return strconv.AppendBool(dst, v.Bool(row))
	case kind.Float():
		return javafloat.Append(dst, floatAt(v, row), 8*v.Type.Width())
	}
	n, negative := decimalAt(v, row)
	dst = directive{}.appendSign(dst, negative)
	// Java's decimals have an exponent below a millionth.
	if exponent := n.exponent(); exponent < -6 {
		n.scale += exponent
		return strconv.AppendInt(append(decimal.Append(dst, n.digits, n.scale), 'E'), int64(exponent), 10)
	}
	return decimal.Append(dst, n.digits, n.scale)
}

func (d directive) sign(negative bool) string {
	switch {
	case negative && d.has('('):
		return "("
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) appendSign(dst []byte, negative bool) []byte {
	return append(dst, d.sign(negative)...)
}

// closeNumber adds what the flags put after a number, and the zeros that they put where its digits start.
func (d directive) closeNumber(text []byte, start int, negative bool) []byte {
	if negative && d.has('(') {
		text = append(text, ')')
	}
	if missing := d.width - len(text); d.has('0') && missing > 0 {
		text = appendCycled(text, "0", missing)
		copy(text[start+missing:], text[start:])
		appendCycled(text[:start], "0", missing)
	}
	return text
}

func (d directive) appendBits(dst []byte, bits uint64) []byte {
	base, prefix := 16, "0x"
	if d.verb == 'o' {
		base, prefix = 8, "0"
	}
	if d.has('#') {
		dst = append(dst, prefix...)
	}
	return d.closeNumber(strconv.AppendUint(dst, bits, base), len(dst), false)
}

func (p *printer) appendFloat(dst []byte, d directive, f float64) []byte {
	if math.IsNaN(f) {
		return append(dst, "NaN"...)
	}
	negative := math.Signbit(f)
	dst = d.appendSign(dst, negative)
	if math.IsInf(f, 0) {
		d.width = 0
		return d.closeNumber(append(dst, "Infinity"...), 0, negative)
	}
	if d.precision < 0 {
		d.precision = 6
	}
	n, start := numberOf(f), len(dst)
	if d.verb == 'f' {
		return d.closeNumber(p.appendFixed(dst, d, n), start, negative)
	}
	if d.verb == 'g' {
		d.precision = max(d.precision, 1) - 1
	}
	exponent := 0
	if f != 0 {
		n = n.rounded(d.precision-n.exponent(), decimal.HalfUp)
		exponent = n.exponent()
	}
	if d.verb == 'g' && -4 <= exponent && exponent <= d.precision {
		d.precision -= exponent
		return d.closeNumber(p.appendFixed(dst, d, n), start, negative)
	}
	n.scale += exponent
	dst = directive{flags: "+"}.appendSign(append(p.appendFixed(dst, d, n), 'e'), exponent < 0)
	p.digit = strconv.AppendInt(p.digit[:0], int64(max(exponent, -exponent)), 10)
	return d.closeNumber(appendWhole(dst, view(p.digit), 2, 0), start, negative)
}

// appendFixed rounds the digits that Java prints, and not the double's exact value.
func (p *printer) appendFixed(dst []byte, d directive, n number) []byte {
	group := 0
	if d.has(',') {
		group = 3
	}
	whole, fraction := n.rounded(d.precision, decimal.HalfUp).spell(&p.digit)
	dst = appendFraction(appendWhole(dst, whole, 1, group), fraction, d.precision)
	if d.has('#') && d.precision == 0 {
		return append(dst, '.')
	}
	return dst
}
