package filesys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/internal/testkit/testenv"
)

func wantLines(t *testing.T, f *FS, name string, splitSize int64, want []string) {
	t.Helper()
	got, err := readLines(f, name, splitSize)
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("%s in splits of %d: %d lines that are not the %d wanted: %v", name, splitSize, len(got), len(want), err)
	}
}

func TestF1MixedLineEndsAtEverySplitSize(t *testing.T) {
	const text = utf8BOM + "a\r\n\r\nb\r\rc\n\n\rd"
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		file := put(t, f, Join(dir, "mixed"), []byte(text))
		for size := range file.Size + 1 {
			wantLines(t, f, file.Path, size, []string{"a", "", "b", "", "c", "", "", "d"})
		}
	})
}

func TestLineEndsAcrossChunksAndBlocks(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		text := bytes.Repeat([]byte("123456789\n"), blockSize/4)
		for i, end := range []string{"\r\n", "\r\n", "\r\r", "\rx"} {
			copy(text[(i+1)*chunkSize-1:], end)
		}
		file := put(t, f, Join(dir, "text"), text)
		want := linesOf(string(text))
		for _, size := range []int64{0, file.Size, chunkSize - 1, chunkSize, blockSize + 1} {
			wantLines(t, f, file.Path, size, want)
		}
	})
}

// The counts are those that Hadoop's own tests expect of these files.
func TestF2F3HadoopsLineFiles(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		for _, c := range []struct {
			name  string
			lines int
			first []int // lengths
			last  string
		}{
			{"testBOM.txt", 2, []int{30, 30}, "BOM(Byte Order Mark) test file"},
			{"recordSpanningMultipleSplits.txt", 4, []int{26, 8, 86, 22}, ""},
			{"recordSpanningMultipleSplits.txt.bz2", 4, []int{28, 10, 500_000, 200}, ""},
			{"blockEndingInCR.txt.bz2", 41_052, nil, ""},
			{"blockEndingInCRThenLF.txt.bz2", 41_052, nil, ""},
			{"concat.gz", 6, nil, "member #3"},
			{"concat.bz2", 6, nil, "member #3"},
		} {
			data, err := os.ReadFile(testenv.Data(t, "hadoop-lines/"+c.name))
			must(t, err)
			file := put(t, f, Join(dir, c.name), data)
			for _, size := range []int64{0, 7, 32, 136_498} {
				lines, err := readLines(f, file.Path, size)
				must(t, err)
				if len(lines) != c.lines || c.last != "" && lines[len(lines)-1] != c.last {
					t.Fatalf("%s in splits of %d: %d lines; want %d, the last %q", c.name, size, len(lines), c.lines, c.last)
				}
				for i, length := range c.first {
					if len(lines[i]) != length {
						t.Errorf("%s in splits of %d: line %d has %d bytes; want %d", c.name, size, i+1, len(lines[i]), length)
					}
				}
			}
		}
	})
}

func compressed(t *testing.T, c Compression, text string) []byte {
	var data bytes.Buffer
	w := Compress(&data, c)
	_, err := io.WriteString(w, text)
	must(t, errors.Join(err, w.Close()))
	return data.Bytes()
}

func TestF3AllMembersAreReadAndTruncationFails(t *testing.T) {
	f, dir := New(Options{}), t.TempDir()
	for _, c := range []Compression{Gzip, Zstd, Deflate} {
		name, last := Join(dir, "text"+strings.ToUpper(c.Extension())), compressed(t, c, "three\nfour")
		data := slices.Concat(compressed(t, c, "one\ntw"), compressed(t, c, ""), compressed(t, c, "o\n"), last)
		put(t, f, name, data)
		wantLines(t, f, name, 1, []string{"one", "two", "three", "four"})
		for cut := 1; cut < len(last); cut++ {
			put(t, f, name, data[:len(data)-cut])
			_, err := readLines(f, name, 0)
			wantError(t, err, ErrCorrupt, name)
		}
	}
	for _, name := range []string{"plain.gz", "plain.bz2", "plain.zst", "plain.zip"} {
		_, err := readLines(f, put(t, f, Join(dir, name), []byte("not compressed at all\n")).Path, 0)
		wantError(t, err, ErrCorrupt, name)
	}
	wantError(t, Compress(io.Discard, "lzma").Close(), nil, "lzma")
}

func TestEmptyCompressedFilesHaveNoLines(t *testing.T) {
	f, dir := New(Options{}), t.TempDir()
	for name, data := range map[string][]byte{
		"none.bz2": nil,
		"empty.gz": compressed(t, Gzip, ""), "empty.zst": compressed(t, Zstd, ""), "empty.deflate": compressed(t, Deflate, ""),
		"empty.bz2": []byte("BZh9\x17\x72\x45\x38\x50\x90\x00\x00\x00\x00"), // what bzip2 makes of no input
	} {
		if lines, err := readLines(f, put(t, f, Join(dir, name), data).Path, 0); len(lines) > 0 || err != nil {
			t.Errorf("%s gives %q, %v", name, lines, err)
		}
	}
	for _, name := range []string{"none.gz", "none.deflate"} { // Hadoop fails on these too.
		_, err := readLines(f, put(t, f, Join(dir, name), nil).Path, 0)
		wantError(t, err, ErrCorrupt, "cut short")
	}
}

func TestF4LongLines(t *testing.T) {
	f, name := New(Options{}), Join(t.TempDir(), "long")
	want := []string{"before", strings.Repeat("x", 10<<20), "after"}
	put(t, f, name, []byte(strings.Join(want, "\r\n")))
	for _, size := range []int64{0, 100_000} {
		wantLines(t, f, name, size, want)
	}
	must(t, os.Truncate(name, 2*MaxLine)) // the last line grows by zeros
	_, err := readLines(f, name, 4*MaxLine)
	wantError(t, err, ErrLineTooLong, name, fmt.Sprint(10<<20+10))
}

func TestUTF16IsReadWhole(t *testing.T) {
	f, name := New(Options{}), Join(t.TempDir(), "saved.txt")
	want := slices.Repeat([]string{"विदिशा\t640"}, 100)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		data, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(strings.Join(want, "\r\n")))
		must(t, err)
		put(t, f, name, data)
		wantLines(t, f, name, 5, want)
	}
}

func TestOffsetsAndLineNumbers(t *testing.T) {
	f, text := New(Options{}), utf8BOM+strings.Repeat("line\r\n", 50_000)
	file := put(t, f, Join(t.TempDir(), "text"), []byte(text))
	r, err := f.OpenLines(Span{file, 9, file.Size - 9}, nil)
	must(t, err)
	defer r.Close()
	next := int64(15) // the line that starts at 9 is the previous span's
	for chunk, offset, err := r.Next(); err == nil; chunk, offset, err = r.Next() {
		for _, within := range []int64{0, 5} {
			whole, err := f.OpenLines(Whole(file), nil)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = whole.Close() })
			if number, err := whole.LineNumber(offset + within); offset != next || number != offset/6+1 {
				t.Fatalf("a chunk at %d, on line %d, %v; want it at %d", offset, number, err, next)
			}
		}
		next += int64(len(chunk))
	}
	if next != file.Size {
		t.Errorf("the chunks end at %d of %d", next, file.Size)
	}
}

func TestSpanReadsLittlePastItsEnd(t *testing.T) {
	f := New(Options{})
	file := put(t, f, Join(t.TempDir(), "text"), bytes.Repeat([]byte("some line\n"), 100_000))
	var seen bytes.Buffer
	_, err := readSpan(f, Span{file, 1000, 300_000}, func(r io.Reader) io.Reader { return io.TeeReader(r, &seen) })
	if err != nil || seen.Len() < 300_000 || seen.Len() > 300_000+overshoot {
		t.Errorf("a span of 300,000 bytes read %d: %v", seen.Len(), err)
	}
}

func TestChangedFileIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		planned := put(t, f, Join(dir, "text"), []byte("old\n"))
		put(t, f, planned.Path, []byte("newer\n"))
		_, err := f.OpenLines(Whole(planned), nil)
		wantError(t, err, ErrChanged, planned.Path)
	})
	f := New(Options{})
	file := put(t, f, Join(t.TempDir(), "text"), bytes.Repeat([]byte("line\n"), chunkSize))
	_, err := readSpan(f, Whole(file), func(r io.Reader) io.Reader {
		must(t, os.Truncate(file.Path, chunkSize+2))
		return r
	})
	wantError(t, err, ErrChanged, file.Path)
}

// BenchmarkLines sets reading and cutting lines beside reading the same bytes and doing nothing.
func BenchmarkLines(b *testing.B) {
	dirs := map[string]func(*testing.B) string{
		"local": func(b *testing.B) string { return b.TempDir() },
		"hdfs":  func(b *testing.B) string { return minidfstest.Dir(b) },
	}
	for store, dir := range dirs {
		b.Run(store, func(b *testing.B) {
			f := newFS(b, Options{BlockSize: 32 << 20})
			file := put(b, f, Join(dir(b), "text"), bytes.Repeat([]byte("Vidisha,2019,wheat,640.5,9100,2600,1\n"), 2<<20))
			b.Run("bytes", func(b *testing.B) {
				b.SetBytes(file.Size)
				for buffer := make([]byte, chunkSize); b.Loop(); {
					r, err := f.Open(file.Path, 0)
					for err == nil {
						_, err = r.Read(buffer)
					}
					must(b, errors.Join(ignore(err, io.EOF), r.Close()))
				}
			})
			b.Run("lines", func(b *testing.B) {
				b.SetBytes(file.Size)
				b.ReportAllocs()
				for lines := [][]byte(nil); b.Loop(); {
					r, err := f.OpenLines(Whole(file), nil)
					for chunk := []byte(nil); err == nil; lines = AppendLines(lines[:0], chunk) {
						chunk, _, err = r.Next()
					}
					must(b, errors.Join(ignore(err, io.EOF), r.Close()))
				}
			})
		})
	}
}
