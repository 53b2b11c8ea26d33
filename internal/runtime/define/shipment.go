package define

import (
	"context"
	"fmt"
	"sync"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// maxInline is the largest argument that travels in a stage's spec, and so through
// the raft log and in every launch.
const maxInline = 16 << 10

// A Shipment is blobs that stay on the cluster until it is released. Equal content
// is one blob, which goes with the last shipment that has it.
type Shipment struct {
	App   *driver.App
	Blobs []wire.Digest // for wire.Stage.Blobs
}

// holders counts an application's shipments of each blob.
type holders struct {
	// Uploads share this and releases don't, so that a blob which an upload has
	// found on the cluster isn't released before it is counted.
	traffic sync.RWMutex

	mu    sync.Mutex
	count map[wire.Digest]int
}

// Call returns call as it should travel: a large argument is left in a blob.
func (s *Shipment) Call(ctx context.Context, call Call) (Call, error) {
	if len(call.Argument) <= maxInline {
		return call, nil
	}
	digest, err := s.Add(ctx, driver.Bytes(call.Argument))
	if err != nil {
		return Call{}, fmt.Errorf("send the argument of %s: %w", call.Name, err)
	}
	return Call{Name: call.Name, Blob: digest}, nil
}

// Add uploads a blob.
func (s *Shipment) Add(ctx context.Context, content driver.Content) (wire.Digest, error) {
	h := driver.State[holders](s.App)
	h.traffic.RLock()
	defer h.traffic.RUnlock()
	digest, err := s.App.Upload(ctx, content)
	if err != nil {
		return "", err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.count == nil {
		h.count = map[wire.Digest]int{}
	}
	h.count[digest]++
	s.Blobs = append(s.Blobs, digest)
	return digest, nil
}

// Release frees the blobs that no other shipment has, and in the same call to the
// cluster whatever else is named. It works even if ctx is done.
func (s *Shipment) Release(ctx context.Context, also wire.Release) error {
	if len(s.Blobs) > 0 {
		h := driver.State[holders](s.App)
		h.traffic.Lock()
		defer h.traffic.Unlock()
		for _, digest := range s.Blobs {
			if h.count[digest]--; h.count[digest] == 0 {
				delete(h.count, digest)
				also.Blobs = append(also.Blobs, digest)
			}
		}
		s.Blobs = nil
	}
	if len(also.Blobs)+len(also.Stages)+len(also.Datasets) == 0 {
		return nil
	}
	return s.App.Release(ctx, also)
}
