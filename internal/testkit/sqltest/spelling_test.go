package sqltest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/syntax"
)

// A speller writes rows as Spark's HiveResult does, which is how both suites have them.
type speller struct{ zone string }

func (s speller) rows(statement syntax.Statement, batch columns.Batch) (rows []string) {
	for row := range batch.Rows() {
		values := make([]string, len(batch.Columns))
		for i, column := range batch.Columns {
			values[i] = s.value(column, row, false)
		}
		switch statement := statement.(type) {
		case *syntax.DescribeTable, *syntax.DescribeQuery:
			for i, column := range batch.Columns {
				if column.IsNull(row) {
					values[i] = ""
				}
				values[i] = fmt.Sprintf("%-20s", values[i])
			}
		case *syntax.Show:
			if statement.Kind == syntax.ShowTables || statement.Kind == syntax.ShowViews {
				values = values[1:2]
			}
		}
		rows = append(rows, strings.Join(values, "\t"))
	}
	return rows
}

func (s speller) value(v *columns.Vector, i int, nested bool) string {
	switch kind := v.Type.Kind; {
	case v.IsNull(i) && nested:
		return "null"
	case v.IsNull(i):
		return "NULL"
	case kind == columns.String && nested:
		return `"` + javaText(v.Text(i)) + `"`
	case kind.Bytes():
		return javaText(v.Text(i))
	case kind == columns.YearMonth:
		sign, months := signOf(int64(columns.Values[int32](v)[i]))
		return fmt.Sprintf("%s%d-%d", sign, months/12, months%12)
	case kind == columns.DayTime:
		sign, n := signOf(columns.Values[int64](v)[i])
		if v.Type.To != columns.Second { // A cast from a decimal leaves a rest, which Spark doesn't show.
			n -= n % uint64(calendar.Unit(v.Type.To))
		}
		return fmt.Sprintf("%s%d %02d:%02d:%02d.%06d000", sign, n/calendar.Day, n/calendar.Hour%24, n/calendar.Minute%60, n/calendar.Second%60, n%calendar.Second)
	case kind.Nested():
		return s.nested(v, i)
	case kind.Float() || kind.Instant() || kind == columns.Calendar:
		one := columns.NewBuilder(v.Type, 1)
		one.AppendFrom(v, i)
		text, err := cast.Text(one.Finish(), s.zone)
		if err != nil {
			panic(err)
		}
		return text.Text(0)
	}
	return v.Spell(i)
}

func (s speller) nested(v *columns.Vector, i int) string {
	var parts []string
	if v.Type.Kind == columns.Struct {
		for j, field := range v.Type.Fields {
			parts = append(parts, `"`+field.Name+`":`+s.value(v.Children[j], i, true))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	child, from, to := v.Children[0], int(v.Offsets[i]), int(v.Offsets[i+1])
	if v.Type.Kind == columns.List {
		for j := from; j < to; j++ {
			parts = append(parts, s.value(child, j, true))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for j := from; j < to; j++ {
		parts = append(parts, s.value(child.Children[0], j, true)+":"+s.value(child.Children[1], j, true))
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}

func signOf(n int64) (sign string, size uint64) {
	if n < 0 {
		return "-", -uint64(n)
	}
	return "", uint64(n)
}

// javaText replaces what isn't UTF-8 as Java does: one mark for each character that was cut short.
func javaText(s string) string {
	var text strings.Builder
	for s != "" {
		r, length := utf8.DecodeRuneInString(s)
		for r == utf8.RuneError && length < len(s) && !utf8.FullRuneInString(s[:length+1]) {
			length++
		}
		text.WriteRune(r)
		s = s[length:]
	}
	return text.String()
}
