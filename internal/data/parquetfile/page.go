package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"example.com/tandem/internal/data/columns"
)

const oldDictionary = format.PlainDictionary //nolint:staticcheck // Spark still writes it.

// A pageReader goes through the pages of one column chunk.
type pageReader struct {
	*node
	from       *chunkStream
	codec      format.CompressionCodec
	unread     int64 // values that the chunk's later pages must hold
	dictionary *columns.Vector
	longest    int // of the dictionary's strings

	// These are what is left of the current page. Its values are in indexes if those
	// are into the dictionary or are booleans, and otherwise in plain.
	entries                  int
	repetitions, definitions runDecoder
	indexed                  bool
	indexes                  runDecoder
	plain                    []byte

	stored, content []byte // buffers that each page reuses
}

// nextPage moves on to the next page of data, which may have no entries.
func (p *pageReader) nextPage() error {
	if p.unread == 0 {
		return errors.New("it has fewer rows than its row group claims")
	}
	header, err := p.readStored()
	switch {
	case err != nil:
		return err
	case header.Type == format.DictionaryPage && header.Dictionary.Valid:
		return p.readDictionary(header)
	case header.Type == format.DataPage && header.Data.Valid:
		return p.startV1(header)
	case header.Type == format.DataPageV2 && header.DataV2.Valid:
		return p.startV2(header)
	case header.Type == format.IndexPage:
		return nil
	}
	return fmt.Errorf("a page has the unknown type %d, or lacks its header", header.Type)
}

func (p *pageReader) readStored() (header pageHeader, err error) {
	if err := decodeThrift(p.from, &header); err != nil {
		return header, fmt.Errorf("a page's header is damaged: %w", rootCause(err))
	}
	if header.Size < 0 || int64(header.Size) > p.from.left {
		return header, fmt.Errorf("a page claims %d bytes, and its column has %d left", header.Size, p.from.left)
	}
	if size := max(header.Size, header.UncompressedSize); size > maxPage || header.UncompressedSize < 0 {
		return header, fmt.Errorf("a page claims %d bytes, and the limit is %d MiB", uint32(size), maxPage>>20)
	}
	p.stored = slices.Grow(p.stored[:0], int(header.Size))[:header.Size]
	if _, err := io.ReadFull(p.from, p.stored); err != nil {
		return header, err
	}
	if header.Checksum.Valid && uint32(header.Checksum.V) != crc32.ChecksumIEEE(p.stored) {
		return header, errors.New("a page doesn't match its checksum, so the file is damaged")
	}
	return header, nil
}

func (p *pageReader) decompress(packed []byte, size int) (_ []byte, err error) {
	if p.codec == format.Uncompressed {
		return packed, nil
	} else if size == 0 { // Some writers store no bytes for this, which no codec accepts.
		return nil, nil
	}
	p.content, err = decompress(p.codec, p.content, packed, size)
	return p.content, err
}

func (p *pageReader) readDictionary(header pageHeader) error {
	plain, err := p.decompress(p.stored, int(header.UncompressedSize))
	if err != nil {
		return err
	}
	if encoding := header.Dictionary.V.Encoding; p.dictionary != nil || p.leaf.physical == format.Boolean || encoding != format.Plain && encoding != oldDictionary {
		return errors.New("it has a second dictionary, or one that the format doesn't allow")
	}
	p.dictionary = p.newVector(0)
	_, err = p.leaf.appendPlain(p.dictionary, plain, int(uint32(header.Dictionary.V.NumValues)))
	for i := 1; i < len(p.dictionary.Offsets); i++ {
		p.longest = max(p.longest, int(p.dictionary.Offsets[i]-p.dictionary.Offsets[i-1]))
	}
	return err
}

func (p *pageReader) startV1(header pageHeader) error {
	page := header.Data.V
	data, err := p.decompress(p.stored, int(header.UncompressedSize))
	if err == nil {
		err = p.count(page.Values)
	}
	if err == nil {
		p.repetitions, data, err = cutLevels(data, p.repetition, page.RepetitionEncoding, p.entries)
	}
	if err == nil {
		p.definitions, data, err = cutLevels(data, p.defined, page.DefinitionEncoding, p.entries)
	}
	if err != nil {
		return err
	}
	return p.startValues(page.Encoding, data)
}

// cutLevels takes one kind of level off the start of a page of version 1.
func cutLevels(data []byte, greatest uint8, encoding format.Encoding, entries int) (runDecoder, []byte, error) {
	levels := runDecoder{width: bits.Len8(greatest)}
	if greatest == 0 {
		return levels, data, nil
	}
	if encoding != format.RLE {
		return levels, nil, fmt.Errorf("it has %d levels in the encoding %v, which tandem doesn't read", entries, encoding)
	}
	var err error
	levels.data, data, err = cutPrefixed(data)
	return levels, data, err
}

// cutPrefixed takes off bytes that follow their own length.
func cutPrefixed(data []byte) (prefixed, rest []byte, err error) {
	if len(data) < 4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	if end > len(data) {
		return nil, nil, errShortPage
	}
	return data[4:end], data[end:], nil
}

func (p *pageReader) startV2(header pageHeader) error {
	page := header.DataV2.V
	middle := int(page.RepetitionLevelsByteLength)
	end := middle + int(page.DefinitionLevelsByteLength)
	if middle < 0 || end < middle || end > min(len(p.stored), int(header.UncompressedSize)) {
		return errors.New("a page's levels claim more bytes than it has")
	}
	p.repetitions = runDecoder{data: p.stored[:middle], width: bits.Len8(p.repetition)}
	p.definitions = runDecoder{data: p.stored[middle:end], width: bits.Len8(p.defined)}
	data, err := p.stored[end:], p.count(page.NumValues)
	if err == nil && (page.IsCompressed.V || !page.IsCompressed.Valid) {
		data, err = p.decompress(data, int(header.UncompressedSize)-end)
	}
	if err != nil {
		return err
	}
	return p.startValues(page.Encoding, data)
}

func (p *pageReader) count(entries int32) error {
	if entries < 0 || int64(entries) > p.unread {
		return fmt.Errorf("a page claims %d values, and its column has %d left", entries, p.unread)
	}
	p.entries, p.unread = int(entries), p.unread-int64(entries)
	return nil
}

func (p *pageReader) startValues(encoding format.Encoding, data []byte) (err error) {
	p.indexed, p.indexes, p.plain = true, runDecoder{width: 1}, nil
	switch isBool := p.leaf.physical == format.Boolean; {
	case len(data) == 0: // Every value is null.
	case encoding == format.RLEDictionary || encoding == oldDictionary:
		if p.dictionary == nil || data[0] > 32 {
			return errors.New("a page refers to a dictionary that isn't there")
		}
		p.indexes = runDecoder{data: data[1:], width: int(data[0])}
	case isBool && encoding == format.Plain:
		p.indexes.data, p.indexes.groups = data, len(data)
	case isBool && encoding == format.RLE:
		p.indexes.data, _, err = cutPrefixed(data)
	default:
		p.indexed = false
		p.plain, err = p.leaf.toPlain(encoding, data, p.entries)
	}
	return err
}

// newVector returns an empty vector of a leaf's type, with room for n values.
func (n *node) newVector(room int) *columns.Vector {
	v := &columns.Vector{Type: n.Type, Data: make([]byte, 0, room*n.Type.Width())}
	if n.Type.Kind.Bytes() {
		v.Offsets = []int32{0}
	}
	return v
}

var errLargeBatch = fmt.Errorf("a row holds more than %d GiB of its strings, which is the limit", maxBatchBytes>>30)

// appendPlain appends n values to v, and returns the rest of plain.
func (l *leaf) appendPlain(v *columns.Vector, plain []byte, n int) (rest []byte, err error) {
	if n > len(plain)/max(l.width, 1) {
		return nil, errShortPage
	}
	v.Len += n
	if l.width > 0 && v.Offsets == nil {
		v.Data, err = l.convert(v.Data, plain[:n*l.width])
		return plain[n*l.width:], err
	} else if l.width == 0 && v.Offsets != nil {
		return appendStrings(v, plain, n)
	}
	for i := 0; i < n && err == nil; i++ {
		value := plain[:l.width]
		if plain = plain[l.width:]; l.width == 0 {
			if value, plain, err = cutPrefixed(plain); err != nil {
				break
			}
		}
		v.Data, err = l.convert(v.Data, value)
		if v.Offsets != nil {
			v.Offsets = append(v.Offsets, int32(len(v.Data)))
		}
	}
	if len(v.Data) > maxBatchBytes {
		return nil, errLargeBatch
	}
	return plain, err
}

// appendStrings is appendPlain for byte arrays that need no converting. It measures them first,
// so that v grows only once.
func appendStrings(v *columns.Vector, plain []byte, n int) (rest []byte, _ error) {
	known := len(v.Offsets)
	v.Offsets = slices.Grow(v.Offsets, n)[:known+n]
	ends, start := v.Offsets[known:], len(v.Data)
	at, size := 0, start
	for i := range ends {
		if at+4 > len(plain) {
			return nil, errShortPage
		}
		length := int(binary.LittleEndian.Uint32(plain[at:]))
		at, size = at+4+length, size+length
		ends[i] = int32(size)
	}
	if at > len(plain) {
		return nil, errShortPage
	} else if size > maxBatchBytes {
		return nil, errLargeBatch
	}
	data := slices.Grow(v.Data, size-start)[:size]
	for _, end := range ends {
		plain = plain[4+copy(data[start:end], plain[4:]):]
		start = int(end)
	}
	v.Data = data
	return plain, nil
}
