package records

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
)

// sample is what the files in testdata hold.
var sample = slices.Repeat([]note{{1, "wheat", table.Optional[float64]{Value: 2.5, Valid: true}}, {ID: -2, Text: "two\nlines"}}, 5)

func TestVersion1FilesStayReadable(t *testing.T) {
	for _, path := range []string{"testdata/v1.rec", "testdata/v1-gzip.rec", "testdata/v1-zstd.rec"} {
		if got := readSplits(t, Records[note]([]string{path}), 0, false); !slices.Equal(got.records, sample) {
			t.Error(path, got)
		}
	}
}

func TestRecordFileOfManyBlocks(t *testing.T) {
	want := make([]int64, 200_000)
	for i := range want {
		want[i] = int64(i + 1)
	}
	for _, compression := range []filesys.Compression{filesys.None, filesys.Gzip, filesys.Zstd} {
		paths, err := write(t, RecordsOut[int64]("").Compressed(compression), want[:1], want[1:])
		if err != nil {
			t.Fatal(err)
		}
		size := int64(len(content(t, paths)))
		if compression != filesys.None && size > 4*int64(len(want)) {
			t.Errorf("with %s the file has %d bytes", compression, size)
		}
		for _, parts := range []int64{1, 3, 50} {
			got := readSplits(t, Records[int64](paths), size/parts, true)
			if !slices.Equal(got.records, want) || !slices.Equal(got.places, want) || got.counters[meter.RecordsParsed] != 0 {
				t.Errorf("%q in %d splits: %d records, %v", compression, parts, len(got.records), got.err)
			}
		}
	}
}

func TestAnyDamageToARecordFileIsFound(t *testing.T) {
	good := content(t, []string{"testdata/v1.rec"})
	damaged := []string{good + good, good + "\n"}
	for i := range len(good) {
		flipped := []byte(good)
		flipped[i] ^= 1 << (i % 8)
		damaged = append(damaged, string(flipped), good[:max(i, 1)])
	}
	// The first file is sound, so that it is the tasks that must find the damage.
	paths := append([]string{"testdata/v1.rec"}, file(t, "")...)
	for i, text := range damaged {
		if err := os.WriteFile(paths[1], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		size := []int64{0, 100, 0}[i%3]
		if got := readSplits(t, Records[note](paths), size, false); got.err == nil || !strings.Contains(got.err.Error(), "record file") {
			t.Errorf("%q in splits of %d: %v", text, size, got.err)
		}
	}
}

func TestWrongRecordFiles(t *testing.T) {
	v1 := []string{"testdata/v1.rec"}
	for want, err := range map[string]error{
		"is of version 2, and this tandem reads version 1":                          readSplits(t, Records[note](file(t, recordMagic+"\x02"+content(t, v1)[preambleSize:])), 0, false).err,
		"holds " + describe[note]() + ", but is being read as " + describe[[]int](): readSplits(t, Records[[]int](v1), 0, false).err,
		`not a record file: it starts with "district"`:                              readSplits(t, Records[note](file(t, "district,year\n")), 0, false).err,
		"it is a record file; read it with formats.Records":                         readSplits(t, Lines(v1), 0, false).err,
		"it isn't text: it is a record file":                                        readSplits(t, Table[note](table.Options{}, v1), 0, false).err,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzRecordFile mends the checksums, so that damage reaches what lies behind them.
func FuzzRecordFile(f *testing.F) {
	for _, path := range []string{"testdata/v1.rec", "testdata/v1-gzip.rec", "testdata/v1-zstd.rec"} {
		f.Add([]byte(content(f, []string{path})), uint8(0))
		f.Add([]byte(content(f, []string{path})), uint8(50))
	}
	f.Fuzz(func(t *testing.T, data []byte, splitSize uint8) {
		data = slices.Clone(data)
		for at := preambleSize; at+frameHeaderSize <= len(data); {
			end := at + frameHeaderSize + int(little.Uint32(data[at+9:]))
			if end <= len(data) {
				little.PutUint64(data[at:], checksum(data[at:end], int64(at)))
			}
			at = end
		}
		paths := file(t, string(data))
		if got := readSplits(t, Records[note](paths), 10*int64(splitSize), false); got.err != nil && !strings.Contains(got.err.Error(), paths[0]) {
			t.Error("the error doesn't name the file:", got.err)
		}
	})
}
