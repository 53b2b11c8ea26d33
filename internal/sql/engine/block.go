package engine

import (
	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/sql/plan"
)

// A Block is a batch as one record of a dataset, or of a file between jobs.
type Block struct {
	columns.Batch
	shared int64 // the size of its dictionaries that the block before it has too
}

// MarshalBinary encodes the batch.
func (b *Block) MarshalBinary() ([]byte, error) { return columns.AppendBatch(nil, b.Batch), nil }

// UnmarshalBinary decodes it.
func (b *Block) UnmarshalBinary(data []byte) (err error) {
	b.Batch, err = columns.DecodeBatch(data)
	return err
}

// Form has the store hold blocks as they are, since nothing changes them.
func (Block) Form() store.Form[Block] { return blockForm{} }

// The store passes a form of its own one record at a time.
type blockForm struct{}

func (blockForm) Size(blocks []Block) int64 { return blocks[0].Size() - blocks[0].shared }

func (f blockForm) AddTo(h *xxh3.Hasher, blocks []Block, scratch []byte) []byte {
	scratch = f.AppendBatch(scratch[:0], blocks)
	_, _ = h.Write(scratch)
	return scratch
}

func (blockForm) AppendBatch(dst []byte, blocks []Block) []byte {
	return columns.AppendBatch(dst, blocks[0].Batch)
}

func (blockForm) DecodeBatch(src []byte, into []Block) ([]Block, error) {
	b, err := columns.DecodeBatch(src)
	return append(into, Block{Batch: b}), err
}

// A partForm decodes only the columns that a scan reads.
type partForm struct {
	blockForm
	wanted []bool
}

func formOfColumns(scan *plan.Scan) partForm {
	wanted := make([]bool, len(scan.Table.Schema))
	for _, field := range scan.Fields {
		wanted[field] = true
	}
	return partForm{wanted: wanted}
}

func (f partForm) DecodeBatch(src []byte, into []Block) ([]Block, error) {
	b, err := columns.DecodeColumns(src, func(place int) bool { return place < len(f.wanted) && f.wanted[place] })
	return append(into, Block{Batch: b}), err
}

// A blocker makes blocks of one partition's batches, so that a dictionary counts once.
type blocker struct{ last, current []*columns.Vector }

func (k *blocker) block(b columns.Batch) Block {
	k.last, k.current = k.current, k.last[:0]
	return Block{b, k.sharedBy(b.Columns)}
}

func (k *blocker) sharedBy(vectors []*columns.Vector) (size int64) {
	for _, v := range vectors {
		size += k.sharedBy(v.Children)
		if !v.Type.Kind.Bytes() {
			continue
		}
		if place := len(k.current); v.Dictionary != nil && place < len(k.last) && k.last[place] == v.Dictionary {
			size += v.Dictionary.Size()
		}
		k.current = append(k.current, v.Dictionary)
	}
	return size
}

func (b Block) batch() columns.Batch { return b.Batch }
