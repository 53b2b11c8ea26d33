package parquetfile

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"example.com/tandem/internal/base/version"
	"example.com/tandem/internal/data/columns"
)

// A Codec is a way to compress pages.
type Codec = format.CompressionCodec

// The codecs that are written.
const (
	Uncompressed = format.Uncompressed
	Snappy       = format.Snappy
	Gzip         = format.Gzip
	Zstd         = format.Zstd
)

// A row group ends at either of these, so that readers can share a file out and skip parts of it.
const (
	groupBytes = 128 << 20
	groupRows  = 1 << 20
)

// A Writer writes one file. It holds a row group in memory, compressed, until that is full.
type Writer struct {
	to      *bufio.Writer
	offset  int64
	memory  int64
	root    *shredder
	columns []*columnWriter
	rows    int64 // in the current row group
	footer  footer[[]rowGroup]
}

// NewWriter starts a file whose row groups take about as much memory as is given, at most.
// The schema must have passed CheckSchema.
func NewWriter(to io.Writer, schema columns.Schema, codec Codec, memory int64) *Writer {
	w := &Writer{to: bufio.NewWriterSize(to, 64<<10), memory: min(memory, groupBytes)}
	w.footer = footer[[]rowGroup]{Version: 1, RowGroups: []rowGroup{}, CreatedBy: "tandem version " + version.String()}
	w.footer.Schema = []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(schema)))}}
	w.root = &shredder{}
	for _, field := range schema {
		w.root.children = append(w.root.children, w.addField(field, nil, 0, 0))
	}
	// Each column holds a page and a dictionary besides its finished pages.
	pageSize := min(max(int(w.memory)/(8*len(w.columns)), 4<<10), 1<<20)
	shared := &pageBuffers{codec: codec}
	for _, column := range w.columns {
		column.pageSize, column.buffers = pageSize, shared
		w.footer.ColumnOrders = append(w.footer.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	w.write([]byte(magic))
	return w
}

// SetProperty leaves some text in the footer, under a new name.
func (w *Writer) SetProperty(name, text string) {
	w.footer.Properties = append(w.footer.Properties, format.KeyValue{Key: name, Value: text})
}

// Write appends the rows that a batch selects. It keeps nothing of the batch. An error that
// is a *columns.ValueError is about the rows, and any other is from storage.
func (w *Writer) Write(batch columns.Batch) error {
	entries := slices.Grow(w.root.entries[:0], batch.Count())
	for row := range batch.Rows() {
		entries = append(entries, entry{index: int32(row)})
	}
	w.root.entries = entries
	for i, column := range w.root.children {
		if err := column.shred(batch.Columns[i], entries); err != nil {
			return err
		}
	}
	w.rows += int64(len(entries))
	held := 0
	for _, column := range w.columns {
		held += column.held()
	}
	if int64(held) < w.memory && w.rows < groupRows {
		return nil
	}
	return w.flushGroup()
}

// write leaves an error for the buffer's Flush to return.
func (w *Writer) write(data []byte) {
	_, _ = w.to.Write(data)
	w.offset += int64(len(data))
}

func (w *Writer) flushGroup() error {
	if w.rows == 0 {
		return nil
	}
	group := rowGroup{Rows: w.rows}
	for _, column := range w.columns {
		chunk, pages := column.finishChunk(w.offset)
		for _, page := range pages {
			w.write(page)
		}
		group.Chunks, group.Size = append(group.Chunks, columnChunk{Metadata: chunk}), group.Size+chunk.UncompressedSize
	}
	w.footer.RowGroups, w.footer.Rows, w.rows = append(w.footer.RowGroups, group), w.footer.Rows+w.rows, 0
	return w.to.Flush()
}

// Close writes the last row group and the footer. It leaves the file open.
func (w *Writer) Close() error {
	if err := w.flushGroup(); err != nil {
		return err
	}
	encoded := encodeThrift(&w.footer)
	w.write(append(binary.LittleEndian.AppendUint32(encoded, uint32(len(encoded))), magic...))
	return w.to.Flush()
}

// encodeThrift is for this package's own structures, all of whose values have an encoding.
func encodeThrift(structure any) []byte {
	encoded, err := thrift.Marshal(protocol, structure)
	if err != nil {
		panic(err)
	}
	return encoded
}
