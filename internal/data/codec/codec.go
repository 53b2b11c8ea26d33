// Package codec turns Go values into bytes and back, for both engines.
//
// A type is planned once, by reflection; records are then read and written
// through field offsets. A Codec restores a value whole, unexported fields
// included. A Key gives a form in which equal keys have equal bytes, and bytes
// sort as the keys do. Both forms are stored formats: see docs/encoding.md.
//
// Two references to one object are restored as two objects.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// MaxDepth is how many pointers, slices and maps may lie within each other.
const MaxDepth = 10_000

// ErrCorrupt is the cause of every failure to decode.
var ErrCorrupt = errors.New("malformed encoding")

// An Error is what a method with no error result panics with when it meets a
// value that has no encoding: a cyclic one, or one whose MarshalBinary fails.
type Error struct{ error }

func (e Error) Unwrap() error { return e.error }

// Recover turns a panic with an Error into *err. Defer it.
func Recover(err *error) {
	switch value := recover().(type) {
	case nil:
	case Error:
		*err = value
	default:
		panic(value)
	}
}

// A Codec encodes values of one type. Equal values give equal bytes, whatever
// the order of their maps. It is safe for concurrent use.
type Codec[T any] struct {
	root   *node
	schema string
}

// untyped is a Codec's content. Marshal and Unmarshal work with it alone, since
// naming Codec[T] has the compiler make all of its methods for T.
type untyped struct {
	root   *node
	schema string
}

var codecs sync.Map // reflect.Type to *untyped

func lookUp(typ reflect.Type) (*untyped, error) {
	if c, ok := codecs.Load(typ); ok {
		return c.(*untyped), nil
	}
	root, err := plan(typ)
	if err != nil {
		return nil, err
	}
	c, _ := codecs.LoadOrStore(typ, &untyped{root, root.describe(nil)})
	return c.(*untyped), nil
}

// For returns T's codec, or an error that names the part of T that has none.
func For[T any]() (*Codec[T], error) {
	c, err := lookUp(reflect.TypeFor[T]())
	return (*Codec[T])(c), err
}

// Schema describes the encoding. It holds field names, but not type names, so
// renaming or moving a type doesn't change it.
func (c *Codec[T]) Schema() string { return c.schema }

// PointerFree reports whether a T holds no memory beyond itself.
func (c *Codec[T]) PointerFree() bool { return c.root.pointerFree }

// Shares reports whether a copy of a T by assignment can be changed through the
// original: whether T holds a slice, map or pointer.
func (c *Codec[T]) Shares() bool { return c.root.shares }

// Append appends the encoding of *v to dst. It may panic with an Error.
func (c *Codec[T]) Append(dst []byte, v *T) []byte {
	return c.root.append(dst, unsafe.Pointer(v), 0)
}

// Decode reads one value from the front of src. Afterwards *v shares nothing
// with src, or with what it held before.
func (c *Codec[T]) Decode(src []byte, v *T) (rest []byte, err error) {
	return c.DecodeIn(nil, src, v)
}

// DecodeIn is Decode, with v's strings placed in arena.
func (c *Codec[T]) DecodeIn(arena *Arena, src []byte, v *T) (rest []byte, err error) {
	d := decoder{src: src, credit: len(src), arena: arena}
	d.value(c.root, unsafe.Pointer(v), 0)
	return d.src, d.err
}

// AppendBatch appends the batch's length and values. It may panic with an Error.
func (c *Codec[T]) AppendBatch(dst []byte, batch []T) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(batch)))
	return c.root.appendEach(dst, unsafe.Pointer(unsafe.SliceData(batch)), len(batch), 0)
}

// DecodeBatch appends to into the values of src, which is exactly one batch.
func (c *Codec[T]) DecodeBatch(src []byte, into []T) ([]T, error) {
	d := decoder{src: src, credit: len(src), arena: &Arena{limit: len(src)}}
	count := d.afford(d.uvarint(), c.root.least)
	grown := slices.Grow(into, count)[:len(into)+count]
	d.each(c.root, unsafe.Pointer(unsafe.SliceData(grown[len(into):])), count, 0)
	if err := d.finish(); err != nil {
		return into, err
	}
	return grown, nil
}

// Size returns the memory that the batch's values take, with all that they refer
// to. A string counts for its own length, even if it is part of a longer one that
// it keeps alive; after Clone none is. It may panic with an Error.
func (c *Codec[T]) Size(batch []T) int64 {
	return int64(len(batch))*int64(c.root.size) + c.root.heldByEach(unsafe.Pointer(unsafe.SliceData(batch)), len(batch), 0)
}

// Clone returns a compact copy that shares nothing with batch. It may panic with
// an Error.
func (c *Codec[T]) Clone(batch []T) []T {
	clone := make([]T, len(batch))
	if c.root.pointerFree {
		copy(clone, batch)
		return clone
	}
	c.root.clone(unsafe.Pointer(unsafe.SliceData(clone)), unsafe.Pointer(unsafe.SliceData(batch)), len(batch))
	return clone
}

func (n *node) clone(to, from unsafe.Pointer, count int) {
	var encoded []byte
	arena := Arena{limit: int(n.heldByEach(from, count, 0))}
	for i := range count {
		encoded = n.append(encoded[:0], unsafe.Add(from, i*n.size), 0)
		d := decoder{src: encoded, credit: len(encoded), arena: &arena}
		if d.value(n, unsafe.Add(to, i*n.size), 0); d.err != nil {
			panic(Error{d.err})
		}
	}
}

// Marshal encodes one value.
func Marshal[T any](v T) ([]byte, error) { return marshal(&v) }

func marshal(pointer any) (data []byte, err error) {
	c, err := lookUp(reflect.TypeOf(pointer).Elem())
	if err != nil {
		return nil, err
	}
	defer Recover(&err)
	return c.root.append(nil, reflect.ValueOf(pointer).UnsafePointer(), 0), nil
}

// Unmarshal decodes what Marshal made of a T.
func Unmarshal[T any](data []byte) (v T, err error) {
	err = unmarshal(data, &v)
	return v, err
}

func unmarshal(data []byte, pointer any) error {
	into := reflect.ValueOf(pointer)
	c, err := lookUp(into.Type().Elem())
	if err != nil {
		return err
	}
	d := decoder{src: data, credit: len(data), arena: &Arena{limit: len(data)}}
	d.value(c.root, into.UnsafePointer(), 0)
	if err := d.finish(); err != nil {
		into.Elem().SetZero()
		return fmt.Errorf("decode %v: %w", c.root.typ, err)
	}
	return nil
}
