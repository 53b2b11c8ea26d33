package codec

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// held returns the memory that the value at p refers to.
func (n *node) held(p unsafe.Pointer, depth int) (total int64) {
	if n.pointerFree {
		return 0
	}
	switch n.kind {
	case text:
		return int64(len(*(*string)(p)))
	case instant:
		return 0
	case marshaller:
		return int64(len(n.marshal(p))) // all that can be known of it
	case array:
		return n.elem.heldByEach(p, n.count, depth)
	case structure:
		for i := range n.steps {
			total += n.steps[i].held(unsafe.Add(p, n.steps[i].offset), depth)
		}
		return total
	}
	target := *(*unsafe.Pointer)(p)
	if target == nil {
		return 0
	}
	depth = n.descend(depth)
	switch n.kind {
	case pointer:
		return allocated(n.elem.size) + n.elem.held(target, depth)
	case slice:
		s := (*sliceHeader)(p)
		return allocated(s.cap*n.elem.size) + n.elem.heldByEach(target, s.len, depth)
	default:
		return n.heldByMap(p, depth)
	}
}

func (n *node) heldByEach(p unsafe.Pointer, count, depth int) (total int64) {
	if n.pointerFree {
		return 0
	}
	for i := range count {
		total += n.held(unsafe.Add(p, i*n.size), depth)
	}
	return total
}

// heldByMap follows Go's maps: a header, then a power of two of slots, at least
// eight and at most seven eighths full, each with a control byte.
func (n *node) heldByMap(p unsafe.Pointer, depth int) int64 {
	const header = 48
	count := reflect.NewAt(n.typ, p).Elem().Len()
	if count == 0 {
		return header
	}
	slots := 8
	if count > slots {
		slots = 1 << bits.Len(uint(count*8/7-1))
	}
	align := max(n.key.typ.Align(), n.elem.typ.Align())
	slot := (n.key.size + max(n.elem.size, 1) + align - 1) / align * align
	total := header + allocated(slots*(slot+1))
	if !n.key.pointerFree || !n.elem.pointerFree {
		for key, elem := range n.entries(p) {
			total += n.key.held(key, depth) + n.elem.held(elem, depth)
		}
	}
	return total
}

// allocated rounds a size up, roughly as the allocator does.
func allocated(size int) int64 {
	step := min(max(8, 1<<bits.Len(uint(size))/16), 8<<10)
	return int64((size + step - 1) / step * step)
}
