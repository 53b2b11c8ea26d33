package store

import (
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// reserve takes size bytes of the budget for a dataset, if evicting others can
// make the room.
func (s *Store) reserve(m *meter.Meter, size int64, dataset wire.DatasetID) bool {
	if s.take(size) {
		return true
	}
	s.evicting.Lock()
	defer s.evicting.Unlock()
	for !s.take(size) {
		victim, memory := s.victim(size, dataset)
		if victim == nil {
			return false
		}
		s.evict(m, victim, memory)
	}
	return true
}

func (s *Store) take(size int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fits := s.host.Cached.Load()+size <= s.host.CacheMemory()
	if fits {
		s.host.Cached.Add(size)
	}
	return fits
}

// victim chooses the least recently used partition that no task is reading. It
// spares the dataset being stored: a scan that evicted its own partitions would
// find none of them there the next time.
func (s *Store) victim(size int64, spared wire.DatasetID) (*entry, *resident) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > s.host.CacheMemory() {
		return nil, nil
	}
	for element := s.recent.Front(); element != nil; element = element.Next() {
		if e := element.Value.(*entry); e.Dataset != spared && e.memory.users == 1 {
			e.memory.users++
			return e, e.memory
		}
	}
	return nil, nil
}

// evict moves a partition to disk if its policy allows. If it can't be written it
// is dropped, and lineage will make it again.
func (s *Store) evict(m *meter.Meter, e *entry, memory *resident) {
	var file *fileWriter
	if e.policy.Disk {
		defer m.Enter(m.Enter(meter.Spill))
		file = s.createFile(m)
		memory.encode(file.write)
		if file.close() != nil || !memory.intact() {
			file.remove()
			file = nil
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unref(memory)
	switch {
	case e.memory != memory: // released meanwhile
		file.remove()
	case file == nil:
		s.drop(e, Evicted)
	default:
		s.vacate(e)
		e.place, e.file, e.size = OnDisk, file.name, file.size
		s.report(e)
	}
}
