package filesys

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"example.com/tandem/internal/base/meter"
)

func TestRangesGiveWhatABytesReaderDoes(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		random, content := rand.New(rand.NewPCG(1, 2)), make([]byte, 2*blockSize+1000)
		for i := range content {
			content[i] = byte(random.IntN(16))
		}
		for _, compression := range []Compression{None, Zstd} {
			path := Join(dir, "file"+compression.Extension())
			must(t, f.WriteWith(path, func(to io.Writer) error {
				w := Compress(to, compression)
				_, err := w.Write(content)
				must(t, err)
				return w.Close()
			}))
			file, err := f.Stat(path)
			must(t, err)
			m := meter.Start()
			r := f.OpenRanges(file, func(from io.Reader) io.Reader { return m.Reader(from, meter.Read, meter.InputBytes) })
			size, asked := int64(len(content)), 0
			for _, at := range [][2]int64{{size - 8, 8}, {0, 4}, {4, 700}, {blockSize - 100, 200}, {5, 1}, {size - 3, 10}, {size, 1}, {size + 9, 1}, {2 * blockSize, 1}} {
				got, want := make([]byte, at[1]), make([]byte, at[1])
				n, err := r.ReadAt(got, at[0])
				wantN, _ := bytes.NewReader(content).ReadAt(want, at[0])
				if n != wantN || !bytes.Equal(got, want) || n < len(got) && err != io.EOF { //nolint:errorlint // only a bare EOF is the end
					t.Errorf("%s at %v: got %d bytes and %v, want %d", path, at, n, err, wantN)
				}
				asked += n
			}
			if got, err := r.Size(); got != size || err != nil {
				t.Errorf("%s has the size %d, %v", path, got, err)
			}
			if got := *m.Counter(meter.InputBytes); compression == None && got != int64(asked) {
				t.Errorf("%d bytes were read for %d", got, asked)
			}
			must(t, f.WriteFile(path, []byte("changed")))
			_, err = r.ReadAt(make([]byte, 1), 0)
			wantError(t, err, ErrChanged)
			must(t, r.Close())
		}
	})
}
