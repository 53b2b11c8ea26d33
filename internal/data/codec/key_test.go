package codec_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/testkit/property"
)

func encodeKey[K any](key K) []byte { return must(codec.KeyFor[K]()).Append(nil, &key) }

type compound struct {
	Name   string
	small  int8
	Flag   bool
	Ratio  float32
	Path   []string
	Maybe  *uint16
	When   time.Time
	Bytes  []byte
	Pair   [2]int32
	Suffix string
}

func compareCompound(a, b compound) int {
	number := func(flag bool, p *uint16) int {
		if p != nil {
			return 1 + int(*p)
		} else if flag {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.small, b.small), cmp.Compare(number(a.Flag, nil), number(b.Flag, nil)),
		cmp.Compare(a.Ratio, b.Ratio), slices.Compare(a.Path, b.Path), cmp.Compare(number(false, a.Maybe), number(false, b.Maybe)),
		a.When.Compare(b.When), bytes.Compare(a.Bytes, b.Bytes), slices.Compare(a.Pair[:], b.Pair[:]), cmp.Compare(a.Suffix, b.Suffix))
}

func TestKeysSortAsTheirValuesDo(t *testing.T) {
	checkOrder(t, rapid.Int64(), cmp.Compare)
	checkOrder(t, rapid.Int16(), cmp.Compare)
	checkOrder(t, rapid.Uint32(), cmp.Compare)
	checkOrder(t, rapid.Float64(), cmp.Compare)
	checkOrder(t, rapid.Float32(), cmp.Compare)

	text := rapid.StringOfN(rapid.SampledFrom([]rune{0, 1, 'a', 0xff}), 0, 3, -1)
	checkOrder(t, text, cmp.Compare)
	checkOrder(t, rapid.SliceOfN(text, 0, 2), slices.Compare)
	// Most fields are left at zero, so that later ones get to decide.
	checkOrder(t, rapid.Custom(func(t *rapid.T) (k compound) {
		for range 2 {
			[]func(){
				func() { k.Name, k.Suffix = text.Draw(t, "name"), text.Draw(t, "suffix") },
				func() { k.small, k.Flag = rapid.Int8Range(-1, 1).Draw(t, "small"), rapid.Bool().Draw(t, "flag") },
				func() { k.Ratio = rapid.Float32().Draw(t, "ratio") },
				func() { k.Path = rapid.SliceOfN(text, 0, 2).Draw(t, "path") },
				func() { k.Maybe = rapid.Ptr(rapid.Uint16(), true).Draw(t, "maybe") },
				func() { k.When = time.Unix(0, rapid.Int64().Draw(t, "when")) },
				func() { k.Bytes = rapid.SliceOf(rapid.SampledFrom([]byte{0, 1, 0xff})).Draw(t, "bytes") },
				func() { k.Pair[1] = rapid.Int32().Draw(t, "pair") },
			}[rapid.IntRange(0, 7).Draw(t, "field")]()
		}
		return k
	}), compareCompound)
}

func checkOrder[K any](t *testing.T, keys *rapid.Generator[K], compare func(a, b K) int) {
	ordered := func(t *rapid.T) {
		batch := rapid.SliceOfN(keys, 8, 8).Draw(t, "keys")
		for i, a := range batch {
			for _, b := range batch {
				if got, want := bytes.Compare(encodeKey(a), encodeKey(b)), compare(a, b); got != want {
					t.Fatalf("%#v against %#v is %d, want %d", a, b, got, want)
				}
			}
			back := batch[(i+1)%len(batch)] // nothing of which may remain
			if err := must(codec.KeyFor[K]()).Decode(encodeKey(a), &back); err != nil || compare(a, back) != 0 {
				t.Fatalf("%#v became %#v: %v", a, back, err)
			}
		}
	}
	t.Run(reflect.TypeFor[K]().String(), func(t *testing.T) { property.Check(t, ordered) })
}

// The bytes follow docs/encoding.md. Partitions depend on them.
func TestF26KeyEncodingIsPinned(t *testing.T) {
	seven := uint16(7)
	key := compound{"a\x00", -1, true, -2, []string{"b"}, &seven, time.Unix(1, 2), []byte{9}, [2]int32{0, 1}, "z\x00"}
	for want, got := range map[string][]byte{
		"6100ff0001 7f 01 3fffffff 0162000100 010007 800000000000000100000002 090001 8000000080000001 7a00": encodeKey(key),

		"610062":           encodeKey("a\x00b"),
		"800000000000002a": encodeKey(42),
		"bff0000000000000": encodeKey(1.0),
		"c0000201":         encodeKey(netip.MustParseAddr("192.0.2.1")),
		"bf80000080000000": encodeKey(complex64(1)),
	} {
		if hex.EncodeToString(got) != strings.ReplaceAll(want, " ", "") {
			t.Errorf("got %x, want %s", got, want)
		}
	}
}

func TestF27EqualKeysHaveEqualBytes(t *testing.T) {
	minusZero, now := math.Copysign(0, -1), time.Now()
	for name, keys := range map[string][2][]byte{
		"zeros":             {encodeKey(0.0), encodeKey(minusZero)},
		"zeros in a struct": {encodeKey(compound{}), encodeKey(compound{Ratio: float32(minusZero)})},
		"NaNs":              {encodeKey(math.NaN()), encodeKey(math.Float64frombits(0xfff0000000000123))},
		"one instant":       {encodeKey(now), encodeKey(now.In(time.FixedZone("IST", 19800)))},
		"empty slices":      {encodeKey([]int(nil)), encodeKey([]int{})},
	} {
		if !bytes.Equal(keys[0], keys[1]) {
			t.Errorf("%s are %x and %x", name, keys[0], keys[1])
		}
	}
	var back float32
	if err := must(codec.KeyFor[float32]()).Decode(encodeKey(float32(math.NaN())), &back); err != nil || !math.IsNaN(float64(back)) {
		t.Errorf("NaN became %v: %v", back, err)
	}
}

func TestF28KeysWithMapsAreRefused(t *testing.T) {
	type tagged struct{ Tags []map[string]bool }
	if _, err := codec.KeyFor[tagged](); err == nil || !strings.Contains(err.Error(), "tagged.Tags[] is a map") {
		t.Errorf("got %v", err)
	}
	if _, err := codec.KeyFor[link](); err == nil || !strings.Contains(err.Error(), "link.Next has the recursive type") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecodeKey(f *testing.F) {
	f.Add(encodeKey(compound{Name: "a\x00", Path: []string{"b", ""}, Maybe: new(uint16)}))
	f.Add([]byte("no end"))
	k := must(codec.KeyFor[compound]())
	f.Fuzz(func(t *testing.T, data []byte) {
		var key, back compound
		if k.Decode(data, &key) != nil {
			return
		}
		if err := k.Decode(encodeKey(key), &back); err != nil || !bytes.Equal(encodeKey(back), encodeKey(key)) {
			t.Errorf("%+v became %+v: %v", key, back, err)
		}
	})
}
