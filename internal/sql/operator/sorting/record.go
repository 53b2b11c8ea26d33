package sorting

import (
	"encoding/binary"

	"example.com/tandem/internal/data/columns"
)

// A layout says how a row's values lie in a record, which lasts no longer than its task. Each value
// begins with a number that is 0 for a null. Otherwise it is one more than a Bool's bit, a string's
// length or a collection's size. The value's bytes or parts follow.
type layout []field

type field struct {
	columns.Type
	width int
	parts layout
}

func newLayout(schema columns.Schema) layout {
	l := make(layout, len(schema))
	for i, f := range schema {
		l[i] = field{f.Type, f.Type.Width(), newLayout(f.Type.Fields)}
	}
	return l
}

func (l layout) appendRow(dst []byte, vectors []*columns.Vector, row int) []byte {
	for i, v := range vectors {
		switch f := &l[i]; {
		case v.IsNull(row):
			dst = append(dst, 0)
		case f.width > 0:
			dst = append(append(dst, 1), v.Data[row*f.width:(row+1)*f.width]...)
		case f.Kind.Bytes():
			text := v.Text(row)
			dst = append(binary.AppendUvarint(dst, uint64(1+len(text))), text...)
		case f.Kind == columns.Bool:
			dst = append(dst, 1+v.Data[row>>3]>>(row&7)&1)
		case f.Kind == columns.Struct:
			dst = f.parts.appendRow(append(dst, 1), v.Children, row)
		default:
			start, end := int(v.Offsets[row]), int(v.Offsets[row+1])
			dst = binary.AppendUvarint(dst, uint64(1+end-start))
			for element := start; element < end; element++ {
				dst = f.parts.appendRow(dst, v.Children, element)
			}
		}
	}
	return dst
}

// read adds the value that src begins with, and returns the rest.
func (f *field) read(out *columns.Builder, src []byte) []byte {
	head, size := binary.Uvarint(src)
	n, src := int(head)-1, src[size:]
	switch {
	case head == 0:
		out.AppendNull()
		return src
	case f.Kind == columns.Bool:
		out.AppendBool(n == 1)
		return src
	case f.Kind == columns.Struct:
		for i := range f.parts {
			src = f.parts[i].read(out.Child(i), src)
		}
	case f.Kind.Nested():
		for range n {
			src = f.parts[0].read(out.Child(0), src)
		}
	default:
		n += f.width
		out.Data, src = append(out.Data, src[:n]...), src[n:]
	}
	out.End()
	return src
}

// A batchBuilder turns records back into columns.
type batchBuilder struct {
	layout     layout
	columns    []*columns.Builder
	rows, room int // room is in bytes
}

func (l layout) newBatch(rows int64, bytes int) *batchBuilder {
	b := &batchBuilder{layout: l, room: bytes}
	for _, f := range l {
		b.columns = append(b.columns, columns.NewBuilder(f.Type, min(int(min(rows, columns.BatchRows)), bytes/len(l))))
	}
	return b
}

func (b *batchBuilder) add(record []byte) {
	b.rows, b.room = b.rows+1, b.room-len(record)
	for i, out := range b.columns {
		record = b.layout[i].read(out, record)
	}
}

func (b *batchBuilder) full() bool { return b.rows == columns.BatchRows || b.room <= 0 }

func (b *batchBuilder) finish() columns.Batch {
	batch := columns.Batch{Len: b.rows, Columns: make([]*columns.Vector, len(b.columns))}
	for i, out := range b.columns {
		batch.Columns[i] = out.Finish()
	}
	return batch
}
