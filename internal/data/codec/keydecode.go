package codec

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"time"
	"unsafe"
)

func (d *decoder) key(k *keyNode, p unsafe.Pointer) {
	switch k.as {
	case keyInteger:
		storeTop(p, d.top(k.size)^k.sign, k.size)
	case keyFloat:
		word := d.top(k.size)
		if word&topBit == 0 {
			word = ^word ^ topBit
		}
		storeTop(p, word^topBit, k.size)
	case keyBoolean:
		*(*bool)(p) = d.flag()
	case keyText:
		if k.kind == text {
			*(*string)(p) = d.arena.String(d.keyText(k.last))
		} else {
			*(*[]byte)(p) = append([]byte(nil), d.keyText(k.last)...)
		}
	case keyInstant:
		*(*time.Time)(p) = time.Unix(int64(d.top(8)^topBit), int64(d.top(4)>>32)).UTC()
	case keyMarshaller:
		d.unmarshal(k.node, p, d.keyText(k.last))
	case keyTuple:
		for _, part := range k.parts {
			d.key(part, unsafe.Add(p, part.offset))
		}
	case keyPointer:
		var target unsafe.Pointer
		if d.flag() {
			target = reflect.New(k.elem.typ).UnsafePointer()
			d.key(k.parts[0], target)
		}
		*(*unsafe.Pointer)(p) = target
	case keySlice:
		s := (*sliceHeader)(p)
		for *s = (sliceHeader{}); d.flag(); s.len++ {
			if s.len == s.cap {
				reflect.NewAt(k.typ, p).Elem().Grow(1)
			}
			d.key(k.parts[0], unsafe.Add(s.data, s.len*k.elem.size))
		}
	}
}

// top reads a big-endian number of size bytes as the top of a word.
func (d *decoder) top(size int) uint64 {
	var word [8]byte
	copy(word[:], d.take(uint64(size)))
	return binary.BigEndian.Uint64(word[:])
}

func storeTop(p unsafe.Pointer, word uint64, size int) {
	switch size {
	case 8:
		*(*uint64)(p) = word
	case 4:
		*(*uint32)(p) = uint32(word >> 32)
	case 2:
		*(*uint16)(p) = uint16(word >> 48)
	default:
		*(*uint8)(p) = uint8(word >> 56)
	}
}

// keyText may return part of the input.
func (d *decoder) keyText(last bool) []byte {
	if last {
		return d.take(uint64(len(d.src)))
	}
	escaped, rest, ok := bytes.Cut(d.src, []byte(textEnd))
	if !ok {
		d.fail("a key's text has no end")
		return nil
	}
	d.src = rest
	if bytes.IndexByte(escaped, 0) < 0 {
		return escaped
	}
	return bytes.ReplaceAll(escaped, []byte(textZero), []byte{0})
}
