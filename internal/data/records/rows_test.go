package records

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/data/table"
)

var harvests = table.Schema{
	{Name: "district", Type: table.Text}, {Name: "year", Type: table.Int}, {Name: "tonnes", Type: table.Float},
	{Name: "wet", Type: table.Bool}, {Name: "sown", Type: table.Time},
}

func TestRowsHaveEveryType(t *testing.T) {
	want := []table.Row{
		{{Text: "Dhar; MP", Valid: true}, {Int: 2019, Valid: true}, {Float: 1.5, Valid: true}, {Bool: true, Valid: true}, {Time: time.Date(2018, 11, 5, 0, 0, 0, 0, time.UTC), Valid: true}},
		{{Text: "Sehore", Valid: true}, {}, {}, {}, {}},
	}
	for _, text := range []string{
		"Harvests\nSown;Year;note;District;Wet;Tonnes\n2018-11-05;2019;x;\"Dhar; MP\";yes;1,5\n;NA;y;Sehore;;\n",
		"Dhar; MP,2019,1.5,true,2018-11-05\nSehore,,,,\n",
	} {
		got := readSplits(t, Rows(Selection{Schema: harvests}, table.Options{}, file(t, text)), 7, false)
		if got.err != nil || !reflect.DeepEqual(got.records, want) {
			t.Errorf("%q gave %v, %v", text, got.records, got.err)
		}
	}
}

func TestChosenColumnsAndAPredicate(t *testing.T) {
	const header = "district,year,tonnes,wet,sown\n"
	text, total := header, 0
	var want []table.Row
	var lines []int64
	for i := range 3000 {
		text += fmt.Sprintf("d%d,%d,%d,perhaps,never\n", i, 2000+i%7, i) // The last two cells would fail if they were parsed.
		total += i
		if i%7 == 3 {
			want = append(want, table.Row{{Int: 2003, Valid: true}, {Text: fmt.Sprint("d", i), Valid: true}})
			lines = append(lines, int64(i+2))
		}
	}
	paths := file(t, fmt.Sprintf("%s%sTotal,,%d,,\n", text, header, total))
	for _, size := range []int64{0, 5000} {
		in := Rows(Selection{harvests, []string{"year", "district"}, func(row table.Row) bool { return row[0].Int == 2003 }}, table.Options{}, paths)
		got := readSplits(t, in, size, true)
		if got.err != nil || got.bad != nil || !reflect.DeepEqual(got.records, want) || !reflect.DeepEqual(got.places, lines) {
			t.Errorf("got %d rows, want %d; %v %v", len(got.records), len(want), got.bad, got.err)
		}
		// The second header and the totals are no rows, though no number is parsed.
		for _, columns := range [][]string{{"district"}, {}} {
			got := readSplits(t, Rows(Selection{Schema: harvests, Columns: columns}, table.Options{}, paths), size, false)
			if got.err != nil || len(got.records) != 3000 || len(got.records[0]) != len(columns) {
				t.Errorf("the columns %q gave %d rows, %v", columns, len(got.records), got.err)
			}
		}
	}
}

func TestWrongSelections(t *testing.T) {
	for want, s := range map[string]Selection{
		"has no column":          {},
		`no column "rain"`:       {Schema: harvests, Columns: []string{"rain"}},
		`"year" is chosen twice`: {Schema: harvests, Columns: []string{"year", "year"}},
		`the type "money"`:       {Schema: table.Schema{{Name: "a", Type: "money"}}},
		`two columns named "a"`:  {Schema: table.Schema{{Name: "a", Type: table.Int}, {Name: "a", Type: table.Text}}},
	} {
		if err := Rows(s, table.Options{}, nil).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
