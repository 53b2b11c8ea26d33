package columns_test

import (
	"strings"
	"testing"

	"example.com/tandem/internal/data/columns"
)

func TestTheWidestRowIsMeasuredInEveryLayout(t *testing.T) {
	texts := columns.Texts("a", strings.Repeat("b", 1000), "")
	field := columns.Field{Name: "text", Type: texts.Type}
	for name, v := range map[string]*columns.Vector{
		"strings":    texts,
		"dictionary": texts.Repeat(1, 50),
		"struct":     {Type: columns.Type{Kind: columns.Struct, Fields: []columns.Field{field}}, Len: 3, Children: []*columns.Vector{texts}},
		"array": {
			Type: columns.Type{Kind: columns.List, Fields: []columns.Field{field}},
			Len:  3, Offsets: []int32{0, 0, 3, 3}, Children: []*columns.Vector{texts},
		},
	} {
		if size := (columns.Batch{Len: v.Len, Columns: []*columns.Vector{v}}).Widest(); size < 1000 || size > 1020 {
			t.Errorf("%s: the widest row has %d bytes", name, size)
		}
	}
}
