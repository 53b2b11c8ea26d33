package columns

import (
	"errors"
	"math"
	"slices"
	"unsafe"
)

// ErrTooLarge is what a Builder panics with when its offsets would overflow.
var ErrTooLarge = errors.New("a column's values take over 2 GiB in one batch of rows")

// A Builder makes a vector a value at a time. The vector has no dictionary.
//
// To add a string in pieces, append them to Data and call End. To add a List or a Map, add
// its elements to Child(0) and call End. To add a Struct, add one value to each child and call End.
type Builder struct {
	Vector   // It can be read while it grows.
	children []*Builder
}

// NewBuilder returns a builder with room for about n values.
func NewBuilder(t Type, n int) *Builder {
	b := &Builder{Vector: Vector{Type: t, Data: make([]byte, 0, n*t.Width())}}
	if t.Kind.Bytes() || t.Kind == List || t.Kind == Map {
		b.Offsets = make([]int32, 1, n+1)
	}
	for _, field := range t.Fields {
		child := NewBuilder(field.Type, n)
		b.children, b.Children = append(b.children, child), append(b.Children, &child.Vector)
	}
	return b
}

// Child returns the builder of a nested type's field i.
func (b *Builder) Child(i int) *Builder { return b.children[i] }

// Finish returns the vector. Nothing may be added afterwards.
func (b *Builder) Finish() *Vector { return &b.Vector }

// End completes a value that isn't null.
func (b *Builder) End() { b.end(true) }

func (b *Builder) end(valid bool) {
	if b.Offsets != nil {
		end := len(b.Data)
		if b.children != nil {
			end = b.children[0].Len
		}
		if end > math.MaxInt32 {
			panic(ErrTooLarge)
		}
		b.Offsets = append(b.Offsets, int32(end))
	}
	if !valid && b.Valid == nil {
		b.Valid = AllSet(b.Len)
		if b.Len&7 != 0 {
			b.Valid[b.Len>>3] = 1<<(b.Len&7) - 1
		}
	}
	if b.Valid != nil {
		b.Valid = b.Valid.Append(b.Len, valid)
	}
	b.Len++
}

// AppendNull adds a null.
func (b *Builder) AppendNull() {
	switch b.Type.Kind {
	case Bool:
		b.Data = Bitmap(b.Data).Append(b.Len, false)
	case Struct:
		for _, child := range b.children {
			child.AppendNull()
		}
	default:
		b.Data = append(b.Data, make([]byte, b.Type.Width())...)
	}
	b.end(false)
}

// Append adds a value of a fixed width, as the Go type that holds it.
func Append[T any](b *Builder, value T) {
	b.Data = append(b.Data, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))...)
	b.end(true)
}

// AppendBool adds a Bool.
func (b *Builder) AppendBool(value bool) {
	b.Data = Bitmap(b.Data).Append(b.Len, value)
	b.end(true)
}

// AppendText adds a String or a Binary.
func (b *Builder) AppendText(value string) {
	b.Data = append(b.Data, value...)
	b.end(true)
}

// AppendFrom adds value i of a vector of the same type.
func (b *Builder) AppendFrom(v *Vector, i int) {
	switch kind := b.Type.Kind; {
	case v.IsNull(i):
		b.AppendNull()
	case kind == Bool:
		b.AppendBool(v.Bool(i))
	case kind.Bytes():
		b.AppendText(v.Text(i))
	case kind == Struct:
		for j, child := range b.children {
			child.AppendFrom(v.Children[j], i)
		}
		b.End()
	case kind.Nested():
		b.children[0].AppendRange(v.Children[0], int(v.Offsets[i]), int(v.Offsets[i+1]))
		b.End()
	default:
		width := b.Type.Width()
		b.Data = append(b.Data, v.Data[i*width:(i+1)*width]...)
		b.End()
	}
}

// AppendRange adds the values of v from start up to end.
func (b *Builder) AppendRange(v *Vector, start, end int) {
	width, noNulls := b.Type.Width(), v.Valid == nil && b.Valid == nil
	switch {
	case noNulls && width > 0:
		b.Data = append(b.Data, v.Data[start*width:end*width]...)
		b.Len += end - start
	case noNulls && b.Type.Kind.Bytes() && v.Dictionary == nil:
		shift := int32(len(b.Data)) - v.Offsets[start]
		b.Data = append(b.Data, v.Data[v.Offsets[start]:v.Offsets[end]]...)
		if len(b.Data) > math.MaxInt32 {
			panic(ErrTooLarge)
		}
		b.Offsets = slices.Grow(b.Offsets, end-start)
		for _, offset := range v.Offsets[start+1 : end+1] {
			b.Offsets = append(b.Offsets, offset+shift)
		}
		b.Len += end - start
	default:
		for i := start; i < end; i++ {
			b.AppendFrom(v, i)
		}
	}
}

// AppendRows adds the values of v at the given rows, and a null for a row of -1.
func (b *Builder) AppendRows(v *Vector, rows []int32) {
	if width := b.Type.Width(); width > 0 && v.Valid == nil && b.Valid == nil && !slices.Contains(rows, -1) {
		start := len(b.Data)
		b.Data = slices.Grow(b.Data, len(rows)*width)[:start+len(rows)*width]
		gatherBytes(b.Data[start:], v.Data, width, rows)
		b.Len += len(rows)
		return
	}
	for _, row := range rows {
		if row < 0 {
			b.AppendNull()
		} else {
			b.AppendFrom(v, int(row))
		}
	}
}

// Texts returns a vector of strings, none of them null.
func Texts(values ...string) *Vector {
	b := NewBuilder(Type{Kind: String}, len(values))
	for _, value := range values {
		b.AppendText(value)
	}
	return b.Finish()
}

// Bools returns a vector of Bools, none of them null.
func Bools(values ...bool) *Vector {
	b := NewBuilder(Type{Kind: Bool}, len(values))
	for _, value := range values {
		b.AppendBool(value)
	}
	return b.Finish()
}
