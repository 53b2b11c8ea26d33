package columns

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

// An encoded batch lasts no longer than its application, and lies in files that have checksums.
// So it is the vectors' own memory, with their types and lengths.

// AppendBatch appends the encoding of the rows that count.
func AppendBatch(dst []byte, b Batch) []byte {
	b = b.Dense()
	dst = appendNumbers(dst, b.Len, len(b.Columns))
	for _, v := range b.Columns {
		dst = appendVector(appendType(dst, v.Type), v)
	}
	return dst
}

func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = binary.AppendVarint(dst, int64(n))
	}
	return dst
}

func appendBytes(dst, bytes []byte) []byte { return append(appendNumbers(dst, len(bytes)), bytes...) }

func appendFlag(dst []byte, set bool) []byte {
	if set {
		return appendNumbers(dst, 1)
	}
	return appendNumbers(dst, 0)
}

func appendType(dst []byte, t Type) []byte {
	dst = appendNumbers(dst, int(t.Kind), int(t.From), int(t.To), t.Precision, t.Scale, int(t.Unit), len(t.Fields))
	for _, field := range t.Fields {
		dst = appendType(appendFlag(appendBytes(dst, []byte(field.Name)), field.Nullable), field.Type)
	}
	return dst
}

func appendVector(dst []byte, v *Vector) []byte {
	if v.Dictionary != nil && v.Dictionary.Len > v.Len/2 {
		v = v.Plain() // Most of the dictionary belongs to other batches.
	}
	data := v.Data
	if v.Type.Kind.Bytes() && v.Dictionary == nil && v.Len > 0 {
		data = data[v.Offsets[0]:v.Offsets[v.Len]]
	}
	dst = appendBytes(appendNumbers(dst, v.Len), v.Valid)
	dst = appendBytes(appendBytes(dst, data), Cast[byte](v.Offsets))
	dst = appendFlag(dst, v.Dictionary != nil)
	if v.Dictionary != nil {
		dst = appendVector(dst, v.Dictionary)
	}
	for _, child := range v.Children {
		dst = appendVector(dst, child)
	}
	return dst
}

var errMalformed = errors.New("a batch of columns is cut short or malformed")

// DecodeBatch returns the batch that src is the encoding of. It shares nothing with src.
func DecodeBatch(src []byte) (Batch, error) {
	return DecodeColumns(src, func(int) bool { return true })
}

// DecodeColumns is DecodeBatch, but it leaves nil at the places that aren't wanted.
func DecodeColumns(src []byte, wanted func(place int) bool) (Batch, error) {
	d := decoder{rest: src}
	b := Batch{Len: d.number()}
	b.Columns = make([]*Vector, d.count())
	for i := range b.Columns {
		if t := d.columnType(); wanted(i) {
			b.Columns[i] = d.vector(t)
		} else {
			d.skipVector(t)
		}
	}
	if d.failed || len(d.rest) > 0 {
		return Batch{}, errMalformed
	}
	return b, nil
}

// A decoder gives zeros once it has failed.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) number() int {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.rest, d.failed = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// count reads a number of things that follow, each of at least a byte.
func (d *decoder) count() int {
	n := d.number()
	if n < 0 || n > len(d.rest) {
		d.rest, d.failed = nil, true
		return 0
	}
	return n
}

func (d *decoder) bytes() []byte {
	n := d.count()
	if n == 0 {
		return nil
	}
	bytes := slices.Clone(d.rest[:n])
	d.rest = d.rest[n:]
	return bytes
}

func (d *decoder) columnType() Type {
	t := Type{
		Kind: Kind(d.number()), From: IntervalField(d.number()), To: IntervalField(d.number()),
		Precision: d.number(), Scale: d.number(), Unit: time.Duration(d.number()),
	}
	for range d.count() {
		t.Fields = append(t.Fields, Field{Name: string(d.bytes()), Nullable: d.number() == 1, Type: d.columnType()})
	}
	return t
}

func (d *decoder) skipVector(t Type) {
	d.number()
	for range 3 { // These are Valid, Data and Offsets.
		n := d.count()
		d.rest = d.rest[n:]
	}
	if d.number() == 1 {
		d.skipVector(t)
	}
	for _, field := range t.Fields {
		d.skipVector(field.Type)
	}
}

func (d *decoder) vector(t Type) *Vector {
	v := &Vector{Type: t, Len: d.number(), Valid: d.bytes(), Data: d.bytes(), Offsets: Cast[int32](d.bytes())}
	if t.Kind.Bytes() && len(v.Offsets) > 0 && v.Offsets[0] != 0 {
		start := v.Offsets[0]
		for i := range v.Offsets {
			v.Offsets[i] -= start
		}
	}
	if d.number() == 1 {
		v.Dictionary = d.vector(t)
	}
	for _, field := range t.Fields {
		v.Children = append(v.Children, d.vector(field.Type))
	}
	return v
}
