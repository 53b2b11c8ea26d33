package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

func (n *node) append(dst []byte, p unsafe.Pointer, depth int) []byte {
	switch n.kind {
	case flat, boolean:
		if n.size == 8 {
			return binary.LittleEndian.AppendUint64(dst, binary.LittleEndian.Uint64(view(p, 8)))
		}
		return append(dst, view(p, n.size)...)
	case text:
		return appendText(dst, *(*string)(p))
	case instant:
		return appendTime(dst, *(*time.Time)(p))
	case marshaller:
		return appendText(dst, n.marshal(p))
	case array:
		return n.elem.appendEach(dst, p, n.count, depth)
	case structure:
		for i := range n.steps {
			dst = n.steps[i].append(dst, unsafe.Add(p, n.steps[i].offset), depth)
		}
		return dst
	}
	// The first word of a pointer, slice or map is nil just when the value is.
	target := *(*unsafe.Pointer)(p)
	if target == nil {
		return append(dst, 0)
	}
	depth = n.descend(depth)
	switch n.kind {
	case pointer:
		return n.elem.append(append(dst, 1), target, depth)
	case slice:
		count := (*sliceHeader)(p).len
		return n.elem.appendEach(binary.AppendUvarint(dst, uint64(count)+1), target, count, depth)
	default:
		return n.appendMap(dst, p, depth)
	}
}

func (n *node) appendEach(dst []byte, p unsafe.Pointer, count, depth int) []byte {
	if n.kind == flat {
		return append(dst, view(p, count*n.size)...)
	}
	for i := range count {
		dst = n.append(dst, unsafe.Add(p, i*n.size), depth)
	}
	return dst
}

func appendText[S string | []byte](dst []byte, s S) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

// appendMap sorts the entries by their bytes, so that a rerun writes the same.
func (n *node) appendMap(dst []byte, p unsafe.Pointer, depth int) []byte {
	var encoded []byte
	var entries [][2]int
	for key, elem := range n.entries(p) {
		start := len(encoded)
		encoded = n.elem.append(n.key.append(encoded, key, depth), elem, depth)
		entries = append(entries, [2]int{start, len(encoded)})
	}
	slices.SortFunc(entries, func(a, b [2]int) int { return bytes.Compare(encoded[a[0]:a[1]], encoded[b[0]:b[1]]) })
	dst = binary.AppendUvarint(dst, uint64(len(entries))+1)
	for _, entry := range entries {
		dst = append(dst, encoded[entry[0]:entry[1]]...)
	}
	return dst
}

// entries yields a copy of each key and element of the map at p. Maps alone need
// reflection at run time, because their layout is private to the runtime.
func (n *node) entries(p unsafe.Pointer) iter.Seq2[unsafe.Pointer, unsafe.Pointer] {
	return func(yield func(key, elem unsafe.Pointer) bool) {
		key, elem := reflect.New(n.key.typ), reflect.New(n.elem.typ)
		for at := reflect.NewAt(n.typ, p).Elem().MapRange(); at.Next(); {
			key.Elem().SetIterKey(at)
			elem.Elem().SetIterValue(at)
			if !yield(key.UnsafePointer(), elem.UnsafePointer()) {
				return
			}
		}
	}
}

func (n *node) marshal(p unsafe.Pointer) []byte {
	data, err := n.coder(p).MarshalBinary()
	if err != nil {
		panic(Error{fmt.Errorf("encode %v: %w", n.typ, err)})
	}
	return data
}

func (n *node) descend(depth int) int {
	if depth == MaxDepth {
		panic(Error{fmt.Errorf("encode %v: the value refers to itself, or is more than %d levels deep", n.typ, MaxDepth)})
	}
	return depth + 1
}
