package shuffle

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAKeyPacksAlikeWhereverItLiesAndUnpacks(t *testing.T) {
	size := os.Getpagesize()
	memory := must(unix.Mmap(-1, 0, 3*size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE))
	t.Cleanup(func() { must(0, unix.Munmap(memory)) })
	page := memory[size : 2*size] // Reading beyond either of its ends is a crash.
	must(0, unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE))
	s := seeds{1, 2}
	for length := range packedSize {
		key := "\xff\x00abcdefghijkl\xfe"[:length]
		atStart, atEnd := page[:length], page[size-length:]
		copy(atStart, key)
		copy(atEnd, key)
		packed := make([]packedKey, 3)
		s.pack([]string{key, stringOf(atStart), stringOf(atEnd)}, packed, make([]uint64, 3))
		if got := packed[0].unpack(new([packedSize]byte)); string(got) != key || packed[1] != packed[0] || packed[2] != packed[0] {
			t.Errorf("%q packs as %x, and unpacks as %q", key, packed, got)
		}
	}
}
