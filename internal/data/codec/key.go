package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Hash hashes an encoded key. It decides partitions, so it must never change.
func Hash(key []byte) uint64 { return xxh3.Hash(key) }

// A Key encodes keys of one type so that equal keys have equal bytes, and
// bytes.Compare orders them: structs, arrays and slices element by element.
//
// What doesn't bear on equality is lost: -0 becomes 0, all NaNs become one that
// sorts last, a time becomes UTC, and an empty slice nil. Pointers compare by what
// they point to, nil first, and a type with MarshalBinary by its bytes.
type Key[K any] struct{ root *keyNode }

// A keyKind is a way to encode part of a key.
type keyKind uint8

const (
	keyInteger keyKind = iota
	keyFloat
	keyBoolean
	keyText // a string or []byte
	keyInstant
	keyMarshaller
	keyTuple // a struct, array or complex number
	keyPointer
	keySlice
)

type keyNode struct {
	*node
	as     keyKind
	offset int    // within its tuple
	sign   uint64 // an integer's sign bit, once it is shifted to the top
	last   bool   // nothing follows it, so text needs no terminator and no escapes
	parts  []*keyNode
}

var keys sync.Map // keyID to *Key

type keyID struct {
	typ  reflect.Type
	last bool
}

// KeyFor returns K's key codec, or an error that names the part of K that has none.
func KeyFor[K any]() (*Key[K], error) { return keyFor[K](true) }

// KeyPartFor is KeyFor for one part of a key whose parts are chosen at run time. No
// encoding that it makes begins another. So parts may be appended to each other, and
// inverting a part's bits reverses its order.
func KeyPartFor[K any]() (*Key[K], error) { return keyFor[K](false) }

func keyFor[K any](last bool) (*Key[K], error) {
	typ := reflect.TypeFor[K]()
	if k, ok := keys.Load(keyID{typ, last}); ok {
		return k.(*Key[K]), nil
	}
	values, err := plan(typ)
	if err != nil {
		return nil, err
	}
	root, err := planKey(values, typ.String(), last, nil)
	if err != nil {
		return nil, err
	}
	k, _ := keys.LoadOrStore(keyID{typ, last}, &Key[K]{root})
	return k.(*Key[K]), nil
}

func planKey(n *node, path string, last bool, within []*node) (k *keyNode, err error) {
	if slices.Contains(within, n) {
		return nil, fmt.Errorf("%s has the recursive type %v, which can't be part of a key", path, n.typ)
	}
	k = &keyNode{node: n, last: last}
	add := func(part *node, name string, offset int, last bool) {
		if err != nil {
			return
		}
		var planned *keyNode
		planned, err = planKey(part, path+name, last, append(within, n))
		if err == nil {
			planned.offset = offset
			k.parts = append(k.parts, planned)
		}
	}
	switch of := n.typ.Kind(); {
	case n.kind == instant:
		k.as = keyInstant
	case n.kind == marshaller:
		k.as = keyMarshaller
	case n.kind == mapping:
		err = fmt.Errorf("%s is a map, which can't be part of a key: use a sorted slice", path)
	case n.kind == boolean:
		k.as = keyBoolean
	case n.kind == text, n.kind == slice && n.elem.kind == flat && n.elem.typ.Kind() == reflect.Uint8:
		k.as = keyText
	case n.kind == pointer:
		k.as = keyPointer
		add(n.elem, "", 0, last)
	case n.kind == slice:
		k.as = keySlice
		add(n.elem, "[]", 0, false)
	case of == reflect.Array:
		k.as = keyTuple
		for i := range n.count {
			add(n.elem, "[]", i*n.elem.size, false)
		}
	case of == reflect.Struct:
		k.as = keyTuple
		for i, f := range n.fields {
			if f.name != "_" && f.size > 0 { // == ignores blank fields too
				add(f.node, "."+f.name, f.offset, last && i == len(n.fields)-1)
			}
		}
	case of == reflect.Complex64, of == reflect.Complex128:
		half := &node{size: n.size / 2}
		k.as, k.parts = keyTuple, []*keyNode{{node: half, as: keyFloat}, {node: half, as: keyFloat, offset: half.size}}
	case of == reflect.Float32, of == reflect.Float64:
		k.as = keyFloat
	case of <= reflect.Int64:
		k.sign = topBit
	}
	return k, err
}

// IsString reports whether K is a string type, whose bytes are their own encoding.
func (k *Key[K]) IsString() bool { return k.root.kind == text && k.root.last }

// Shares is as for Codec.
func (k *Key[K]) Shares() bool { return k.root.shares }

// Append appends the encoding of *key to dst. It may panic with an Error.
func (k *Key[K]) Append(dst []byte, key *K) []byte { return k.root.append(dst, unsafe.Pointer(key)) }

// Decode reads a key from src, which is exactly one. Afterwards *key shares
// nothing with src, or with what it held before.
func (k *Key[K]) Decode(src []byte, key *K) error { return k.DecodeIn(nil, src, key) }

// DecodeIn is Decode, with the key's strings placed in arena.
func (k *Key[K]) DecodeIn(arena *Arena, src []byte, key *K) error {
	if k.IsString() {
		*(*string)(unsafe.Pointer(key)) = arena.String(src)
		return nil
	}
	d := decoder{src: src, credit: len(src), arena: arena}
	d.key(k.root, unsafe.Pointer(key))
	return d.finish()
}

const topBit = 1 << 63

// Within a key, text ends with textEnd, which sorts before all that could go on.
const (
	textEnd  = "\x00\x01"
	textZero = "\x00\xff"
)

func (k *keyNode) append(dst []byte, p unsafe.Pointer) []byte {
	switch k.as {
	case keyInteger:
		return appendTop(dst, loadTop(p, k.size)^k.sign, k.size)
	case keyFloat:
		return appendTop(dst, orderFloat(p, k.size), k.size)
	case keyBoolean:
		return append(dst, *(*byte)(p))
	case keyText:
		return k.appendText(dst, *(*string)(p)) // a slice starts as a string does
	case keyInstant:
		t := (*time.Time)(p)
		return binary.BigEndian.AppendUint32(appendTop(dst, uint64(t.Unix())^topBit, 8), uint32(t.Nanosecond()))
	case keyMarshaller:
		return k.appendText(dst, string(k.marshal(p)))
	case keyTuple:
		for _, part := range k.parts {
			dst = part.append(dst, unsafe.Add(p, part.offset))
		}
		return dst
	case keyPointer:
		if target := *(*unsafe.Pointer)(p); target != nil {
			return k.parts[0].append(append(dst, 1), target)
		}
	case keySlice:
		s := (*sliceHeader)(p)
		for i := range s.len {
			dst = k.parts[0].append(append(dst, 1), unsafe.Add(s.data, i*k.elem.size))
		}
	}
	return append(dst, 0)
}

func (k *keyNode) appendText(dst []byte, s string) []byte {
	if k.last {
		return append(dst, s...)
	}
	return append(append(dst, strings.ReplaceAll(s, "\x00", textZero)...), textEnd...)
}

// loadTop returns the size bytes at p as the top of a word.
func loadTop(p unsafe.Pointer, size int) uint64 {
	switch size {
	case 8:
		return *(*uint64)(p)
	case 4:
		return uint64(*(*uint32)(p)) << 32
	case 2:
		return uint64(*(*uint16)(p)) << 48
	}
	return uint64(*(*uint8)(p)) << 56
}

func appendTop(dst []byte, word uint64, size int) []byte {
	return binary.BigEndian.AppendUint64(dst, word)[:len(dst)+size]
}

// orderFloat sets the sign bit of a positive number and inverts a negative one.
func orderFloat(p unsafe.Pointer, size int) uint64 {
	word := loadTop(p, size)
	f := math.Float64frombits(word)
	if size == 4 {
		f = float64(*(*float32)(p))
	}
	switch {
	case math.IsNaN(f):
		return math.MaxUint64
	case f < 0:
		return ^word
	}
	return word | topBit
}
