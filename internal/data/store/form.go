package store

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/tandem/internal/data/codec"
)

// frameSize is about how many bytes are encoded, reserved or read at a time.
const frameSize = 64 << 10

// A form is one way to hold a partition in memory.
type form interface {
	// encode passes on the records as frames, each one encoded batch, in a reused buffer.
	encode(write func(frame []byte))
	// intact reports whether the records are still as they were stored.
	intact() bool
	free()
}

// pages holds pointer-free records outside the Go heap, where they cost the
// collector nothing and, once sealed, can't be written to.
type pages[T any] struct {
	codec   *codec.Codec[T]
	mapped  [][]byte
	batches [][]T // one in each mapping
	offHeap func(change int64)
}

// Mappings double in size. Their pages take memory only when they are filled.
const (
	firstMapping = 64 << 10
	doublings    = 7
)

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// perFrame is how many pointer-free records go in a frame.
func perFrame[T any]() int { return max(frameSize/max(sizeOf[T](), 1), 1) }

func (p *pages[T]) append(batch []T) error {
	for len(batch) > 0 {
		if n := len(p.batches); n == 0 || len(p.batches[n-1]) == cap(p.batches[n-1]) {
			if err := p.grow(); err != nil {
				return err
			}
		}
		last := &p.batches[len(p.batches)-1]
		n := min(len(batch), cap(*last)-len(*last))
		*last, batch = append(*last, batch[:n]...), batch[n:]
		p.offHeap(int64(n * sizeOf[T]()))
	}
	return nil
}

func (p *pages[T]) grow() error {
	size := max(sizeOf[T](), 1)
	count := max(firstMapping<<min(len(p.mapped), doublings)/size, 1)
	mapped, err := unix.Mmap(-1, 0, count*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return os.NewSyscallError("mmap", err)
	}
	p.mapped = append(p.mapped, mapped)
	p.batches = append(p.batches, unsafe.Slice((*T)(unsafe.Pointer(&mapped[0])), count)[:0])
	return nil
}

func (p *pages[T]) seal() error {
	for i, mapped := range p.mapped {
		p.batches[i] = slices.Clip(p.batches[i])
		if err := unix.Mprotect(mapped, unix.PROT_READ); err != nil {
			return os.NewSyscallError("mprotect", err)
		}
	}
	return nil
}

// size counts whole pages, with the part of the last that isn't used.
func (p *pages[T]) size() (total int64) {
	page := os.Getpagesize()
	for _, batch := range p.batches {
		total += int64((len(batch)*sizeOf[T]() + page - 1) / page * page)
	}
	return total
}

func (p *pages[T]) holds(address uintptr) bool {
	return slices.ContainsFunc(p.mapped, func(mapped []byte) bool {
		return address-uintptr(unsafe.Pointer(&mapped[0])) < uintptr(len(mapped))
	})
}

func (p *pages[T]) encode(write func([]byte)) {
	var frame []byte
	for _, batch := range p.batches {
		for piece := range slices.Chunk(batch, perFrame[T]()) {
			frame = p.codec.AppendBatch(frame[:0], piece)
			write(frame)
		}
	}
}

func (p *pages[T]) intact() bool { return true }

func (p *pages[T]) free() {
	for _, batch := range p.batches {
		p.offHeap(-int64(len(batch) * sizeOf[T]()))
	}
	for _, mapped := range p.mapped {
		_ = unix.Munmap(mapped) // it fails only for what isn't a mapping
	}
	p.mapped, p.batches = nil, nil
}

// objects holds records on the heap. If a reader could change them, through a
// slice, map or pointer, each batch has a fingerprint to show it.
type objects[T any] struct {
	codec        *codec.Codec[T]
	batches      [][]T
	fingerprints []uint64
}

func (o *objects[T]) append(batch []T) {
	o.batches = append(o.batches, batch)
	if o.codec.Shares() {
		o.fingerprints = append(o.fingerprints, o.codec.Fingerprint(batch))
	}
}

func (o *objects[T]) encode(write func([]byte)) {
	var frame []byte
	for _, batch := range o.batches {
		frame = o.codec.AppendBatch(frame[:0], batch)
		write(frame)
	}
}

func (o *objects[T]) intact() bool {
	var err error
	defer codec.Recover(&err) // a change may have left a value with no encoding
	for i, fingerprint := range o.fingerprints {
		if o.codec.Fingerprint(o.batches[i]) != fingerprint {
			return false
		}
	}
	return true
}

func (o *objects[T]) free() {}

// frames holds records encoded.
type frames [][]byte

func (f *frames) encode(write func([]byte)) {
	for _, frame := range *f {
		write(frame)
	}
}

func (f *frames) intact() bool { return true }
func (f *frames) free()        {}
