package table

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unsafe"
)

type farm struct {
	District string
	Year     int32
	Crop     string
	RainMM   Optional[float64]
	Tonnes   Optional[float64]
	Hectares Optional[float64]
}

func newParser[T any](tb testing.TB, options Options, text string) (*Parser, string) {
	tb.Helper()
	table, err := New(reflect.TypeFor[T](), options)
	if err != nil {
		tb.Fatal(err)
	}
	layout, err := table.Sniff(text, true, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return NewParser(layout, func(Aggregate, *TotalsCheck) {}), text[layout.Start:]
}

// parseAll returns the rows, and a line for each bad one.
func parseAll[T any](p *Parser, text string, scanning bool) (all []T, faults []string) {
	starts := make([]int32, 7+len(text)/100)
	if p.Reset(text); !scanning {
		p.limit = 0
	}
	for !p.Done() {
		rows, bad := p.Parse(starts)
		if all = append(all, As[T](rows)...); bad != nil {
			faults = append(faults, fmt.Sprint(*bad))
		}
	}
	return all, faults
}

func TestFloatsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cells := []string{"0.5", "-0", "-0.0", "9007199254740993.0", "900719925474099.25", "0.0000000000000000001",
		"1.7976931348623157e308", "5e-324", "1E3", ".5", "5.", "+5", "99999999.99999999999", "123456789012345678901234567890"}
	for range 200_000 {
		digits := strconv.FormatUint(random.Uint64(), 10) + "0123456789"
		digits = digits[:1+random.IntN(21)]
		point := random.IntN(min(len(digits), 10) + 1)
		cells = append(cells, digits[:point]+"."+digits[point:])
		// Next to halfway between two floats, where a careless rounding goes wrong.
		cells = append(cells, fmt.Sprintf("%.11f", float64(1<<23+random.IntN(1<<23)))[:9]+fmt.Sprintf("%.11f", (float64(random.IntN(1<<29))+0.5)/(1<<29))[2:])
	}
	p, text := newParser[struct{ X float64 }](t, Options{Decimal: "."}, strings.Join(cells, "\n")+"\n")
	rows, faults := parseAll[struct{ X float64 }](p, text, true)
	if len(rows) != len(cells) {
		t.Fatal(len(rows), "rows;", faults[0])
	}
	for i, cell := range cells {
		if want, _ := strconv.ParseFloat(cell, 64); math.Float64bits(rows[i].X) != math.Float64bits(want) {
			t.Fatalf("%s was read as %v, want %v", cell, rows[i].X, want)
		}
	}
}

type everything struct {
	A string
	B Optional[int8]
	_ struct{}
	C Optional[float64]
	D Optional[string]
	E uint64 `table:",optional"`
}

// FuzzParser checks that no text makes the reader panic, and that scanning reads
// the same as going cell by cell.
func FuzzParser(f *testing.F) {
	for _, seed := range []string{
		"x,1,y,2.5,z,7\nx,127,\"y\",-2.5,NA,18446744073709551615\r\nx,128,y,2.5,z,7\n,,,,,\n\"a\nb\",1, \"y,\",1e3,\"\"\"\",1\nx,1,y,2,z\nx,1,y,2,z,0\n",
		"Title\n\nA;B;C;D\nx;1;1.234,5;y\nx;;2,5;\r\rA;B;C;D\nx;1;2,5;y\n x ;1;2,5;y\n",
		"# edges\n1\t2\n3 4\n5  6 7\n\n10\t20\n11\t21\n12\t22\n13\t23\n",
		"1.5,2,a\n2.5,3,b\n3.5,,c\n12345678.123456789,4,d\n1,2,e\n1,2,e\n1,2,e\n",
		"a 1 b 2 c 3\na 1  2 c 3\na 1 b 2 c 3 \na 1 b 2 c 3\na 1 b 2 c 3\n",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, ragged bool) {
		compareTypes(t, Options{Comment: "#", Ragged: ragged}, text+"\n")
	})
}

var trials = flag.Int("trials", 1000, "random tables for TestScanningMatchesGoingCellByCell")

func TestScanningMatchesGoingCellByCell(t *testing.T) {
	cells := []string{"", "", "1", "1", "23", "007", "1234567", "12345678", "123456789012345", "1234567890123456789", "128", "-4", "-", "+1",
		"1.5", "1,5", "1.", ".5", "-0.1234567", "1.234", "1,234", "1234567.12345678", "1e3", "NA", "na", "a", "word", "a longer text", "é", "\xff",
		" ", "\t", "\u00a0", "\u3000", "#", `"`, `""`, `"1"`, `"a,b"`, `",;	 "`, `"a,b" `, `"'=1"`, "\"a\nb\"", "\x00", "\v", "\x1a", "A", "B",
		`\N`, `"\N"`, "NULL", `"a\"b"`, `"a\\"`, "Total", `"TOTAL"`, "Sum:", "a total", "Surat"}
	for seed := range uint64(*trials) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		separator, end, width := pick(",", ";", "\t", " ", "\x01"), pick("\n", "\r\n", "\r"), []int{1, 2, 2, 5, 6}[random.IntN(5)]
		text := pick("", strings.Join([]string{"A", "B", "_", "C", "D", "E"}[:width], separator)+end)
		for range 12 {
			row := make([]string, width+random.IntN(20)/19)
			for i := range row {
				row[i] = pick("1", "1", pick(cells...), pick(cells...)+pick("", "", pick(cells...)))
			}
			text += strings.Join(row, separator) + pick(end, end, end, "\n")
		}
		compareTypes(t, Options{Separator: pick("", separator), Decimal: pick("", "", ".", ","), Comment: pick("", "#"), Ragged: seed%4 == 0,
			Quotes: pick("", "", "backslash", "none"), Totals: pick("", "skip")}, text)
	}
}

func TestScanningMatchesAcrossBlocks(t *testing.T) {
	type row struct {
		_     struct{} `table:"place"`
		Year  Optional[float64]
		Crop  Optional[string]
		Count uint32
		Area  float64
	}
	odd := []string{
		"", "NA", " 7", "7 ", `"8"`, `"a,b"`, `"a;b c"`, "\"x\ny\"", "1.5", "-3", "12345678", "123456789012", "4294967296", "x23456789", "12345678901234567", "1e3", "9x", "é", "#c",
		"1,2", "1;2", "\t", "\r", "\n", "\r\n", "\n\n", "0007", "/", ":", `\N`, "Total", "Subhash", `"a" `, `"a" b`, `"a\"`, "\x8d", "\xac",
	}
	random, compared := rand.New(rand.NewPCG(2, 2)), 0
	for trial := range 400 {
		separator, end := []string{",", ";", "\t", " "}[trial%4], []string{"\n", "\r\n", "\r"}[trial/4%3]
		rarity := []int{8, 100, 2000}[random.IntN(3)]
		var words, numbers strings.Builder
		for line := range 600 {
			cells := []string{"Sehore", fmt.Sprint(2000 + line%24), "wheat", fmt.Sprint(random.IntN(1e6)), fmt.Sprint(random.IntN(5000))}
			for i := range cells {
				if random.IntN(rarity) == 0 {
					cells[i] = odd[random.IntN(len(odd))]
				}
			}
			words.WriteString(strings.Join(cells, separator) + end)
			numbers.WriteString(strings.Join(append(cells[1:2:2], cells[3:]...), separator) + end)
		}
		options := Options{Separator: separator, Comment: "#", NoHeader: true}
		if compareWays[row](t, options, strings.Join([]string{"A", "1", "rye", "2", "3"}, separator)+end+words.String()) &&
			compareWays[[]Optional[float64]](t, options, strings.Join([]string{"1", "2", "3"}, separator)+end+numbers.String()) {
			compared++
		}
	}
	if compared < 300 {
		t.Errorf("only %d of the tables had a layout", compared)
	}
}

func compareTypes(t *testing.T, options Options, text string) {
	compareWays[everything](t, options, text)
	compareWays[struct{ A, B string }](t, options, text)
	compareWays[struct{ A, B Optional[int] }](t, options, text)
	compareWays[[]Optional[float64]](t, options, text)
}

// compareWays reports false if the text has no layout.
func compareWays[T any](t *testing.T, options Options, text string) bool {
	table, err := New(reflect.TypeFor[T](), options)
	if err != nil {
		t.Fatal(err)
	}
	layout, err := table.Sniff(text, true, nil)
	if err != nil {
		return false
	}
	fast, slow := NewParser(layout, func(Aggregate, *TotalsCheck) {}), NewParser(layout, func(Aggregate, *TotalsCheck) {})
	got, gotFaults := parseAll[T](fast, text[layout.Start:], true)
	want, wantFaults := parseAll[T](slow, text[layout.Start:], false)
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotFaults, wantFaults) || fast.Lines != slow.Lines {
		t.Fatalf("of %q, scanning %d lines gave\n%+v %q\nbut cell by cell, %d lines gave\n%+v %q", text, fast.Lines, got, gotFaults, slow.Lines, want, wantFaults)
	}
	return true
}

func TestSeparatorsInQuotesKeepToTheFastParser(t *testing.T) {
	p, text := newParser[farm](t, Options{}, strings.Repeat(`"Dhar, MP",2019,",",640,"9,100.5",2600`+"\n", 100))
	p.Reset(text)
	rows := make([]farm, 50)
	n, _ := p.scan(unsafe.Pointer(&rows[0]), unsafe.Sizeof(rows[0]), make([]int32, len(rows)))
	if last := rows[49]; n != 50 || last.District != "Dhar, MP" || last.Crop != "," || last.Tonnes.Value != 9100.5 {
		t.Errorf("it read %d rows, the last as %v", n, last)
	}
}

func TestDelimitersAreFoundAmongAllBytes(t *testing.T) {
	var text []byte
	for pair := range 1 << 16 {
		text = append(text, byte(pair), byte(pair>>8))
	}
	for _, separator := range []byte(separators[""]) {
		var want []int32
		for i := 3; i < len(text)-overread; i++ {
			if text[i] == separator || text[i] <= '\r' {
				want = append(want, int32(i))
			}
		}
		if got := appendDelimiters(nil, unsafe.Pointer(&text[0]), 3, len(text)-overread, separator); !reflect.DeepEqual(got, want) {
			t.Errorf("found %d of %q, want %d", len(got), separator, len(want))
		}
	}
}

// lines makes more text than a branch predictor can learn.
func lines(line func(*rand.Rand) string) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for text.Len() < 2<<20 {
		text.WriteString(line(random))
	}
	return text.String()
}

func farmLine(format string) func(*rand.Rand) string {
	districts := []string{"Vidisha", "Sehore", "Hoshangabad", "Dhar", "Raisen", "Narsinghpur", "Ujjain"}
	crops := []string{"wheat", "rice", "soybean"}
	return func(r *rand.Rand) string {
		return fmt.Sprintf(format, districts[r.IntN(7)], 1990+r.IntN(35), crops[r.IntN(3)], 400+r.IntN(1000), 500+r.IntN(20000), 200+r.IntN(5000))
	}
}

func pointLine(format string) func(*rand.Rand) string {
	return func(r *rand.Rand) string {
		var line []byte
		for range 10 {
			line = fmt.Appendf(line, format+",", 20*r.NormFloat64())
		}
		return string(line[:len(line)-1]) + "\n"
	}
}

func edgeLine(r *rand.Rand) string { return fmt.Sprintf("%d %d\n", r.IntN(500_000), r.IntN(500_000)) }

// drain returns a function that parses all of text and returns the count of rows.
func drain[T any](tb testing.TB, options Options, text string) func() int {
	p, text := newParser[T](tb, options, text)
	starts := make([]int32, 1024)
	return func() (total int) {
		for p.Reset(text); !p.Done(); {
			rows, bad := p.Parse(starts)
			if total += rows.Len; bad != nil {
				tb.Fatal(bad)
			}
		}
		return total
	}
}

func TestNoAllocationPerRow(t *testing.T) {
	for name, parse := range map[string]func() int{
		"plain":   drain[farm](t, Options{}, lines(farmLine("%s,%d,%s,%d,%d,%d\n"))),
		"untidy":  drain[farm](t, Options{}, lines(farmLine("\"%s\" ; %d;%s;%d,5;%de0;%d\r\n"))),
		"numbers": drain[[]float64](t, Options{}, lines(pointLine("%v"))),
		"ragged":  drain[[]int64](t, Options{Ragged: true}, lines(edgeLine)),
	} {
		if rows, allocations := parse(), testing.AllocsPerRun(1, func() { parse() }); allocations > float64(rows)/100 {
			t.Errorf("%s: %v allocations for %d rows", name, allocations, rows)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	benchmark[farm](b, "farm", Options{}, farmLine("%s,%d,%s,%d,%d,%d\n"))
	benchmark[struct {
		District, Year, Crop     Optional[string]
		RainMM, Tonnes, Hectares Optional[float64]
	}](b, "farm-blocks", Options{}, farmLine("%s,%d,%s,%d,%d,%d\n"))
	benchmark[farm](b, "farm-quoted", Options{}, farmLine(`"%s","%d","%s","%d","%d","%d"`+"\r\n"))
	benchmark[farm](b, "farm-commas", Options{}, farmLine(`"%s, MP",%d,%s,%d,%d,%d`+"\n"))
	benchmark[[]float64](b, "points", Options{}, pointLine("%.4f"))
	benchmark[[]float64](b, "points-17-digits", Options{}, pointLine("%v"))
	benchmark[struct{ Source, Target int64 }](b, "edges", Options{Comment: "#", Ragged: true}, edgeLine)
	benchmark[[]int64](b, "edges-ragged", Options{Comment: "#", Ragged: true}, edgeLine)
}

func benchmark[T any](b *testing.B, name string, options Options, line func(*rand.Rand) string) {
	b.Run(name, func(b *testing.B) {
		text := lines(line)
		parse, rows := drain[T](b, options, text), 0
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			rows += parse()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(rows), "ns/row")
	})
}
