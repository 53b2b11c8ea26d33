package columns

import (
	"iter"
	"unsafe"
)

// A Batch is some rows of a table.
type Batch struct {
	Len     int
	Columns []*Vector
	// Selection numbers the rows that a filter has left, in order. If it is nil they all count.
	Selection []int32
}

// BatchRows is how many rows a full batch has. A reader's or a join's may have a few times more.
const BatchRows = 4096

// A Stream passes batches to yield, and returns the first error, be it its own or yield's.
// A batch is never empty, has no Selection, and may be kept.
type Stream func(yield func(Batch) error) error

// Rows gives the numbers of the rows that count.
func (b Batch) Rows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range b.Count() {
			if b.Selection != nil {
				i = int(b.Selection[i])
			}
			if !yield(i) {
				return
			}
		}
	}
}

// Count returns how many rows count.
func (b Batch) Count() int {
	if b.Selection != nil {
		return len(b.Selection)
	}
	return b.Len
}

// A Vector is Len values of one type. A null has a place too, and what that holds means nothing.
type Vector struct {
	Type  Type
	Len   int
	Valid Bitmap // has a bit for each value that isn't null; nil if none is

	// Data holds values of a fixed width, a Bool's bits, or the bytes of all the strings.
	Data []byte
	// Offsets has Len+1 entries. Value i of a String or a Binary is Data[Offsets[i]:Offsets[i+1]],
	// and that of a List or a Map is the same range of its child. Those of strings needn't start at 0.
	Offsets  []int32
	Children []*Vector // one for each of Type.Fields
	// Dictionary, if it isn't nil, has the strings, and no nulls. Data then holds an int32 index
	// into it for each value, and there are no Offsets. A string may be in it twice.
	Dictionary *Vector
}

// Nulls returns a vector of n nulls.
func Nulls(t Type, n int) *Vector {
	v := &Vector{Type: t, Len: n, Valid: NewBitmap(n), Data: make([]byte, n*t.Width())}
	switch {
	case t.Kind == Bool:
		v.Data = NewBitmap(n)
	case t.Kind.Bytes(), t.Kind == List, t.Kind == Map:
		v.Offsets, n = make([]int32, n+1), 0
	}
	for _, field := range t.Fields {
		v.Children = append(v.Children, Nulls(field.Type, n))
	}
	return v
}

// IsNull reports whether value i is null.
func (v *Vector) IsNull(i int) bool { return v.Valid != nil && !v.Valid.Get(i) }

// Values returns the values of a fixed width, as the Go type that holds them.
func Values[T any](v *Vector) []T { return Cast[T](v.Data) }

// Cast returns the same memory as a slice of another type, which must hold no pointer.
func Cast[To, From any](from []From) []To {
	size := uintptr(len(from)) * unsafe.Sizeof(*new(From))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(from))), size/unsafe.Sizeof(*new(To)))
}

// Text returns value i of a String or a Binary, which must not be null. It copies nothing.
func (v *Vector) Text(i int) string {
	if v.Dictionary != nil {
		v, i = v.Dictionary, int(Values[int32](v)[i])
	}
	bytes := v.Data[v.Offsets[i]:v.Offsets[i+1]]
	if len(bytes) == 0 {
		return ""
	}
	return unsafe.String(&bytes[0], len(bytes))
}

// A Bitmap holds a bit for each value, starting with the lowest of its first byte.
type Bitmap []byte

// NewBitmap returns n bits that aren't set. It is never nil.
func NewBitmap(n int) Bitmap { return make(Bitmap, (n+7)/8) }

// Get reports whether bit i is set.
func (b Bitmap) Get(i int) bool { return b[i>>3]>>(i&7)&1 != 0 }

// Set sets bit i.
func (b Bitmap) Set(i int) { b[i>>3] |= 1 << (i & 7) }

// AllSet returns n bits that are set.
func AllSet(n int) Bitmap {
	b := NewBitmap(n)
	for i := range b {
		b[i] = 0xff
	}
	return b
}

// Clear clears bit i.
func (b Bitmap) Clear(i int) { b[i>>3] &^= 1 << (i & 7) }

// Append adds bit i to a bitmap that has i bits.
func (b Bitmap) Append(i int, set bool) Bitmap {
	if i&7 == 0 {
		b = append(b, 0)
	}
	if set {
		b.Set(i)
	}
	return b
}

// ValidInAll marks the rows at which none of the vectors is null. It is nil if that is every
// row. It may be one of the vectors' own, so copy it before changing it.
func ValidInAll(vectors ...*Vector) Bitmap {
	var all Bitmap
	for _, v := range vectors {
		if all == nil {
			all = v.Valid
		} else if v.Valid != nil {
			both := NewBitmap(v.Len)
			for i := range both {
				both[i] = all[i] & v.Valid[i]
			}
			all = both
		}
	}
	return all
}

// Of returns a vector that holds values of a fixed width, none of them null. It copies nothing.
func Of[T any](t Type, values ...T) *Vector {
	return &Vector{Type: t, Len: len(values), Data: Cast[byte](values)}
}

// Bool returns value i of a Bool, which must not be null.
func (v *Vector) Bool(i int) bool { return Bitmap(v.Data).Get(i) }

// Size returns the memory that a vector's values take, with its dictionary.
func (v *Vector) Size() int64 {
	size := int64(unsafe.Sizeof(*v)) + int64(len(v.Valid)+len(v.Data)+4*len(v.Offsets))
	if v.Dictionary != nil {
		size += v.Dictionary.Size()
	}
	for _, child := range v.Children {
		size += child.Size()
	}
	return size
}

// Size returns the memory that a batch's values take.
func (b Batch) Size() (size int64) {
	for _, v := range b.Columns {
		size += v.Size()
	}
	return size
}
