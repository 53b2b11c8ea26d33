package store

import (
	"errors"
	"os"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// A Lease keeps a partition readable, and safe from eviction, until it is closed.
type Lease struct {
	Place Place // InMemory or OnDisk
	Size  int64
	Note  any // as given to Commit

	store  *Store
	entry  *entry
	memory *resident
	file   *os.File
}

// Open returns a partition. If it isn't here, the lease is nil and the place says why.
func (s *Store) Open(id wire.Partition) (*Lease, Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.datasets[id.Dataset][id.Index]
	if e == nil {
		return nil, Unknown
	}
	lease := &Lease{Place: e.place, Size: e.size, Note: e.note, store: s, entry: e, memory: e.memory}
	switch e.place {
	case InMemory:
		e.memory.users++
		s.recent.MoveToBack(e.element)
		return lease, e.place
	case OnDisk:
		var err error
		lease.file, err = os.Open(e.file)
		if err == nil {
			return lease, e.place
		}
		s.drop(e, Unknown)
	}
	return nil, e.place
}

// Read passes on the partition's records while yield returns true. A batch is good
// only during the call. A partition that can't be read is dropped.
//
// Pointer-free records come straight from read-only pages, so a write faults. Others
// come as a shallow copy, and Intact finds a change to what a codec's records refer to.
func Read[T any](l *Lease, m *meter.Meter, form Form[T], yield func([]T) bool) error {
	if l.file != nil {
		err := decodeAll(m, form, func(decode func([]byte) bool) error { return readFrames(m, l.file, l.Size, decode) }, yield)
		if err != nil {
			l.discard()
		}
		return err
	}
	return l.memory.anyContainer.(container[T]).read(m, yield)
}

// decodeAll passes on the batches of the frames that source gives.
func decodeAll[T any](m *meter.Meter, form Form[T], source func(decode func([]byte) bool) error, yield func([]T) bool) error {
	var batch []T
	var err error
	failure := source(func(frame []byte) bool {
		left := m.Enter(meter.Parse)
		batch, err = form.DecodeBatch(frame, batch[:0])
		m.Enter(left)
		return err == nil && yield(batch)
	})
	return errors.Join(failure, err)
}

// Holds reports whether an address is in the partition's read-only pages.
func (l *Lease) Holds(address uintptr) bool {
	if l.memory == nil {
		return false
	}
	pages, ok := l.memory.anyContainer.(interface{ holds(uintptr) bool })
	return ok && pages.holds(address)
}

// Intact reports whether the records are still as they were stored. If any reader
// has changed them, it drops the partition.
func (l *Lease) Intact() bool {
	if l.memory == nil || l.memory.intact() {
		return true
	}
	l.discard()
	return false
}

// Close ends the lease.
func (l *Lease) Close() {
	if l.file != nil {
		_ = l.file.Close() // it was only read
		return
	}
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	l.store.unref(l.memory)
}

func (l *Lease) discard() {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if l.entry.place == InMemory || l.entry.place == OnDisk {
		l.store.drop(l.entry, Unknown)
	}
}
