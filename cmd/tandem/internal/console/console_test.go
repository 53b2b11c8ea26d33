package console

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/types"
)

func TestScriptsFromWindows(t *testing.T) {
	const text = "-- a comment\r\nSELECT 'é';\r\nSELECT 2\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{"\ufeff" + text, wide} {
		var s Script
		if err := s.Add("q.sql", saved); err != nil || len(s.Statements) != 2 || s.Statements[0].Text() != "SELECT 'é'" {
			t.Errorf("%q gave %v, %v", saved, s.Statements, err)
		}
	}
}

func TestAStatementHasItsFileAndLine(t *testing.T) {
	var s Script
	if err := errors.Join(s.Add("", "SELECT 1"), s.Add("reports/q.sql", "SELECT 2;\n-- a comment\n\nSELECT\n3;")); err != nil {
		t.Fatal(err)
	}
	for i, want := range []engine.Origin{{Text: "SELECT 1"}, {Text: "SELECT 2", Site: "q.sql:1"}, {Text: "SELECT\n3", Site: "q.sql:4"}} {
		if got := s.Origin(s.Statements[i]); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

var oneColumn = heading{schema: columns.Schema{{Name: "s", Type: types.String}}, zone: "UTC"}

func batchOf(value string, n int) columns.Batch {
	return columns.Batch{Len: n, Columns: []*columns.Vector{columns.Texts(value).Repeat(0, n)}}
}

func TestEveryFormatPrintsBeforeTheResultEnds(t *testing.T) {
	var out strings.Builder
	const batches, rows = 100, 1000
	for _, format := range []Format{Table(&out, 0), CSV(&out), NewJSON(&out)} {
		out.Reset()
		err := format.begin(oneColumn)
		for range batches {
			err = errors.Join(err, format.add(batchOf(strings.Repeat("x", 100), rows)))
		}
		if printed := strings.Count(out.String(), "\n"); err != nil || printed < batches*rows*3/4 {
			t.Errorf("%T has printed %d lines: %v", format, printed, err)
		}
	}
}

func TestJSONIsWholeAfterAFailureAmongTheRows(t *testing.T) {
	var out strings.Builder
	j := NewJSON(&out)
	err := errors.Join(j.begin(oneColumn), j.add(batchOf("\xff\x00", 2)), j.end(outcome{failed: true}), j.Close(errors.New(`it "broke"`)))
	var got struct {
		Statements []struct {
			Rows       [][]string
			Incomplete bool
		}
		Error struct{ Message string }
	}
	if err := errors.Join(err, json.Unmarshal([]byte(out.String()), &got)); err != nil {
		t.Fatal(err)
	}
	if s := got.Statements[0]; !s.Incomplete || s.Rows[1][0] != "\ufffd\x00" || got.Error.Message != `it "broke"` {
		t.Error(out.String())
	}
}
