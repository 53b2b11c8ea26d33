package store

import (
	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A Form says how to measure, hash and encode records of type T. It must be safe for
// concurrent use.
//
// A *codec.Codec is the form of ordinary Go values. Their owner may change them, so the
// store keeps copies. Any other form promises that its records never change, and the
// store holds those as they are: it hashes each once, and encodes it only for the disk
// or for Policy.Encoded. Such a record should be large, as a batch of columns is.
type Form[T any] interface {
	// Size returns the memory that the records keep alive.
	Size(records []T) int64
	// AddTo hashes the records' content into h. It may use scratch, which it returns.
	AddTo(h *xxh3.Hasher, records []T, scratch []byte) []byte
	// AppendBatch appends the records' encoding to dst.
	AppendBatch(dst []byte, records []T) []byte
	// DecodeBatch appends to into the records of one such encoding. They must share
	// nothing with src.
	DecodeBatch(src []byte, into []T) ([]T, error)
}

// mutable returns the form's codec, or nil if its records never change.
func mutable[T any](form Form[T]) *codec.Codec[T] {
	c, _ := form.(*codec.Codec[T])
	return c
}

func newContainer[T any](host *task.Host, form Form[T], policy Policy) container[T] {
	switch c := mutable(form); {
	case policy.Encoded:
		return &frames[T]{form: form}
	case c != nil && c.PointerFree():
		return &pages[T]{form: form, offHeap: host.OffHeap}
	case c != nil && c.Shares():
		return &objects[T]{form: form, fingerprint: c.Fingerprint}
	}
	return &objects[T]{form: form}
}
