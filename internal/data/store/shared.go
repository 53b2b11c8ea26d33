package store

import (
	"sync"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

type sharedValue struct {
	loading  sync.Mutex
	value    any
	checksum uint64
	size     int64 // under the store's lock
}

// Shared returns the executor's one copy of what load makes of a blob or of a
// stage's output. It stays until that is released or has another checksum, and its size
// comes out of the room for partitions.
func Shared[K wire.Digest | wire.StageID, T any](t *task.Context, key K, checksum uint64, load func() (value T, size int64, err error)) (T, error) {
	s := Of(t.Host)
	s.mu.Lock()
	shared := s.shared[key]
	if shared == nil {
		shared = new(sharedValue)
		if t.Err() == nil { // A killed attempt may have outlasted the release of key.
			s.shared[key] = shared
		}
	}
	s.mu.Unlock()

	shared.loading.Lock()
	defer shared.loading.Unlock()
	// Values of two types can be one blob. The second then replaces the first.
	if value, ok := shared.value.(T); ok && shared.checksum == checksum {
		return value, nil
	}
	value, size, err := load()
	if err != nil {
		return value, err
	}
	shared.value, shared.checksum = value, checksum
	s.mu.Lock()
	if s.shared[key] == shared {
		s.host.Cached.Add(size - shared.size)
		shared.size = size
	}
	s.mu.Unlock()
	s.reserve(t.Meter, 0, 0)
	return value, nil
}

func (s *Store) unshare(key any) {
	if shared := s.shared[key]; shared != nil {
		s.host.Cached.Add(-shared.size)
		delete(s.shared, key)
	}
}
