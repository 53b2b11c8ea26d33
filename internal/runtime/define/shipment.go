package define

import (
	"context"
	"fmt"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// maxInline is the largest argument that travels in a stage's spec, and so through
// the job tracker and in every launch.
const maxInline = 16 << 10

// A Shipment is blobs that stay on the cluster until it is released. Equal content
// is one blob, which goes with the last shipment that has it. A Shipment is for one goroutine.
type Shipment struct {
	App   *driver.App
	Blobs []wire.Digest // for wire.Stage.Blobs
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
	digest, err := s.App.Upload(ctx, content)
	if err == nil {
		s.Blobs = append(s.Blobs, digest)
	}
	return digest, err
}

// Release frees the blobs that no other shipment has, and in the same call to the
// cluster whatever else is named. It works even if ctx is done.
func (s *Shipment) Release(ctx context.Context, also wire.Release) error {
	also.Blobs, s.Blobs = append(also.Blobs, s.Blobs...), nil
	return s.App.Release(ctx, also)
}
