package store

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/tandem/internal/base/meter"
)

// pages holds pointer-free records outside the Go heap, where they cost the
// collector nothing and, once sealed, can't be written to.
type pages[T any] struct {
	form    Form[T]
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

func (p *pages[T]) add(c chunk[T]) (size int64, err error) {
	for batch := c.records; len(batch) > 0; {
		if n := len(p.batches); n == 0 || len(p.batches[n-1]) == cap(p.batches[n-1]) {
			if err := p.grow(); err != nil {
				return 0, err
			}
		}
		last := &p.batches[len(p.batches)-1]
		n := min(len(batch), cap(*last)-len(*last))
		size += pageBytes[T](len(*last)+n) - pageBytes[T](len(*last))
		*last, batch = append(*last, batch[:n]...), batch[n:]
		p.offHeap(int64(n * sizeOf[T]()))
	}
	return size, nil
}

// pageBytes returns the size of the whole pages that count records take.
func pageBytes[T any](count int) int64 {
	page := os.Getpagesize()
	return int64((count*sizeOf[T]() + page - 1) / page * page)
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

func (p *pages[T]) read(_ *meter.Meter, yield func([]T) bool) error {
	slices.Values(p.batches)(yield)
	return nil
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
			frame = p.form.AppendBatch(frame[:0], piece)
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
