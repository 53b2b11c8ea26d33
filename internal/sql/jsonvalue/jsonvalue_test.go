package jsonvalue

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/scalartext"
	"example.com/tandem/internal/sql/types"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// again decodes text as a type, and encodes the value.
func again(t columns.Type, text string) (encoded string, sound bool) {
	b := columns.NewBuilder(t, 1)
	sound = must(NewDecoder(t, scalartext.Formats{})).Decode(b, text)
	return string(must(must(NewEncoder(t, scalartext.Formats{}, true))(b.Finish()))(nil, 0)), sound
}

// FuzzJSON holds the parser to package encoding/json, and checks that a text fits the type that is inferred from it.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,2.5e3,{"b":null}],"c":"\ud83d\ude00\n"}`, `[[],[[true]]]`, `"\u0000é\""`, `-0`, `01`, `{"a":1,}`, `[1 2]`, `"\u12"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var in Inference
		parsed := in.parse(text) && in.ends()
		if valid := json.Valid([]byte(text)) && utf8.ValidString(text); parsed != valid && !strings.ContainsAny(text, "'NI") && len(text) < maxDepth {
			t.Fatalf("it is valid: %v, and is parsed: %v", valid, parsed)
		} else if in.Add(text) != nil {
			return
		}
		// Only an empty string, which shows no type, may not fit.
		if encoded, sound := again(must(in.Type()), text); !json.Valid([]byte(encoded)) || !sound && !strings.Contains(text, `""`) && !strings.Contains(text, `''`) {
			t.Fatalf("it is written as %s, and was sound: %v", encoded, sound)
		}
		var ours, theirs string
		if encoded, _ := again(types.String, text); json.Unmarshal([]byte(text), &theirs) == nil && !strings.ContainsRune(theirs, utf8.RuneError) {
			if err := json.Unmarshal([]byte(encoded), &ours); err != nil || ours != theirs {
				t.Fatalf("the string %q came back as %s", theirs, encoded)
			}
		}
	})
}

func TestRowsAllocateNothing(t *testing.T) {
	row := must(parse.Type("struct<n:int,x:double,s:string,d:date,a:array<decimal(5,2)>,m:map<string,boolean>>"))
	const text, rows = `{"n":1,"x":2.5,"s":"a\nb","d":"2024-03-05","a":[1.25],"m":{"k":true}}`, 1000
	decoder, encoder := must(NewDecoder(row, scalartext.Formats{})), must(NewEncoder(row, scalartext.Formats{}, false))
	var in Inference
	var encoded []byte
	allocations := testing.AllocsPerRun(1, func() {
		b := columns.NewBuilder(row, rows)
		for range rows {
			decoder.DecodeRows(b, text)
			_ = in.AddRows(text)
		}
		add := must(encoder(b.Finish()))
		for i := range rows {
			encoded = add(encoded[:0], i)
		}
	})
	if allocations > rows/4 || string(encoded) != text {
		t.Errorf("%d rows took %v allocations, and the last is %s", rows, allocations, encoded)
	}
}
