package shuffle

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestAKeyPacksAlikeWhereverItLies(t *testing.T) {
	page := os.Getpagesize()
	memory := must(unix.Mmap(-1, 0, 2*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE))
	t.Cleanup(func() { must(0, unix.Munmap(memory)) })
	must(0, unix.Mprotect(memory[page:], unix.PROT_NONE)) // so that reading too far is a crash
	for i := range page {
		memory[i] = byte(0xff - i%64)
	}
	s := seeds{1, 2}
	packed, hashes := make([]packedKey, 1), make([]uint64, 1)
	seen := map[packedKey]string{}
	for start := page - 40; start < page; start++ {
		for end := start; end <= page; end++ {
			key := unsafe.String(&memory[start], end-start)
			if s.pack([]string{key}, packed, hashes); packed[0] != s.packCarefully(key) {
				t.Fatalf("%q at %d packs as %x, and otherwise as %x", key, start, packed[0], s.packCarefully(key))
			}
			if other, taken := seen[packed[0]]; taken && other != key {
				t.Fatalf("%q and %q pack alike", key, other)
			}
			seen[packed[0]] = key
		}
	}
}
