package formats_test

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/testkit/testenv"
)

type options = formats.TableOptions

type farm struct {
	District  string `table:"district|district_name"`
	Year      int    `table:"year|crop_year"`
	Crop      string
	RainMM    formats.Optional[float64] `table:"rain_mm"`
	Tonnes    formats.Optional[float64] `table:"tonnes"`
	Hectares  float64                   `table:"hectares"`
	Irrigated bool                      `table:"irrigated,optional"`
}

type edge struct{ Source, Target int64 }

var edgeOptions = options{Comment: "#", Ragged: true, AnyHeader: true}

func collect[T any](t *testing.T, in formats.Input[T]) (all []T, err error) {
	for record, err := range in.All(t.Context(), hdfsio.New(hdfsio.Options{})) {
		if err != nil {
			return all, err
		}
		all = append(all, record)
	}
	return all, nil
}

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// nextFile parts the files of a tableCase's text.
const nextFile = "\f"

// A tableCase wants the rows as fmt prints them, or else an error that holds want.
type tableCase struct {
	name, text string
	options    options
	want       string
}

func check[T any](t *testing.T, cases []tableCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var paths []string
			for text := range strings.SplitSeq(c.text, nextFile) {
				paths = append(paths, file(t, text))
			}
			rows, err := collect(t, formats.Table[T](c.options, paths...))
			if wantRows := strings.HasPrefix(c.want, "["); wantRows && (err != nil || fmt.Sprint(rows) != c.want) ||
				!wantRows && (err == nil || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("got %v, %v\nwant %s", rows, err, c.want)
			}
		})
	}
}

const (
	header = "district,year,crop,rain_mm,tonnes,hectares\n"
	first  = "Vidisha,2019,wheat,640.5,911500,2600\n"
	second = "East Sehore,2020,rice,700,,2400\n"
	clean  = "[{Vidisha 2019 wheat {640.5 true} {911500 true} 2600 false} {East Sehore 2020 rice {700 true} {0 false} 2400 false}]"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	all := header + first + second
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(all) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t", "\n", "\r\n"))
	var cases []tableCase
	for name, text := range map[string]string{
		"header":                  all,
		"no header":               first + second,
		"no final line break":     strings.TrimSpace(all),
		"CRLF and a BOM":          "\ufeff" + swap("\n", "\r\n"),
		"CR":                      swap("\n", "\r"),
		"UTF-16":                  utf16,
		"semicolons":              swap(",", ";"),
		"bars":                    swap(",", " | "),
		"decimal commas":          swap(",", ";", ".", ","),
		"those with no header":    swap(header, "", ",", ";", ".", ","),
		"quoted decimal commas":   swap("640.5", `"640,5"`),
		"grouped digits":          swap("911500", `"911,500"`, "2600", `"2,600"`),
		"grouped as in India":     swap("911500", `"9,11,500"`),
		"grouped as in Germany":   swap(",", ";", ".", ",", "911500", "911.500", "2600", "2.600"),
		"grouped as in France":    swap(",", ";", ".", ",", "911500", "911\u202f500", "2600", "2 600"),
		"all quoted":              `"` + strings.TrimSuffix(swap(",", `","`, "\n", "\"\n\""), `"`),
		"stray spaces":            swap(",", " , ", "\n", " \n"),
		"header's spelling":       " District_Name,YEAR,Crop ,Rain (mm),Tonnes,hectares\n" + first + second,
		"other order and columns": "note,hectares,tonnes,rain_mm,crop,year,district\n\"a,\nb\",2600,911500,640.5,wheat,2019,Vidisha\n5\" pipe,2400,NA,7e2,rice,2020.0,East Sehore\n",
		"title":                   "Crop report, 2020\nsource: the district office\n\n" + all,
		"padded title":            "Crop report,,,,,\n,,,,,\n" + all,
		"title and no header":     "Crop report\n" + first + second,
		"Excel's hint":            "sep=;\n" + swap(",", ";"),
		"empty rows":              "\n" + header + "\n,,,,,\n" + first + " \n" + second + "\n\n",
		"trailing separators":     swap("\n", ",,\n"),
		"files joined":            header + first + "\ufeff" + header + second,
	} {
		cases = append(cases, tableCase{name: name, text: text, want: clean})
	}
	check[farm](t, cases)
}

func TestTableOptionsAndFaults(t *testing.T) {
	check[farm](t, []tableCase{
		{"empty", "", options{}, "[]"},
		{"header alone", header, options{}, "[]"},
		{"optional column", "A,1,b,2,3,4,1\nA,1,b,2,3,4\n", options{}, "[{A 1 b {2 true} {3 true} 4 true} {A 1 b {2 true} {3 true} 4 false}]"},
		{"renamed", strings.Replace(header, "rain_mm", "ANNUAL", 1) + first + second, options{Columns: map[string]string{"rain_mm": "annual"}}, clean},
		{"unused and absent", "year,hectares\n1,2\n", options{Unused: []string{"district", "crop", "rain_mm", "tonnes"}}, "[{ 1  {0 false} {0 false} 2 false}]"},
		{"unused and malformed", "A,1,b,lots,3,4\n", options{Unused: []string{"rain_mm"}}, "[{A 1 b {0 false} {3 true} 4 false}]"},
		{"settled as grouping", "A;1;b;2;9.100;4\n", options{Decimal: "comma"}, "[{A 1 b {2 true} {9100 true} 4 false}]"},
		{"settled as decimal", "A;1;b;2;9.100;4\n", options{Decimal: "."}, "[{A 1 b {2 true} {9.1 true} 4 false}]"},

		{"ambiguous point", "A;1;b;2;9.100;4\n", options{}, `line 1: column 5 (tonnes): "9.100" is ambiguous`},
		{"ambiguous comma", "A,1,b,2,\"9,100\",4\n", options{}, "--decimal"},
		{"both marks", first + first + "A,1,b,\"2,5\",3,4\n", options{}, `line 3: column 4 (rain_mm): "2,5" isn't a number where the decimal separator is '.'`},
		{"malformed", header + first + "\nA,1,b,6x0,3,4\n", options{}, `in.csv, line 4: column 4 (rain_mm): "6x0" isn't a number`},
		{"malformed first row", "A,1,b,lots,3,4\n" + first, options{}, `line 1: column 4 (rain_mm): "lots"`},
		{"first row with no number", "A,x,b,y,z,w\n" + first, options{}, `it has no column "district" or "year"`},
		{"NaN", first + "A,1,b,NaN,3,4\n", options{}, `"NaN" isn't a number`},
		{"infinity", first + "A,1,b,-Inf,3,4\n", options{}, `"-Inf" isn't a number`},
		{"overflow", first + "A,1,b,1e999,3,4\n", options{}, "out of range"},
		{"hexadecimal", first + "A,1,b,0x10,3,4\n", options{}, "isn't a number"},
		{"fraction in a whole number", first + "A,1.5,b,2,3,4\n", options{}, "isn't a whole number"},
		{"needed and empty", first + "A,1,b,2,3,\n", options{}, "line 2: column 6 (hectares): the cell is empty"},
		{"unquoted grouping", first + "A,1,b,2,9,100,1\n", options{}, "line 2: the row has 7 cells separated by commas, but the first row has 6"},
		{"short row", header + "A,1,b,2\n", options{}, "line 2: the row has 4 cells"},
		{"unclosed quote", first + "\"A,1,b,2,3,4\n" + first, options{}, "line 2: a quoted cell has no closing quote"},
		{"text after a quote", first + "\"A\"x,1,b,2,3,4\n", options{}, "line 2: text follows a cell's closing quote"},
		{"not UTF-8", first + "Dh\xe1r,1,b,2,3,4\n" + first, options{}, "line 2: column 1 (district): \"Dh\\xe1r\" isn't UTF-8"},

		{"other columns", "Title\nDistrict,Year,Crop,Area,Production\nA,1,b,2,3\n", options{},
			`in.csv: it has no column "rain_mm" or "tonnes" or "hectares"; its header has "District", "Year", "Crop", "Area", "Production"; map other names with --columns`},
		{"another table", "1,2,3\n4,5,6\n", options{}, "in.csv: its first row has 3 cells"},
		{"a column twice", "year," + header, options{}, `columns 1 and 3 are both named "year"`},
		{"workbook", "PK\x03\x04\x14\x00", options{}, "in.csv: it isn't text: it is a workbook"},
		{"unknown rename", first, options{Columns: map[string]string{"rain": "x"}}, `"rain" isn't one of the columns that are read: district, year`},
		{"unknown separator", first, options{Separator: "::"}, `the separator "::"`},
	})
}

func TestNumericTables(t *testing.T) {
	check[[]float64](t, []tableCase{
		{"plain", "1,2.5\n-3,4\n", options{}, "[[1 2.5] [-3 4]]"},
		{"one column", "x\n1.5\n2\n", options{}, "[[1.5] [2]]"},
		{"title and header", "My points\n\nx,y\n1,2.5\n", options{}, "[[1 2.5]]"},
		{"numbers as names", "Rain\n2019,2020\n1,2\n", options{Header: true}, "[[1 2]]"},
		{"row names that R writes", "\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n", options{}, "line 2: the row has 3 cells separated by spaces, but the header has 2"},
		{"label", "1,2,setosa\n3,4,virginica\n", options{}, "[[1 2] [3 4]]"},
		{"index that pandas writes", ",x,y\n0,1.5,2\n1,3,4\n", options{}, "[[1.5 2] [3 4]]"},
		{"aligned", "  1.5   2\n -3    40\n", options{}, "[[1.5 2] [-3 40]]"},
		{"decimal commas", "1,5;2,5\n3,5;4,5\n", options{}, "[[1.5 2.5] [3.5 4.5]]"},
		{"those with tabs", "1,5\t2,5\n3,5\t4,5\n", options{}, "[[1.5 2.5] [3.5 4.5]]"},
		{"those with spaces", "1,5 2,5\n3,5 4,5\n", options{}, "[[1.5 2.5] [3.5 4.5]]"},
		{"commas and spaces", "1, 2\n3, 4\n", options{}, "[[1 2] [3 4]]"},
		{"picked", "a,b,c,d\n1,x1,3,4\n", options{Pick: "D,1,3-3"}, "[[4 1 3]]"},
		{"picked past the end", "1,2\n", options{Pick: "1-4"}, `"1-4" picks no single column or range among its 2 columns`},
		{"picked text", "1,a\n", options{Pick: "1-2"}, `line 1: column 2: "a" isn't a number`},
		{"money is no label", "1,$5\n2,$6\n", options{}, `column 2: "$5" isn't a number`},
		{"other width", "1,2\n3,4\n5,6,7\n", options{}, "line 3: the row has 3 cells"},
		{"malformed first row", "1,x\n3,4\n", options{}, `line 1: column 2: "x"`},
		{"prose", "Some words here\nand some more\n", options{}, "it has no column of numbers"},
	})
}

func TestGraphs(t *testing.T) {
	check[edge](t, []tableCase{
		{"comments and weights", "# \"a graph\n1\t2\n3 4 0.5\n  # more\n5   6\n", edgeOptions, "[{1 2} {3 4} {5 6}]"},
		{"any header", "from,to\n1,2\n", edgeOptions, "[{1 2}]"},
		{"known header", "target source\n1 2\n", edgeOptions, "[{2 1}]"},
		{"title", "Votes cast in 2008 by users\n1 2\n3 4\n", edgeOptions, "[{1 2} {3 4}]"},
		{"long preamble", strings.Repeat("# so much to say\n", 10_000) + "1;2\n", edgeOptions, "[{1 2}]"},
		{"spaces after many tabs", strings.Repeat("1\t2\n", 600) + "3 x\n", options{}, `line 601: column 2 (Target): "x"`},
		{"malformed first row", "1 x\n3 4\n", edgeOptions, `line 1: column 2 (Target): "x"`},
		{"lone vertex", "1 2\n3\n", edgeOptions, "line 2: the row has 1 cell"},
	})
	check[[]int64](t, []tableCase{{"adjacency", "1\n2 1 3\n3 -1\t2 \n", edgeOptions, "[[1] [2 1 3] [3 -1 2]]"}})
}

type day struct {
	N    int
	When time.Time
}

func (d day) String() string { return d.When.Format("Jan 2 15:04") }

func TestDates(t *testing.T) {
	check[day](t, []tableCase{
		{"spellings", "1,2024-03-05\n1,5 March 2024\n1,\"Mar 5, 2024\"\n1,05.03.2024 09:30\n1,2024-03-05T09:30:00Z\n", options{},
			"[Mar 5 00:00 Mar 5 00:00 Mar 5 00:00 Mar 5 09:30 Mar 5 09:30]"},
		{"day first", "1,01/02/2024\n1,25/02/2024\n", options{}, "[Feb 1 00:00 Feb 25 00:00]"},
		{"month first", "1,01/02/2024\n1,2/25/2024\n", options{}, "[Jan 2 00:00 Feb 25 00:00]"},
		{"ambiguous", "1,01/02/2024\n", options{}, "may come first; say which with TableOptions.DateLayout"},
		{"settled", "1,01/02/24\n", options{DateLayout: "02/01/06"}, "[Feb 1 00:00]"},
		{"both orders", "1,25/02/2024\n1,02/25/2024\n", options{}, "line 2: column 2 (When): \"02/25/2024\" has its day and month in another order"},
	})
}

func TestRowTypes(t *testing.T) {
	check[struct{ Name, City string }](t, []tableCase{
		{"by name", "city;name\nPune;\"Rao; A\"\n", options{}, "[{Rao; A Pune}]"},
		{"maybe no header", "Rao,Pune\n", options{}, "TableOptions.NoHeader"},
		{"no header", "Rao,Pune\n", options{NoHeader: true}, "[{Rao Pune}]"},
		{"two separators", "a;b\tc\nd;e\tf\n", options{NoHeader: true}, "by tabs or by semicolons; say which with --separator"},
	})
	check[struct {
		Host netip.Addr
		Hops uint8
		Loss float32
	}](t, []tableCase{
		{"unmarshaler", "10.0.0.1,255,0.1\n", options{}, "[{10.0.0.1 255 0.1}]"},
		{"its error", "10.0.0,1,0\n", options{}, "isn't a valid netip.Addr"},
		{"too large", "::1,256,0\n", options{}, "out of range for uint8"},
	})
	edge := options{Comment: "#", Pick: "source|1,target|2"}
	check[[]int64](t, []tableCase{
		{"picked by name", "id,Target,Source\n9,2,1\n", edge, "[[1 2]]"},
		{"or else by number", "a,b,c\n1,2,3\n", edge, "[[1 2]]"},
		{"whole exponents", "1e+05,2.500000000000000000e+01\n", edge, "[[100000 25]]"},
		{"a fraction", "1,2.55e1\n", edge, "isn't a whole number"},
		{"a rounded id", "1,1.23457E+11\n", edge, "isn't a whole number"},
		{"a failed formula is no comment", "# edges\n1,2\n#N/A,3\n", edge, `line 3: column 1: "#N/A" isn't a number`},
	})
	check[struct{ Tags []string }](t, []tableCase{{"no cell holds it", "a\n", options{}, "field Tags"}})
	check[[]string](t, []tableCase{{"words above numbers", "a,b\nc,d\ne,f\ng,1\n", options{}, "[[c d] [e f] [g 1]]"}})
	check[int](t, []tableCase{{"no row", "1\n", options{}, "a struct or a slice"}})
}

func TestEachFileHasItsOwnLayout(t *testing.T) {
	semicolons := strings.NewReplacer(",", ";", ".", ",").Replace(header + first)
	rows, err := collect(t, formats.Table[farm](options{}, file(t, semicolons), file(t, ""), file(t, "Title\n"+header+second)))
	if fmt.Sprint(rows) != clean {
		t.Error(rows, err)
	}
}

// The counts and sums are those published with the files.
func TestPublicFiles(t *testing.T) {
	rice := options{Columns: map[string]string{"tonnes": "Production", "hectares": "Area"}}
	_, err := collect(t, formats.Table[farm](rice, testenv.Data(t, "rice_district_production.csv")))
	if err == nil || !strings.Contains(err.Error(), `no column "rain_mm"; its header has "State_Name", "District_Name"`) {
		t.Error(err)
	}
	rice.Unused = []string{"rain_mm"}
	rows, err := collect(t, formats.Table[farm](rice, testenv.Data(t, "rice_district_production.csv")))
	tonnes, empty := 0.0, 0
	for _, row := range rows {
		if tonnes += row.Tonnes.Value; !row.Tonnes.Valid {
			empty++
		}
	}
	if got := fmt.Sprintf("%d %d %.2f", len(rows), empty, tonnes); got != "15104 22 1605470383.37" {
		t.Error(got, err)
	}
	for name, want := range map[string][2]int{"bezdekIris.data": {150, 4}, "data_banknote_authentication.txt": {1372, 5}, "norris.csv": {36, 2}} {
		if points, err := collect(t, formats.Table[[]float64](options{}, testenv.Data(t, name))); err != nil || [2]int{len(points), len(points[0])} != want {
			t.Error(name, len(points), err)
		}
	}
	for name, want := range map[string]int{"Wiki-Vote.txt": 103_689, "graphalytics/example/example-directed.e": 17} {
		if edges, err := collect(t, formats.Table[edge](edgeOptions, testenv.Data(t, name))); err != nil || len(edges) != want {
			t.Error(name, len(edges), err)
		}
	}
	lists, err := collect(t, formats.Table[[]int64](edgeOptions, testenv.Data(t, "graphalytics/pr/dir-input")))
	edges := 0
	for _, list := range lists {
		edges += len(list) - 1
	}
	if len(lists) != 50 || edges != 246 {
		t.Error(len(lists), edges, err)
	}
}
