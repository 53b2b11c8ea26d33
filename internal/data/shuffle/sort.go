package shuffle

import (
	"bytes"
	"math/bits"
	"slices"
)

const (
	beyondPrefix = 9  // a ref's left, when its key goes on past its prefix
	fewRefs      = 32 // are quicker to sort by insertion
)

func newRef(key []byte, place uint32) ref {
	return ref{prefix(key), uint32(min(len(key), beyondPrefix)), place}
}

func (b *buffer) key(r ref) []byte {
	var found record
	found.cut(b.from(r.place))
	return found.key
}

// sort orders refs by key, and keeps the order of equal ones.
func (b *buffer) sort(refs []ref) {
	if len(refs) > fewRefs {
		b.spare = slices.Grow(b.spare[:0], len(refs))
	}
	b.radixSort(refs, 0)
}

// radixSort sorts refs whose keys agree in their first depth bytes. It splits them
// on the first eight bits at which their prefixes differ, and reads the records
// only when the prefixes are used up.
func (b *buffer) radixSort(refs []ref, depth int) {
	for len(refs) > fewRefs {
		first := refs[0]
		var prefixes uint64
		var lefts uint32
		for _, r := range refs {
			prefixes |= r.prefix ^ first.prefix
			lefts |= r.left ^ first.left
		}
		switch {
		case prefixes != 0:
			b.split(refs, uint(max(bits.Len64(prefixes)-8, 0)), depth)
			return
		case lefts != 0: // padding hides the difference, so the shorter key is less
			for i := range refs {
				refs[i].prefix = uint64(refs[i].left)
			}
		case first.left < beyondPrefix:
			return
		default:
			depth += 8
			for i, r := range refs {
				refs[i] = newRef(b.key(r)[depth:], r.place)
			}
		}
	}
	b.insertionSort(refs)
}

func (b *buffer) split(refs []ref, shift uint, depth int) {
	shift &= 63
	var ends [256]uint32
	for _, r := range refs {
		ends[byte(r.prefix>>shift)]++
	}
	var start uint32
	for digit, count := range &ends {
		ends[digit], start = start, start+count
	}
	spare := b.spare[:len(refs)]
	for _, r := range refs {
		digit := byte(r.prefix >> shift)
		spare[ends[digit]] = r
		ends[digit]++
	}
	copy(refs, spare)
	start = 0
	for _, end := range &ends {
		if end-start > 1 {
			b.radixSort(refs[start:end], depth)
		}
		start = end
	}
}

func (b *buffer) insertionSort(refs []ref) {
	for i := 1; i < len(refs); i++ {
		r, at := refs[i], i
		for ; at > 0; at-- {
			before := refs[at-1]
			if before.prefix < r.prefix || before.prefix == r.prefix && !b.lessPastPrefix(r, before) {
				break
			}
			refs[at] = before
		}
		refs[at] = r
	}
}

func (b *buffer) lessPastPrefix(x, y ref) bool {
	if x.left < beyondPrefix || y.left < beyondPrefix {
		return x.left < y.left
	}
	return bytes.Compare(b.key(x), b.key(y)) < 0
}
