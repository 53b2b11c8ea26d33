package codec

import "unsafe"

// A string that is kept keeps its chunk alive, so chunks are small.
const (
	firstChunk   = 256
	largestChunk = 8 << 10
)

// An Arena makes many strings with few allocations. It never reuses memory, so
// they are safe to keep. The zero Arena is ready; a nil one allocates each string.
type Arena struct {
	free  []byte
	chunk int // the size of the last
	limit int // if positive, no more bytes than this will be asked for
}

// String returns a copy of b.
func (a *Arena) String(b []byte) string {
	if a == nil || len(b) == 0 || len(b) > largestChunk/8 {
		return string(b)
	}
	if len(b) > len(a.free) {
		a.chunk = min(max(2*a.chunk, firstChunk), largestChunk)
		if a.limit > 0 {
			a.chunk = min(a.limit, largestChunk)
			a.limit -= a.chunk
		}
		a.free = make([]byte, max(a.chunk, len(b)))
	}
	s := unsafe.String(&a.free[0], copy(a.free, b))
	a.free = a.free[len(b):]
	return s
}
