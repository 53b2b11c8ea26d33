package parquetfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// No input expands more than this, so a page that claims to can be refused unread.
const (
	snappyRatio = 32
	lz4Ratio    = 256
)

// Neither constructor fails with these options.
var (
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxPage))
		return decoder
	})
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(1<<20))
		return encoder
	})
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
)

// decompress returns a page's content, which claims to have size bytes. It reuses buffer.
func decompress(codec format.CompressionCodec, buffer, packed []byte, size int) ([]byte, error) {
	errClaim := func() error {
		return fmt.Errorf("a page claims %d bytes, and its %d bytes of %v don't hold that many", size, len(packed), codec)
	}
	var content []byte
	var err error
	switch codec {
	case format.Snappy:
		if length, _ := s2.DecodedLen(packed); length != size || size > snappyRatio*len(packed) {
			return nil, errClaim()
		}
		content, err = s2.Decode(buffer[:cap(buffer)], packed)
	case format.Lz4, format.Lz4Raw:
		if size > lz4Ratio*len(packed) {
			return nil, errClaim()
		}
		content, err = decompressLZ4(slices.Grow(buffer[:0], size)[:size], packed, codec == format.Lz4)
	case format.Zstd:
		var frame zstd.Header
		if frame.Decode(packed) == nil && frame.HasFCS && frame.FrameContentSize > uint64(size) {
			return nil, errClaim()
		}
		content, err = zstdDecoder().DecodeAll(packed, buffer[:0])
	case format.Gzip:
		var stream io.Reader
		if stream, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			content, err = readUpTo(buffer, stream, size+1)
		}
	case format.Brotli:
		content, err = readUpTo(buffer, brotli.NewReader(bytes.NewReader(packed)), size+1)
	default:
		return nil, fmt.Errorf("it is compressed with %v, which tandem doesn't read", codec)
	}
	if err != nil {
		return nil, fmt.Errorf("a page can't be decompressed as %v: %w", codec, err)
	} else if len(content) != size {
		return nil, errClaim()
	}
	return content, nil
}

func readUpTo(buffer []byte, from io.Reader, limit int) ([]byte, error) {
	content := bytes.NewBuffer(buffer[:0])
	_, err := content.ReadFrom(io.LimitReader(from, int64(limit)))
	return content.Bytes(), err
}

// decompressLZ4 tries Hadoop's framing first if the codec is the older one, under whose
// name Java wrote framed blocks and C++ wrote a bare one.
func decompressLZ4(content, packed []byte, mayBeFramed bool) ([]byte, error) {
	if mayBeFramed && decompressHadoopLZ4(content, packed) == nil {
		return content, nil
	}
	n, err := lz4.UncompressBlock(packed, content)
	return content[:max(n, 0)], err
}

var errFraming = errors.New("it doesn't have Hadoop's framing")

// decompressHadoopLZ4 fills content. Each frame gives its size, and then blocks that each give theirs.
func decompressHadoopLZ4(content, packed []byte) error {
	next := func() int {
		if len(packed) < 4 {
			return -1
		}
		size := binary.BigEndian.Uint32(packed)
		packed = packed[4:]
		return int(size)
	}
	for len(content) > 0 {
		left := next()
		if left <= 0 || left > len(content) {
			return errFraming
		}
		for left > 0 {
			size := next()
			if size <= 0 || size > len(packed) {
				return errFraming
			}
			n, err := lz4.UncompressBlock(packed[:size], content[:left])
			if err != nil {
				return err
			}
			content, packed, left = content[n:], packed[size:], left-n
		}
	}
	return nil
}

// compress returns a page in one of the codecs that are written. It reuses buffer.
func compress(codec format.CompressionCodec, buffer, content []byte) []byte {
	switch codec {
	case format.Uncompressed:
		return append(buffer[:0], content...)
	case format.Zstd:
		return zstdEncoder().EncodeAll(content, buffer[:0])
	case format.Gzip:
		packed, w := bytes.NewBuffer(buffer[:0]), gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(w)
		w.Reset(packed)
		_, _ = w.Write(content) // A buffer takes everything.
		_ = w.Close()
		return packed.Bytes()
	}
	return s2.EncodeSnappy(buffer[:cap(buffer)], content)
}
