package parquetfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
)

// A File is the schema of a Parquet file, and some of its row groups.
type File struct {
	root       *node
	groups     []rowGroup
	createdBy  string
	properties []format.KeyValue
}

// Schema returns the file's columns.
func (f *File) Schema() columns.Schema { return f.root.Type.Fields }

// Property returns the text that the file's writer left under a name, or "".
func (f *File) Property(name string) string {
	for _, property := range f.properties {
		if property.Key == name {
			return property.Value
		}
	}
	return ""
}

// HeadSize is how much of a file Starts needs.
const HeadSize = 64

// Starts reports whether a file starts as Parquet does. Text may start with the same letters,
// but has no control character after them.
func Starts(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PARE")) && bytes.ContainsRune(head, 0) ||
		bytes.HasPrefix(head, []byte(magic)) && bytes.ContainsAny(head, "\x00\x15")
}

// Open reads the footer of a file of the given size. It keeps the row groups whose middle
// byte is at start or after it, and before end, so ranges that cover a file share them out.
func Open(from io.ReaderAt, size, start, end int64) (*File, error) {
	length, err := footerLength(from, size)
	if err != nil {
		return nil, err
	}
	dataEnd := size - length - 8
	f := footer[groupsInRange]{RowGroups: groupsInRange{start: start, end: end, dataEnd: dataEnd}}
	if err := decodeThrift(bufio.NewReaderSize(io.NewSectionReader(from, dataEnd, length), int(min(length, 1<<20))), &f); err != nil {
		return nil, fmt.Errorf("its footer is damaged: %w", rootCause(err))
	}
	root, leaves, err := parseSchema(f.Schema, calendarOf(f.Properties))
	if err != nil {
		return nil, fmt.Errorf("its schema %w", err)
	}
	for i := range min(len(leaves), len(f.ColumnOrders)) {
		leaves[i].order = f.ColumnOrders[i]
	}
	for _, group := range f.RowGroups.kept {
		if len(group.Chunks) != len(leaves) {
			return nil, fmt.Errorf("its footer is damaged: a row group has %d columns, and the schema has %d", len(group.Chunks), len(leaves))
		}
	}
	return &File{root, f.RowGroups.kept, f.CreatedBy, f.Properties}, nil
}

func footerLength(from io.ReaderAt, size int64) (int64, error) {
	const smallest = int64(len(magic) + 8)
	var tail [8]byte
	if size >= smallest {
		if _, err := from.ReadAt(tail[:], size-8); err != nil {
			return 0, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	switch ending := string(tail[4:]); {
	case ending == "PARE":
		return 0, errors.New("it is encrypted, and tandem doesn't read encrypted Parquet")
	case ending != magic:
		return 0, explainEnding(from, size)
	case length > size-smallest:
		return 0, fmt.Errorf("its footer claims %d bytes, and the whole file has %d", length, size)
	case length > maxFooter:
		return 0, fmt.Errorf("its footer has %d bytes, and the limit is %d MiB", length, maxFooter>>20)
	}
	return length, nil
}

// explainEnding says why a file doesn't end as Parquet does.
func explainEnding(from io.ReaderAt, size int64) error {
	head := make([]byte, min(size, HeadSize))
	if _, err := from.ReadAt(head, 0); err != nil {
		return err
	} else if bytes.HasPrefix(head, []byte(magic)) {
		return errors.New("it is cut short, or is still being written: it starts as a Parquet file, and has no footer at its end")
	} else if other := filesys.BinaryFormat(head); other != "" {
		return errors.New("it isn't a Parquet file: it is " + other)
	}
	return errors.New("it isn't a Parquet file")
}

// rootCause drops the library's account of the fields that it was in.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it ends too soon")
	}
	return err
}

// groupsInRange is decoded in place of the list of row groups, and keeps only a range's, so
// that a task's memory doesn't grow with its file.
type groupsInRange struct {
	start, end int64
	dataEnd    int64 // where the footer starts

	kept []rowGroup
	rows int64
}

func (groupsInRange) Type() thrift.Type                                   { return thrift.LIST }
func (groupsInRange) NullFunc() thrift.NullFunc                           { return nil }
func (groupsInRange) EncodeFunc(thrift.EncodeFuncCache) thrift.EncodeFunc { return nil }

func (groupsInRange) DecodeFunc(cache thrift.DecodeFuncCache) thrift.DecodeFunc {
	decodeGroup := thrift.DecodeFuncFor[rowGroup](cache)
	return func(r thrift.Reader, into reflect.Value, flags thrift.Flags) error {
		groups := into.Addr().Interface().(*groupsInRange)
		list, err := r.ReadList()
		for i := int32(0); i < list.Size && err == nil; i++ {
			var group rowGroup
			if err = decodeGroup(r, reflect.ValueOf(&group).Elem(), flags); err == nil {
				err = groups.add(group)
			}
		}
		return err
	}
}

func (g *groupsInRange) add(group rowGroup) error {
	if group.Rows == 0 {
		return nil
	}
	if group.Rows < 0 || g.rows+group.Rows < 0 || len(group.Chunks) == 0 {
		return fmt.Errorf("a row group claims %d rows in %d columns", group.Rows, len(group.Chunks))
	}
	first, last := g.dataEnd, int64(0)
	for i := range group.Chunks {
		chunk := &group.Chunks[i].Metadata
		start := chunk.start()
		if other := group.Chunks[i].OtherFile; other != "" {
			return fmt.Errorf("its data is in another file, %q", other)
		}
		if start < int64(len(magic)) || chunk.Size <= 0 || chunk.Size > g.dataEnd-start {
			return fmt.Errorf("column %q claims %d bytes from byte %d on, and the data ends at byte %d", chunk.Path, chunk.Size, start, g.dataEnd)
		}
		if chunk.Values < group.Rows {
			return fmt.Errorf("a row group claims %d rows, and its column %q has %d values", group.Rows, chunk.Path, chunk.Values)
		}
		first, last = min(first, start), max(last, start+chunk.Size)
	}
	group.firstRow, g.rows = g.rows, g.rows+group.Rows
	if middle := first + (last-first)/2; g.start <= middle && middle < g.end {
		g.kept = append(g.kept, group)
	}
	return nil
}
