package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"
)

// A decoder consumes src. After its first error it reads nothing more.
type decoder struct {
	src   []byte
	arena *Arena
	err   error

	// credit is the input that no allocation has laid claim to. Checking a length
	// against what is left instead would let nested lengths claim the same bytes.
	credit int
}

func (d *decoder) fail(why string) {
	if d.err == nil {
		d.src, d.err = nil, fmt.Errorf("%w: %s", ErrCorrupt, why)
	}
}

func (d *decoder) finish() error {
	if len(d.src) > 0 {
		d.fail("bytes are left over")
	}
	return d.err
}

// take returns the next size bytes, or none.
func (d *decoder) take(size uint64) []byte {
	if size > uint64(len(d.src)) {
		d.fail("it ends early")
		return nil
	}
	taken := d.src[:size]
	d.src = d.src[size:]
	return taken
}

func (d *decoder) uvarint() uint64 {
	x, size := binary.Uvarint(d.src)
	if size <= 0 {
		d.fail("a number is cut short or too long")
		return 0
	}
	d.src = d.src[size:]
	return x
}

func (d *decoder) flag() bool {
	b := d.take(1)
	if len(b) == 1 && b[0] > 1 {
		d.fail("a flag is neither 0 nor 1")
	}
	return d.err == nil && b[0] == 1
}

// afford returns count if the input can hold as many values, and otherwise 0.
func (d *decoder) afford(count uint64, least int) int {
	if count > math.MaxInt32 && least == 0 || least > 0 && count > uint64(d.credit/least) {
		d.fail("a length exceeds the data")
	}
	if d.err != nil {
		return 0
	}
	d.credit -= int(count) * least
	return int(count)
}

func (d *decoder) value(n *node, p unsafe.Pointer, depth int) {
	switch n.kind {
	case flat:
		copy(view(p, n.size), d.take(uint64(n.size)))
	case boolean:
		*(*bool)(p) = d.flag()
	case text:
		*(*string)(p) = d.arena.String(d.take(d.uvarint()))
	case instant:
		*(*time.Time)(p) = d.time(n.zones)
	case marshaller:
		d.unmarshal(n, p, d.take(d.uvarint()))
	case array:
		d.each(n.elem, p, n.count, depth)
	case structure:
		for i := range n.steps {
			d.value(n.steps[i].node, unsafe.Add(p, n.steps[i].offset), depth)
		}
	default:
		d.reference(n, p, depth)
	}
}

func (d *decoder) each(n *node, p unsafe.Pointer, count, depth int) {
	if n.kind == flat {
		copy(view(p, count*n.size), d.take(uint64(count*n.size)))
		return
	}
	for i := 0; i < count && d.err == nil; i++ {
		d.value(n, unsafe.Add(p, i*n.size), depth)
	}
}

// reference decodes a pointer, slice or map, always into new memory.
func (d *decoder) reference(n *node, p unsafe.Pointer, depth int) {
	if n.kind == slice {
		*(*sliceHeader)(p) = sliceHeader{}
	} else {
		*(*unsafe.Pointer)(p) = nil
	}
	mark := d.uvarint()
	switch {
	case mark == 0:
	case depth == MaxDepth:
		d.fail("it is nested too deeply")
	case n.kind == slice:
		count := d.afford(mark-1, n.elem.least)
		n.makeSlice(p, count)
		d.each(n.elem, (*sliceHeader)(p).data, count, depth+1)
	case n.kind == mapping:
		d.mapping(n, p, mark-1, depth+1)
	case mark > 1:
		d.fail("a flag is neither 0 nor 1")
	case d.afford(1, n.elem.least) == 1:
		target := reflect.New(n.elem.typ).UnsafePointer()
		*(*unsafe.Pointer)(p) = target
		d.value(n.elem, target, depth+1)
	}
}

// makeSlice puts count zero elements in the nil slice at p.
func (n *node) makeSlice(p unsafe.Pointer, count int) {
	var data unsafe.Pointer
	if n.elem.pointerFree || count == 0 {
		data = unsafe.Pointer(unsafe.SliceData(make([]uint64, (count*n.elem.size+7)/8)))
	} else {
		data = reflect.MakeSlice(n.typ, count, count).UnsafePointer()
	}
	*(*sliceHeader)(p) = sliceHeader{data, count, count}
}

func (d *decoder) mapping(n *node, p unsafe.Pointer, claimed uint64, depth int) {
	if n.key.least == 0 && claimed > 1 {
		d.fail("a map repeats its key")
	}
	count := d.afford(claimed, n.key.least+n.elem.least)
	m := reflect.MakeMapWithSize(n.typ, count)
	reflect.NewAt(n.typ, p).Elem().Set(m)
	if count == 0 {
		return
	}
	key, elem := reflect.New(n.key.typ), reflect.New(n.elem.typ)
	for i := 0; i < count && d.err == nil; i++ {
		d.value(n.key, key.UnsafePointer(), depth)
		d.value(n.elem, elem.UnsafePointer(), depth)
		m.SetMapIndex(key.Elem(), elem.Elem())
	}
}

// unmarshal gives the method a zero value and its own bytes, in case it keeps either.
func (d *decoder) unmarshal(n *node, p unsafe.Pointer, data []byte) {
	if d.err != nil {
		return
	}
	reflect.NewAt(n.typ, p).Elem().SetZero()
	if err := n.coder(p).UnmarshalBinary(bytes.Clone(data)); err != nil {
		d.fail(fmt.Sprintf("%v: %v", n.typ, err))
	}
}
