package codec_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/testkit/property"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type tree struct {
	Label    string
	Children []branch
}

type branch struct {
	Weight int8
	Tree   tree
}

// everything has a field for each way to encode.
type everything struct {
	Flag    bool
	Small   int16
	Count   int
	ratio   float64
	Name    string
	Bytes   []byte
	Grid    [2][2]float32
	Words   [2]string
	Totals  map[string][]int32
	Next    *everything
	When    time.Time
	Address netip.Addr
	Big     *big.Int
	Tree    tree
	Nothing struct{}
}

func sample() everything {
	return everything{
		Flag: true, Small: -2, Count: 1 << 40, ratio: 0.5, Name: "wheat", Bytes: []byte{},
		Grid: [2][2]float32{{1, 2}, {3, 4}}, Words: [2]string{"a", ""},
		Totals:  map[string][]int32{"b": {1}, "a": nil},
		When:    time.Unix(1_600_000_000, 5).In(time.FixedZone("IST", 19800)),
		Address: netip.MustParseAddr("192.0.2.1"), Big: big.NewInt(-7),
		Tree: tree{"root", []branch{{3, tree{Label: "leaf"}}}},
	}
}

func roundTrip[T any](t testing.TB, v T) T {
	t.Helper()
	data, err := codec.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	back, err := codec.Unmarshal[T](data)
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func TestF30EveryKindOfFieldIsRestored(t *testing.T) {
	want := sample()
	want.Next = &everything{Name: "next"}
	if got := roundTrip(t, want); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestF30EmbeddedMarshallerDropsNoField(t *testing.T) {
	type stamped struct {
		time.Time
		note string
	}
	type day time.Time
	want := stamped{time.Date(2020, 3, 1, 0, 0, 0, 0, time.UTC), "sown"}
	if got := roundTrip(t, want); got != want {
		t.Errorf("got %v and %q", got.Time, got.note)
	}
	if got := roundTrip(t, day(want.Time)); got != day(want.Time) {
		t.Errorf("got %v", time.Time(got))
	}
}

func TestF30RefusalsNameTheField(t *testing.T) {
	type inner struct{ Run func() }
	type outer struct{ Steps map[string][]*inner }
	for want, err := range map[string]error{
		"outer.Steps[][].Run has type func()": refusal[outer](),
		"[] has type interface {}":            refusal[[]any](),
		".C has type chan int":                refusal[struct{ C chan int }](),
		"[key] has type error":                refusal[map[error]int](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func refusal[T any]() error {
	_, err := codec.For[T]()
	return err
}

func TestTimeKeepsItsZone(t *testing.T) {
	winter := time.Date(2021, 1, 1, 12, 0, 0, 0, must(time.LoadLocation("Europe/London")))
	for _, want := range []time.Time{{}, winter, winter.Local(), winter.In(time.FixedZone("", -3600)), winter.In(time.FixedZone("CET", 60))} {
		got := roundTrip(t, want)
		if got.String() != want.String() || !got.AddDate(0, 6, 0).Equal(want.AddDate(0, 6, 0)) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// The bytes follow docs/encoding.md. Stored files depend on them.
func TestEncodingIsPinned(t *testing.T) {
	want := strings.Join([]string{
		"01", "feff", "0000000000010000", "000000000000e03f", "05 7768656174", "01", // Flag to Bytes
		"0000803f 00000040 00004040 00008040", "01 61 00", // Grid, Words
		"03 0161 00 0162 02 01000000", "00", // Totals, Next
		"00105e5f00000000 05 01 584d0000 03 495354", "04 c0000201", // When, Address
		"01 01 02 0700000000000000", "04 726f6f74 02 03 04 6c656166 00", // Big, Tree
	}, "")
	if got := hex.EncodeToString(must(codec.Marshal(sample()))); got != strings.ReplaceAll(want, " ", "") {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	const schema = "{Flag bool; Small int16; Count int; ratio float64; Name string; Bytes []uint8; Grid [2][2]float32; " +
		"Words [2]string; Totals map[string][]int32; Next *^2; When time; Address binary; Big *{neg bool; abs []uint}; " +
		"Tree {Label string; Children []{Weight int8; Tree ^3}}; Nothing {}}"
	if got := must(codec.For[everything]()).Schema(); got != schema {
		t.Errorf("got  %s\nwant %s", got, schema)
	}
}

type padded struct {
	A int8
	B float64
	C [2]struct {
		D uint16
		E bool
	}
	F complex64
}

type nested struct {
	Rows  []padded
	Index map[int16]*string
	Lists [][]string
	Empty []struct{}
	Set   map[string]struct{}
}

func TestRandomBatchesAreRestored(t *testing.T) {
	c := must(codec.For[nested]())
	row := rapid.Custom(func(t *rapid.T) (p padded) {
		p.A, p.B, p.C[1].D = rapid.Int8().Draw(t, "a"), rapid.Float64().Draw(t, "b"), rapid.Uint16().Draw(t, "d")
		p.C[0].E, p.F = rapid.Bool().Draw(t, "e"), complex(1, rapid.Float32().Draw(t, "f"))
		return p
	})
	value := rapid.Custom(func(t *rapid.T) nested {
		return nested{
			rapid.SliceOf(row).Draw(t, "rows"), rapid.Make[map[int16]*string]().Draw(t, "index"),
			rapid.Make[[][]string]().Draw(t, "lists"), make([]struct{}, rapid.IntRange(0, 300).Draw(t, "empty")),
			rapid.MapOf(rapid.String(), rapid.Just(struct{}{})).Draw(t, "set"),
		}
	})
	property.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(value, 1, 4).Draw(t, "batch")
		data := c.AppendBatch(nil, want)
		if _, err := c.DecodeBatch(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")], nil); !errors.Is(err, codec.ErrCorrupt) {
			t.Fatalf("part of a batch gives %v", err)
		}
		got := must(c.DecodeBatch(data, make([]nested, 1)))[1:]
		if !bytes.Equal(c.AppendBatch(nil, got), data) {
			t.Fatal("equal values have different bytes")
		}
		clear(data)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(c.Clone(want), want) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestF29DecodingLeavesNothingOfTheOldValue(t *testing.T) {
	c := must(codec.For[everything]())
	v := sample()
	v.Next = &everything{Name: "next"}
	kept := v
	must(c.Decode(must(codec.Marshal(everything{Totals: map[string][]int32{}, Next: &everything{}})), &v))
	if want := (everything{Totals: map[string][]int32{}, Next: &everything{}}); !reflect.DeepEqual(v, want) {
		t.Errorf("got %+v", v)
	}
	if len(kept.Totals) != 2 || kept.Next.Name != "next" {
		t.Errorf("a copy of the old value became %+v", kept)
	}
}

type link struct{ Next *link }

func TestDepthIsLimited(t *testing.T) {
	first := &link{}
	last := first
	for range codec.MaxDepth - 1 {
		first = &link{first}
	}
	data := must(codec.Marshal(first))
	must(codec.Unmarshal[*link](data))
	if _, err := codec.Unmarshal[*link](append([]byte{1}, data...)); !errors.Is(err, codec.ErrCorrupt) {
		t.Errorf("one level more gives %v", err)
	}
	last.Next = first
	if _, err := codec.Marshal(first); err == nil || !strings.Contains(err.Error(), "refers to itself") {
		t.Errorf("a cycle gives %v", err)
	}
}

type stubborn struct{ f func() }

func (stubborn) MarshalBinary() ([]byte, error) { return nil, errors.ErrUnsupported }
func (*stubborn) UnmarshalBinary([]byte) error  { return errors.ErrUnsupported }

func TestMarshallersErrorsAreReturned(t *testing.T) {
	if _, err := codec.Marshal([]stubborn{{func() {}}}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("Marshal gives %v", err)
	}
	if _, err := codec.Unmarshal[stubborn]([]byte{0}); !errors.Is(err, codec.ErrCorrupt) {
		t.Errorf("Unmarshal gives %v", err)
	}
}

func memory() (live, allocated int64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc), int64(stats.TotalAlloc)
}

func TestFalseLengthsAllocateLittle(t *testing.T) {
	type lists []lists
	// Each level claims 2,000 elements, which what follows it could hold.
	data := bytes.Repeat([]byte{0xd1, 0x0f}, 5000)
	_, before := memory()
	_, nestedErr := codec.Unmarshal[lists](data)
	_, hugeErr := codec.Unmarshal[map[int]int]([]byte{0xff, 0xff, 0xff, 0xff, 0x07})
	_, arrayErr := codec.Unmarshal[*[1 << 28]byte]([]byte{1})
	if _, after := memory(); nestedErr == nil || hugeErr == nil || arrayErr == nil || after-before > 1<<20 {
		t.Errorf("allocated %d bytes; the errors are %v; %v; %v", after-before, nestedErr, hugeErr, arrayErr)
	}
}

func TestSizeIsCloseToTheHeap(t *testing.T) {
	line := strings.Repeat("x", 1000)
	checkSize(t, func(int) padded { return padded{} })
	checkSize(t, func(i int) string { return line[:i%100] })
	checkSize(t, func(i int) []int32 { return make([]int32, i%70) })
	checkSize(t, func(int) everything { return sample() })
	checkSize(t, func(i int) map[int]string {
		m := map[int]string{}
		for j := range i % 40 {
			m[j] = line[:j]
		}
		return m
	})
}

func checkSize[T any](t *testing.T, value func(i int) T) {
	c, batch := must(codec.For[T]()), make([]T, 20_000)
	for i := range batch {
		batch[i] = value(i)
	}
	before, _ := memory()
	clone := c.Clone(batch)
	after, _ := memory()
	if ratio := float64(c.Size(clone)) / float64(after-before); ratio < 0.85 || ratio > 1.15 {
		t.Errorf("the size of %T is %.2f of what the heap grew by", batch, ratio)
	}
	runtime.KeepAlive(batch)
}

func TestFingerprintSeesAnyChange(t *testing.T) {
	c := must(codec.For[everything]())
	batch := c.Clone(slices.Repeat([]everything{sample()}, 200))
	seen := map[uint64]bool{c.Fingerprint(batch): true}
	if !seen[c.Fingerprint(c.Clone(batch))] {
		t.Error("a copy has another fingerprint")
	}
	for i, change := range []func(){
		func() { batch[0].Totals["b"][0]++ },
		func() { batch[100].Tree.Children[0].Weight++ },
		func() { delete(batch[199].Totals, "a") },
		func() { batch[1], batch[100] = batch[100], batch[1] },
	} {
		if change(); seen[c.Fingerprint(batch)] {
			t.Errorf("change %d went unseen", i)
		}
		seen[c.Fingerprint(batch)] = true
	}
	if flat := must(codec.For[int]()); flat.Fingerprint([]int{1, 2}) == flat.Fingerprint([]int{1, 3}) {
		t.Error("a change to a number went unseen")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(must(codec.Marshal(sample())))
	f.Add(must(codec.Marshal(everything{Next: &everything{}})))
	f.Add(bytes.Repeat([]byte{0xff}, 100))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := codec.Unmarshal[everything](data)
		if err != nil {
			return
		}
		if once := must(codec.Marshal(v)); !bytes.Equal(must(codec.Marshal(roundTrip(t, v))), once) {
			t.Errorf("%+v isn't restored", v)
		}
	})
}

func BenchmarkBatch(b *testing.B) {
	type row struct {
		District    string
		Year        int32
		Rain, Yield float64
	}
	rows := make([]row, 1024)
	for i := range rows {
		rows[i].District = fmt.Sprint("district ", i)
	}
	b.Run("numbers", func(b *testing.B) { benchmarkBatch(b, make([][4]float64, 1024)) })
	b.Run("rows", func(b *testing.B) { benchmarkBatch(b, rows) })
}

func benchmarkBatch[T any](b *testing.B, batch []T) {
	c := must(codec.For[T]())
	data := c.AppendBatch(nil, batch)
	b.Run("append", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			data = c.AppendBatch(data[:0], batch)
		}
	})
	b.Run("decode", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			batch = must(c.DecodeBatch(data, batch[:0]))
		}
	})
}
