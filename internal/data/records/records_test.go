package records

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/testkit/property"
	"example.com/tandem/internal/testkit/tasktest"
)

var local = filesys.New(filesys.Options{})

func attempt(tb testing.TB) *task.Context { return tasktest.Attempt(tb, tasktest.Host(tb), 1, 0) }

func file(tb testing.TB, text string) []string {
	path := filepath.Join(tb.TempDir(), "in")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return []string{path}
}

// A reading is all that came of reading an input's splits in order.
type reading[T any] struct {
	records  []T
	places   []int64
	bad      []string
	counters meter.Counters
	err      error
}

func readSplits[T any](tb testing.TB, in Input[T], size int64, places bool) (r reading[T]) {
	t := attempt(tb)
	var splits []Split
	splits, r.err = Plan(local, in, filesys.SplitOptions{Size: size})
	for i := 0; i < len(splits) && r.err == nil; i++ {
		r.err = Read(t, in, splits[i], func(bad *Bad) error {
			r.bad = append(r.bad, fmt.Sprintf("%d %s", bad.Line+bad.Record, bad.Text))
			return nil
		}, func(batch []T, at *Origin) error {
			for i := 0; places && i < len(batch); i++ {
				r.places = append(r.places, at.Position(i).Line+at.Position(i).Record)
			}
			r.records = append(r.records, batch...)
			return nil
		})
	}
	r.counters = t.Meter.Stop().Counters
	return r
}

// write commits one file of records, and returns its path.
func write[T any](tb testing.TB, out Output[T], batches ...[]T) ([]string, error) {
	t := attempt(tb)
	claim, err := local.Claim(filepath.Join(tb.TempDir(), "out"), "job")
	if err != nil {
		tb.Fatal(err)
	}
	w, err := NewWriter(t, out, claim, "part")
	if err != nil {
		return nil, err
	}
	for _, batch := range batches {
		_ = w.Write(batch) // Close must report it
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	if err := claim.Commit(local, []string{t.Attempt.String()}); err != nil {
		tb.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(claim.Dir, "part*"))
	if counted := t.Meter.Stop().Counters[meter.OutputBytes]; counted != int64(len(content(tb, paths))) {
		tb.Errorf("%d bytes were counted, and %d written", counted, len(content(tb, paths)))
	}
	return paths, err
}

func content(tb testing.TB, paths []string) string {
	data, err := os.ReadFile(paths[0])
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

type note struct {
	ID   int
	Text string
	Size table.Optional[float64]
}

var awkward = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"a", "é", ",", ";", `"`, `""`, "\n", "\r\n", "\r", "\t", " ", "=", "'", "-1", "\n1,b,2\n", "\n\"", "\",", "NA", "#", "\ufeff", `\`, `\N`, "\x01", "Total",
}), 0, 6), func(parts []string) string { return strings.Join(parts, "") })

var notes = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) note {
	n := note{ID: rapid.Int().Draw(t, "id"), Text: awkward.Draw(t, "text")}
	if rapid.Bool().Draw(t, "sized") {
		n.Size = table.Optional[float64]{Value: rapid.Float64().Draw(t, "size"), Valid: true}
	}
	return n
}), 0, 12)

func TestWhatIsWrittenIsReadOnceAtAnySplitSize(t *testing.T) {
	for name, format := range map[string]struct {
		out Output[note]
		in  Input[note]
	}{
		"table":   {TableOut[note](""), Table[note](table.Options{}, nil)},
		"JSON":    {JSONLinesOut[note](""), JSONLines[note](nil)},
		"records": {RecordsOut[note](""), Records[note](nil)},
	} {
		t.Run(name, func(t *testing.T) {
			property.Check(t, func(r *rapid.T) {
				want := notes.Draw(r, "notes")
				compression := rapid.SampledFrom([]filesys.Compression{"", "", "", "gzip", "zstd"}).Draw(r, "compression")
				paths, err := write(t, format.out.Compressed(compression), want[:len(want)/2], want[len(want)/2:])
				if err != nil {
					r.Fatal(err)
				}
				got := readSplits(t, format.in.At(paths...), rapid.Int64Range(1, 200).Draw(r, "split size"), false)
				if !slices.Equal(got.records, want) || got.err != nil || got.bad != nil {
					r.Fatalf("read %#v from %q", got, content(t, paths))
				}
			})
		})
	}
}

// Whatever a file holds, its splits must agree with each other on where rows start.
func TestF1SplitsChangeNothing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"1,a\n", "2,b\r\n", "3,c\r", "\n", "4,\"d\n", "e\"\n", "5,\"f\"\n", "x,y\n", "# \"\n", "6,7\"\n", "\"8\",\"\"\n", "id,text\n", "9,z"})
	property.Check(t, func(r *rapid.T) {
		text := rapid.SampledFrom([]string{"", "\ufeff", "id,text\n", "\ufeffA \"title\n\nid,text\r\n"}).Draw(r, "top") +
			strings.Join(rapid.SliceOfN(pieces, 0, 10).Draw(r, "rows"), "")
		paths := file(t, text)
		for _, size := range []int64{1, 2, rapid.Int64Range(3, 40).Draw(r, "split size")} {
			sameAsWhole(t, r, Lines(paths), size)
			sameAsWhole(t, r, Table[struct {
				ID   int
				Text string
			}](table.Options{Comment: "#"}, paths), size)
		}
	})
}

func sameAsWhole[T any](t *testing.T, r *rapid.T, in Input[T], size int64) {
	want, got := readSplits(t, in, 1<<30, true), readSplits(t, in, size, true)
	if fmt.Sprint(got.records, got.places, got.bad, got.err) != fmt.Sprint(want.records, want.places, want.bad, want.err) ||
		want.err == nil && got.counters[meter.RecordsParsed] != want.counters[meter.RecordsParsed] {
		r.Fatalf("in splits of %d: %+v\nwhole: %+v", size, got, want)
	}
}

// The cell looks like rows, and a split that starts in it sees no quote for a long way.
func TestQuotedCellLargerThanASplit(t *testing.T) {
	want := make([]note, 200_000)
	for i := range want {
		want[i] = note{ID: i, Text: "plain"}
	}
	want[150_000].Text = strings.Repeat("1,looks like a row,2\n", 45_000)
	paths, err := write(t, TableOut[note](""), want)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int64{200_001, 1 << 30} {
		got := readSplits(t, Table[note](table.Options{}, paths), size, false)
		if !slices.Equal(got.records, want) || got.counters[meter.RecordsParsed] != 245_000 {
			t.Errorf("in splits of %d: %d rows, %v, %v", size, len(got.records), got.counters, got.err)
		}
	}
}

func TestQuotedCellOverTheLimit(t *testing.T) {
	long := strings.Repeat("1,looks like a row,2\n", 60_000)
	paths := file(t, "1,a,2\n1,\""+long+"\",2\n")
	for _, size := range []int64{300_000, 1 << 30} {
		if got := readSplits(t, Table[note](table.Options{}, paths), size, false); !errors.Is(got.err, table.ErrLongQuote) || !strings.Contains(got.err.Error(), "line 2") {
			t.Errorf("in splits of %d: %v", size, got.err)
		}
	}
	if _, err := write(t, TableOut[note](""), []note{{Text: long}}); err == nil {
		t.Error("wrote a row that can't be read")
	}
}

func TestF4LongLine(t *testing.T) {
	long := strings.Repeat("x", 10<<20)
	paths := file(t, "1,"+long+",2\n3,y,4\n")
	if got := readSplits(t, Table[note](table.Options{}, paths), 4<<20, false); len(got.records) != 2 || got.records[0].Text != long {
		t.Error(len(got.records), got.err)
	}
}

func TestParseNamesTheLine(t *testing.T) {
	var text strings.Builder
	for i := 1; i <= 60_000; i++ {
		fmt.Fprintf(&text, "%d\r\n", i)
	}
	numbers := Parse(Lines(file(t, text.String())), "", func(line string) (int, error) {
		if line[len(line)-1] == '1' {
			return 0, fmt.Errorf("wrapped: %w", ErrSkip)
		}
		return strconv.Atoi(line)
	})
	in := Parse(numbers, "", func(n int) (int, error) {
		if n == 7 || n == 59_999 {
			return 0, errors.New("unlucky")
		}
		return n + 0/(n-40_000), nil
	})
	for _, size := range []int64{100_000, 1 << 30} {
		got := readSplits(t, in, size, false)
		if want := []string{"7 7", "40000 40000", "59999 59999"}; !slices.Equal(got.bad, want) || len(got.records) != 53_997 || got.counters[meter.RecordsParsed] != 60_000 {
			t.Error(got.bad, len(got.records), got.counters, got.err)
		}
	}
	err := Scan(t.Context(), local, Parse(numbers, "", func(n int) (int, error) { return 1 / (n - 40_000), nil }), func([]int) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "in, line 40000: panic: runtime error: integer divide by zero") || !strings.Contains(err.Error(), "records_test.go") {
		t.Error(err)
	}
}

func TestReadMetersAndRestoresThePhase(t *testing.T) {
	in, c := Lines(file(t, "a\nb\n")), attempt(t)
	splits, _ := Plan(local, in, filesys.SplitOptions{})
	c.Meter.Enter(meter.Spill)
	err := Read(c, in, splits[0], nil, func([]string, *Origin) error {
		if phase, where := c.Meter.Enter(meter.Spill), c.Where(); phase != meter.Spill || !strings.HasSuffix(where, "in, line 1 to 2") {
			t.Error(phase, where)
		}
		return nil
	})
	if phase, counters := c.Meter.Enter(meter.Compute), c.Meter.Stop().Counters; err != nil || phase != meter.Spill ||
		!reflect.DeepEqual(counters, meter.Counters{meter.RecordsParsed: 2, meter.InputBytes: 4}) {
		t.Error(err, phase, counters)
	}
}

func TestFormatsTellInputsApart(t *testing.T) {
	rename := table.Options{Columns: map[string]string{"id": "a", "text": "b", "size": "c"}}
	seen := map[string]bool{}
	for _, format := range []string{
		Lines(nil).Format(), JSONLines[note](nil).Format(), JSONLines[int](nil).Format(), Records[note](nil).Format(),
		Table[note](table.Options{}, nil).Format(), Table[note](rename, nil).Format(), Table[note](table.Options{Decimal: ","}, nil).Format(),
	} {
		if seen[format] {
			t.Error("two inputs are described as", format)
		}
		seen[format] = true
	}
	for range 20 {
		if format := Table[note](rename, nil).Format(); !seen[format] {
			t.Fatal("a description changed to", format)
		}
	}
}

func TestEncodedTextIsReadOnceAtAnySplitSize(t *testing.T) {
	in := Lines(file(t, strings.Repeat("bl\xe9\n", 100))).Encoding("latin1")
	if got := readSplits(t, in, 7, false); !slices.Equal(got.records, slices.Repeat([]string{"blé"}, 100)) {
		t.Error(got)
	}
}
