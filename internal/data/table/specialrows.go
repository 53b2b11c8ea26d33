package table

import (
	"encoding/binary"
	"unsafe"
)

// A rowStarts picks out, by its first bytes, a row that needs a closer look. For each
// first byte it has the bits that such rows share, so that one test with no branch
// covers blanks, comments and several words. It may also match rows that are plain.
type rowStarts [256]struct{ mask, bits uint32 }

func (s *rowStarts) clear() {
	for b := range s {
		s[b].mask, s[b].bits = 0, 1
	}
}

// addByte matches every row that starts with b.
func (s *rowStarts) addByte(b byte) { s[b].mask, s[b].bits = 0, 0 }

// addWord matches the first three letters of a word in lower case, in either case.
func (s *rowStarts) addWord(word string) {
	const letters, upper = 0x00dfdfdf, 0x20
	bits := binary.LittleEndian.Uint32([]byte(word + "\x00"))
	entry := s[word[0]]
	if entry.mask == 0 {
		entry.mask = letters
	} else {
		entry.mask &^= entry.bits ^ bits
	}
	entry.bits = bits & entry.mask
	s[word[0]], s[word[0]-upper] = entry, entry
}

// at reports whether the row at p matches. Eight bytes must be there to read.
func (s *rowStarts) at(p unsafe.Pointer) bool {
	word := uint32(wordAt(p))
	entry := &s[byte(word)]
	return word&entry.mask == entry.bits
}

// isSpecial is the exact test for which s.specialStarts is the quick one. With it a name that
// merely starts as "Subtotal" does keeps to the fast path.
func (s *scanner) isSpecial(at int) bool {
	if start := s.specialStarts[s.text[at]]; start.mask == 0 {
		return start.bits == 0
	}
	end := at
	for !s.endsCell(s.text[end]) {
		end++
	}
	return aggregateOf(bare(s.text[at:end])) != Unlabelled
}

// match is at for a cell of at least three bytes.
func (s *rowStarts) match(cell string) bool {
	entry := &s[cell[0]]
	return (uint32(cell[0])|uint32(cell[1])<<8|uint32(cell[2])<<16)&entry.mask == entry.bits
}
