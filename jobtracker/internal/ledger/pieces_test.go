package ledger

import (
	"bytes"
	"slices"
	"testing"
)

func TestPiecesAreAssembledThroughSnapshotsAndChangesOfLeader(t *testing.T) {
	first, second := bytes.Repeat([]byte("first"), MaxRecord/2), bytes.Repeat([]byte("2nd"), MaxRecord)
	a, b, small := Split(first), Split(second), []byte("small")
	for name, c := range map[string]struct{ log, want [][]byte }{
		"whole":                       {slices.Concat(a, Split(small), b), [][]byte{first, small, second}},
		"cut short by another":        {slices.Concat(a[:2], b), [][]byte{second}},
		"cut short by a small one":    {slices.Concat(a[:2], Split(small), a[2:]), [][]byte{small}},
		"with a piece that is absent": {slices.Concat(b[:1], b[2:], a), [][]byte{first}},
	} {
		var got [][]byte
		l := New()
		for _, record := range c.log {
			batch, err := l.Assemble(record)
			if err != nil || len(record) > MaxRecord {
				t.Fatalf("%s: a record of %d bytes gave %v", name, len(record), err)
			}
			if batch != nil {
				got = append(got, batch)
			}
			saved, _ := l.Clone().Save()
			if l, err = Load(bytes.NewReader(saved)); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.EqualFunc(got, c.want, bytes.Equal) || l.Partial != nil {
			t.Errorf("%s: got %.10q, with %d bytes left", name, got, len(l.Partial))
		}
	}
}
