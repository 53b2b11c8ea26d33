package sqltest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// An expectation is what Spark made of a statement.
type expectation struct {
	columns string
	rows    []string
	ordered bool
	failed  bool
	class   string // of the error; may be ""
}

// difference says how an answer differs from Spark's, or returns "" if they agree.
func (want expectation) difference(got answer) string {
	columns := oneLine(got.schema.String())
	switch {
	case want.failed && got.err != nil && sameClass(want.class, sqlerr.Class(got.err)):
		return ""
	case want.failed && got.err != nil:
		return fmt.Sprintf("want error %s\ngot  error %s", want.class, clip(got.err.Error(), 900))
	case want.failed:
		return fmt.Sprintf("want error %s\ngot  %s %s", want.class, clip(columns, 200), show(got.rows))
	case got.err != nil:
		return fmt.Sprintf("want %s %s\ngot  error %s", clip(want.columns, 200), show(want.rows), clip(got.err.Error(), 900))
	case columns != want.columns:
		wanted, gotten := fromDifference(want.columns, columns, ",")
		return fmt.Sprintf("want columns %s\ngot  columns %s", wanted, gotten)
	}
	missing, extra := without(want.rows, got.rows), without(got.rows, want.rows)
	switch {
	case len(missing) == 1 && len(extra) == 1:
		wanted, gotten := fromDifference(missing[0], extra[0], "\t")
		return fmt.Sprintf("want row %q\ngot  row %q", wanted, gotten)
	case len(missing)+len(extra) > 0:
		return fmt.Sprintf("want %d rows, with %s\ngot  %d rows, with %s", len(want.rows), show(missing), len(got.rows), show(extra))
	case want.ordered && !slices.Equal(sortKeys(got, want.rows), sortKeys(got, got.rows)):
		return fmt.Sprintf("want the order %s\ngot  the order %s", show(want.rows), show(got.rows))
	}
	return ""
}

// sameClass compares errors by their main classes. Where Spark has no lasting class, any of
// tandem's will do but a refusal's.
func sameClass(want, got string) bool {
	want, _, _ = strings.Cut(want, ".")
	got, _, _ = strings.Cut(got, ".")
	if want == "" || strings.HasPrefix(want, "_LEGACY") {
		return got != "" && got != sqlerr.NotImplemented
	}
	return want == got
}

// without returns the rows that are left when each of the others has cancelled one.
func without(rows, others []string) (left []string) {
	counts := map[string]int{}
	for _, row := range others {
		counts[row]++
	}
	for _, row := range rows {
		counts[row]--
		if counts[row] < 0 {
			left = append(left, row)
		}
	}
	return left
}

// orderBy returns the keys of a statement's outermost ORDER BY, if it has one.
func orderBy(statement syntax.Statement) []syntax.SortKey {
	var query syntax.Query
	if statement, ok := statement.(*syntax.QueryStatement); ok {
		query = statement.Query
	}
	for {
		switch node := query.(type) {
		case *syntax.With:
			query = node.Body
		case *syntax.Limit:
			query = node.Input
		case *syntax.Sort:
			if node.Local {
				return nil
			}
			return node.Keys
		default:
			return nil
		}
	}
}

// sortKeys cuts rows down to the columns that they are ordered by, since ties may come in any
// order. If a key isn't among the columns it leaves the rows whole.
func sortKeys(a answer, rows []string) []string {
	keys := orderBy(a.statement)
	if keys == nil {
		return rows
	}
	cut := make([]string, len(rows))
	for _, key := range keys {
		place := columnOf(key.Expr, a.schema)
		for i, row := range rows {
			values := strings.Split(row, "\t")
			if place < 0 || place >= len(values) || len(values) != len(a.schema) {
				return rows
			}
			cut[i] += values[place] + "\t"
		}
	}
	return cut
}

// columnOf returns the place of the column that a sort key stands for, or -1.
func columnOf(key syntax.Expr, schema columns.Schema) int {
	switch key := key.(type) {
	case *syntax.Literal:
		if key.Value.Type.Kind == columns.Int32 {
			return int(columns.Values[int32](key.Value)[0]) - 1
		}
	case *syntax.Column:
		names, name := schema.Names(), key.Parts[len(key.Parts)-1]
		named := func(other string) bool { return strings.EqualFold(other, name) }
		if place := slices.IndexFunc(names, named); !slices.ContainsFunc(names[place+1:], named) {
			return place
		}
	}
	return -1
}

// fromDifference drops the leading fields that two lines share, but for the last of them.
func fromDifference(a, b, separator string) (string, string) {
	as, bs := strings.Split(a, separator), strings.Split(b, separator)
	same := 0
	for same < min(len(as), len(bs)) && as[same] == bs[same] {
		same++
	}
	if same < 2 {
		return clip(a, 300), clip(b, 300)
	}
	skipped := fmt.Sprintf("(%d more) ", same-1)
	return skipped + clip(strings.Join(as[same-1:], separator), 300), skipped + clip(strings.Join(bs[same-1:], separator), 300)
}

func show(rows []string) string { return clip(fmt.Sprintf("%q", rows), 400) }

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// brief puts a statement on one short line.
func brief(statement string) string { return clip(strings.Join(strings.Fields(statement), " "), 500) }

var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace

var frame = regexp.MustCompile(`(?m)^\t.*/(internal/\S+\.go:\d+)`)

// panicFrames returns the places in tandem's code that are nearest to a panic.
func panicFrames(stack []byte) string {
	var places []string
	for _, match := range frame.FindAllSubmatch(stack, 7) {
		if place := string(match[1]); !strings.Contains(place, "_test.go") {
			places = append(places, place)
		}
	}
	return strings.Join(places, " < ")
}

func TestOnlyTheSameAnswerAgrees(t *testing.T) {
	statement, err := parse.Statement("SELECT a, b FROM t ORDER BY a")
	if err != nil {
		t.Fatal(err)
	}
	schema := columns.Schema{{Name: "a", Type: types.Int}, {Name: "b", Type: types.String}}
	rows := func(rows ...string) answer { return answer{statement: statement, schema: schema, rows: rows} }
	failure := func(class string) answer { return answer{err: sqlerr.New(class, "it failed")} }
	sorted := expectation{columns: "a:int,b:string", rows: []string{"1\tx", "1\ty", "2\tz"}, ordered: true}
	for name, c := range map[string]struct {
		want   expectation
		got    answer
		agrees bool
	}{
		"ties in another order":  {sorted, rows("1\ty", "1\tx", "2\tz"), true},
		"keys in another order":  {sorted, rows("2\tz", "1\tx", "1\ty"), false},
		"another value":          {sorted, rows("1\tx", "1\ty", "2\tZ"), false},
		"a row twice":            {sorted, rows("1\tx", "1\ty", "2\tz", "2\tz"), false},
		"another type":           {expectation{columns: "a:bigint,b:string"}, rows(), false},
		"an error for rows":      {sorted, failure("DIVIDE_BY_ZERO"), false},
		"rows for an error":      {expectation{failed: true}, rows(), false},
		"another subclass":       {expectation{failed: true, class: "AA.B"}, failure("AA.C"), true},
		"another class":          {expectation{failed: true, class: "AA"}, failure("BB"), false},
		"any class for a legacy": {expectation{failed: true, class: "_LEGACY_1"}, failure("BB"), true},
		"a refusal for a legacy": {expectation{failed: true, class: "_LEGACY_1"}, failure(sqlerr.NotImplemented), false},
		"no class for a legacy":  {expectation{failed: true, class: "_LEGACY_1"}, failure(""), false},
	} {
		if difference := c.want.difference(c.got); (difference == "") != c.agrees {
			t.Errorf("%s: %s", name, cmp.Or(difference, "they agree"))
		}
	}
}
