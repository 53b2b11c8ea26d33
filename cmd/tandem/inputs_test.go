package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/testenv"
)

// A folder is a user's files, by name.
type folder map[string]string

// runIn runs tandem among some files. It returns the folder's path, and the report or the error's text.
func runIn(t *testing.T, files folder, args string) (dir string, report map[string]any, refusal string) {
	t.Helper()
	dir = testenv.Folder(t, files)
	var stderr strings.Builder
	cmd := exec.Command("tandem", append(strings.Fields(args), "--json")...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return dir, nil, fmt.Sprint(err, ": ", &stderr)
	}
	if err := json.Unmarshal(stdout, &report); err != nil {
		t.Fatal(err)
	}
	return dir, report, ""
}

// has reports whether got has all of want's fields, with numbers to one part in 100,000.
func has(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name := range want {
			if !has(fields[name], want[name]) {
				return false
			}
		}
		return true
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, has)
	case float64:
		number, ok := got.(float64)
		return ok && math.Abs(number-want) <= 1e-5*math.Abs(want)
	}
	return got == want
}

func checkHas(t *testing.T, got any, want string) {
	t.Helper()
	var fields any
	if err := json.Unmarshal([]byte(want), &fields); err != nil {
		t.Fatal(err)
	}
	if text, _ := json.Marshal(got); !has(got, fields) {
		t.Errorf("got %s, want %s", text, want)
	}
}

// The answers were computed from the same numbers by other programs.
const (
	smokers     = `{"weights": [-0.2450286, 0.19778443, -0.15501909], "accuracy": 0.6666666666666666}`
	onesAndTwos = `{"weights": [-0.11392601, 0.57699342, -0.78246093], "accuracy": 1}`
	fourPoints  = `{"centers": [[1.25, 2], [8.5, 9.25]], "sizes": [2, 2], "sum_of_squares": 0.75}`
	twoClusters = `{"centers": [[1.25, 2.25], [8.5, 8.5]], "sizes": [2, 2], "sum_of_squares": 1.25}`
	ponds       = `{"vertices": 5, "top": [{"vertex": 3, "rank": 0.28343981}, {"vertex": 4, "rank": 0.21255411},
		{"vertex": 1, "rank": 0.19181253}, {"vertex": 2, "rank": 0.19181253}, {"vertex": 5, "rank": 0.12038103}]}`

	byYear         = "state,2019,2020,2021\nAsh,1.5,2.5,3.5\nElm,9.5,9.1,8.7\nFir,1.2,2.2,3.1\nOak,9.4,9.9,8.8\n"
	withLatitudes  = "district;lat;crop;tonnes;hectares\nAlton;52.5163;wheat;1.234;500\nBrook;48.1372;wheat;2.500;900\n"
	patternMatrix  = "%%MatrixMarket matrix coordinate pattern general\n"
	threeFarms     = "Alton,2019,wheat,640,3,1\nAlton,2020,wheat,910,5,1\nBrook,2019,wheat,700,2,1\n"
	smokersInWords = "age,smoker,outcome\n3,1,no\n4,0,no\n5,0,yes\n6,1,yes\n2,1,no\n7,1,yes\n"
)

// Each case has an answer, and perhaps the report's layout; or else the words of a refusal.
var inputCases = []struct {
	name, args              string
	files                   folder
	answer, layout, refusal string
}{
	{name: "columns in another order in a second file", args: "run kmeans --k 2",
		files:  folder{"in/a.csv": "height,weight\n1.5,50\n1.9,90\n", "in/b.csv": "weight,height\n52,1.6\n88,1.8\n"},
		answer: `{"centers": [[1.55, 51], [1.85, 89]], "sizes": [2, 2], "sum_of_squares": 4.01}`},
	{name: "a header in the first part only", args: "run average-yield", answer: `{"groups": 1, "rows": 2, "left_out": 0, "lines": ["Alton\twheat\t4.00"]}`,
		files: folder{"in/xaa": "district,year,crop,rain_mm,hectares,tonnes\nAlton,2020,wheat,700,100,800\n", "in/xab": "Alton,2021,wheat,800,400,1200\n"}},
	{name: "ids with digits", args: "run kmeans --k 2", files: folder{"in": "id,x,y\nP001,1,2\nP002,9,9\nP003,1.5,2\nP004,8,9.5\n"}, answer: fourPoints,
		layout: `{"header": ["id", "x", "y"], "columns": [{"number": 2, "name": "x"}, {"number": 3, "name": "y"}]}`},
	{name: "a row of totals", args: "run kmeans --k 2", files: folder{"in": "name,x,y\na,1,2\nb,9,9\nc,1.5,2\nd,8,9.5\nTotal,19.5,22.5\n"}, answer: fourPoints},
	{name: "years as a header", args: "run kmeans --k 2", files: folder{"in": byYear}, refusal: "--header"},
	{name: "years as a header, and told", args: "run kmeans --k 2 --header", files: folder{"in": byYear},
		answer: `{"centers": [[1.35, 2.35, 3.3], [9.45, 9.5, 8.75]], "sizes": [2, 2], "sum_of_squares": 0.5}`},
	{name: "a decimal separator in an unused column", args: "run average-yield", files: folder{"in": withLatitudes}, refusal: "--decimal"},
	{name: "a decimal separator in an unused column, and told", args: "run average-yield --decimal comma", files: folder{"in": withLatitudes},
		answer: `{"lines": ["Alton\twheat\t2.47", "Brook\twheat\t2.78"]}`, layout: `{"separator": "semicolon", "decimal": "comma"}`},

	{name: "a class in words, under a header in the first part only", args: "run logreg", answer: smokers,
		files: folder{"in/a": "age,smoker,outcome\n3,1,no\n4,0,no\n5,0,yes\n", "in/b": "6,1,yes\n2,1,no\n7,1,yes\n"}},
	{name: "a class in words, after ids", args: "run logreg", answer: smokers,
		files: folder{"in": "id,age,smoker,outcome\nP1,3,1,no\nP2,4,0,no\nP3,5,0,yes\nP4,6,1,yes\nP5,2,1,no\nP6,7,1,yes\n"}},
	{name: "a class in words", args: "run logreg", files: folder{"in": smokersInWords}, answer: smokers,
		layout: `{"separator": "comma", "header": ["age", "smoker", "outcome"], "columns": [{"number": 1}, {"number": 2}, {"number": 3, "name": "outcome"}]}`},
	{name: "a class in words, from a spreadsheet", args: "compare logreg --arms all", answer: smokers,
		files: folder{"in": "who;age;smoker;ill\nAnn;3,0;1;FALSE\nBob;4,0;0;FALSE\nCy;5,0;0;TRUE\nDi;6,0;1;TRUE\nEd;2,0;1;FALSE\nFlo;7,0;1;TRUE\n"}},
	{name: "a class in words, with no header", args: "run logreg", files: folder{"in": "3,1,N\n4,0,N\n5,0,Y\n6,1,Y\n2,1,N\n7,1,Y\n"}, answer: smokers},
	{name: "a class and a feature in words, picked", args: "run logreg --features age,smoker,outcome", answer: smokers,
		files: folder{"in": "outcome,age,smoker\nno,3,yes\nno,4,no\nyes,5,no\nyes,6,yes\nno,2,yes\nyes,7,yes\n"}},
	{name: "a class in words, in files of two orders", args: "run logreg", answer: smokers,
		files: folder{"in/a": "age,smoker,outcome\n3,1,no\n4,0,no\n5,0,yes\n", "in/b": "outcome,smoker,age\nyes,1,6\nno,1,2\nyes,1,7\n"}},
	{name: "a class in other words", args: "run logreg", files: folder{"in": "age,smoker,kind\n3,1,cat\n4,0,dog\n"}, refusal: `the last column is the class, which must be`},
	{name: "a third word for a class", args: "run logreg", files: folder{"in": smokersInWords + "8,0,maybe\n"}, refusal: `line 8: column 3: "maybe"`},
	{name: "a class in words, and an unclear mark", args: "run logreg", files: folder{"in": "pay;ill\n1.234;no\n2.500;yes\n"}, refusal: "--decimal"},
	{name: "classes 1 and 2", args: "run logreg", files: folder{"in": "1,3,1\n4,1,2\n2,4,1\n5,0.5,2\n0.5,2,1\n"}, answer: onesAndTwos,
		layout: `{"header": null, "notes": ["The class 2 counts as 1, and 1 as 0."]}`},
	{name: "classes 1 and -1", args: "run logreg", files: folder{"in": "4,1,1\n1,3,-1\n2,4,-1\n5,0.5,1\n0.5,2,-1\n"}, answer: onesAndTwos},
	{name: "a second class far down", args: "run logreg --rounds 1", files: folder{"in": strings.Repeat("1,1\n", 100_000) + strings.Repeat("3,2\n", 100_000)},
		answer: `{"weights": [0, 0.05]}`},
	{name: "three classes", args: "run logreg", files: folder{"in": "1,3,1\n4,1,2\n2,4,3\n"}, refusal: "line 3: the class is 3, and there may be only two"},
	{name: "one class", args: "run logreg", files: folder{"in": "1,3,2\n4,1,2\n"}, refusal: "is 2 in every row"},

	{name: "libsvm", args: "run kmeans --k 2", files: folder{"in": "0 1:1 2:2\n1 1:8 2:9\n2 1:1.5 2:2.5\n3 1:9 2:8\n"}, answer: twoClusters,
		layout: `{"format": "libsvm", "columns": [{"number": 1}, {"number": 2}]}`},
	{name: "libsvm from scikit-learn", args: "compare kmeans --k 2 --arms all", answer: twoClusters,
		files: folder{"in": "# Column indices are zero-based\n0 qid:1 0:1 1:2\n1 qid:1 0:8 1:9 # far\n2 qid:2 0:1.5 1:2.5\n3 qid:2 0:9 1:8\n"}},
	{name: "sparse libsvm", args: "run kmeans --k 2", files: folder{"in/a": "0\n1 1:8\n", "in/b": "0 2:1\n1 1:8 3:2\n"},
		answer: `{"centers": [[0, 0.5, 0], [8, 0, 1]], "sum_of_squares": 2.5}`},
	{name: "libsvm's label is the class", args: "run logreg", files: folder{"in": "-1 1:3 2:1\n-1 1:4\n+1 1:5\n+1 1:6 2:1\n-1 1:2 2:1\n+1 1:7 2:1\n"}, answer: smokers},
	{name: "some of libsvm's features", args: "run kmeans --k 2 --features 2-3", answer: twoClusters,
		files: folder{"in": "0 1:7 2:1 3:2\n1 2:8 3:9 9000000:1\n2 2:1.5 3:2.5\n3 2:9 3:8\n"}},
	{name: "libsvm that is too wide", args: "run kmeans --k 1", files: folder{"in": "0 1:1 9000000000:2\n"}, refusal: "at most 10000 can be used"},
	{name: "libsvm with a fault", args: "run kmeans --k 1", files: folder{"in": "0 1:1 2:2\n1 2:1 2:2\n"}, refusal: "line 2: feature 2 follows feature 2"},

	{name: "a matrix's size line", args: "run pagerank", layout: `{"format": "Matrix Market"}`,
		files: folder{"in": "%%MatrixMarket matrix coordinate real general\n%\n5 5 5\n1 2 0.5\n2 3 0.5\n3 1 0.5\n4 3 0.5\n3 5 0.5\n"},
		answer: `{"vertices": 5, "top": [{"vertex": 3, "rank": 0.31322321}, {"vertex": 2, "rank": 0.2303135},
			{"vertex": 1, "rank": 0.19653885}, {"vertex": 5, "rank": 0.19653885}, {"vertex": 4, "rank": 0.063385584}]}`},
	{name: "a symmetric matrix", args: "run pagerank", answer: ponds,
		files: folder{"in": "%%MatrixMarket matrix coordinate pattern symmetric\n%---\n% name: toy/ponds\n5 5 5\n2 1\n3 1\n3 2\n4 3\n5 4\n"}},
	{name: "a matrix with a lone vertex", args: "compare components --arms all --reducers 3", answer: `{"vertices": 5, "components": 2, "largest": 4}`,
		files: folder{"in": "%MatrixMarket matrix coordinate pattern symmetric\n5 5 3\n2 1\n3 1\n4 1\n"}},
	{name: "a matrix under many comments", args: "run components", answer: `{"vertices": 5, "components": 2, "largest": 3}`,
		files: folder{"in": patternMatrix + strings.Repeat("% note 7 about this toy graph\n", 40) + "5 5 3\n2 1\n3 2\n5 4\n"}},
	{name: "an entry that is spelt as the size line", args: "compare pagerank --arms all --rounds 1 --split-size 16B",
		files:  folder{"in": "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n2 1 9\n2 2 2\n"},
		answer: `{"top": [{"vertex": 2, "rank": 0.7125}, {"vertex": 1, "rank": 0.2875}]}`},
	{name: "a matrix that was cut short", args: "run pagerank", files: folder{"in": patternMatrix + "3 3 3\n1 2\n2 3\n"}, refusal: "promises 3 entries, and it has 2"},
	{name: "an entry outside its matrix", args: "run pagerank", files: folder{"in": patternMatrix + "3 3 1\n1 4\n"}, refusal: `line 3: "4" isn't a row or column`},
	{name: "an oblong matrix", args: "run pagerank", files: folder{"in": patternMatrix + "3 4 1\n1 2\n"}, refusal: "is square"},
	{name: "a huge matrix", args: "run pagerank", files: folder{"in": patternMatrix + "4000000000 4000000000 1\n1 2\n"}, refusal: "the limit is"},
	{name: "a dense matrix", args: "run pagerank", files: folder{"in": "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n"}, refusal: "coordinate format"},
	{name: "a matrix among other files", args: "run pagerank", files: folder{"in/a": "1 2\n", "in/b": patternMatrix + "3 3 1\n1 2\n"}, refusal: "name it alone"},

	{name: "a weighted ring, whose sources are no index", args: "run components", answer: `{"vertices": 11, "components": 1}`,
		files: folder{"in": "0,1,70\n1,2,70\n2,3,70\n3,4,70\n4,5,70\n5,6,70\n6,7,70\n7,8,70\n8,9,70\n9,10,70\n10,0,70\n"}},
	{name: "named vertices", args: "compare components --arms all", files: folder{"in": "name1,name2\nash,birch\nbirch,cedar\nelm,fir\n"},
		answer: `{"vertices": 5, "components": 2, "largest": 3}`, layout: `{"header": ["name1", "name2"]}`},
	{name: "ids in the first row that never come again", args: "run components", files: folder{"in": "P17 P9\nP4 P5\n"}, answer: `{"vertices": 4}`},
	{name: "addresses in the first row", args: "run components", files: folder{"in": "ann@a.example,bob@b.example\ncy@c.example,di@a.example\n"}, answer: `{"vertices": 4}`},
	{name: "names among the top ranks", args: "run pagerank --rounds 1", files: folder{"in": "elm ash\nbirch ash\n"},
		answer: `{"top": [{"vertex": "ash"}, {"vertex": "birch"}, {"vertex": "elm"}]}`},

	{name: "one district's name in two states", args: "compare average-yield --arms all",
		files:  folder{"in": "State,District,Crop,Area,Production\nNorth,Milton,Rice,1000,2000\nSouth,Milton,Rice,100,40\nsouth,MILTON,Oats,10,30\nSouth,Alton,Rice,10,10\n,Alton,Rice,10,30\n,Milton,Rice,1,1\n"},
		answer: `{"groups": 4, "left_out": 1, "lines": ["Alton\tRice\t2.00", "MILTON (south)\tOats\t3.00", "Milton (North)\tRice\t2.00", "Milton (South)\tRice\t0.40"]}`},
	{name: "a second state in a part with no header", args: "run average-yield", answer: `{"groups": 2}`,
		files: folder{"in/a": "State,District,Crop,Area,Production\nNorth,Milton,Rice,1000,2000\n", "in/b": "South,Milton,Rice,100,40\n"}},
	{name: "a file for each state", args: "run average-yield --columns state=Land", answer: `{"lines": ["Milton (North)\tRice\t2.00", "Milton (South)\tOats\t0.40"]}`,
		files: folder{"in/a": "Land,District,Crop,Area,Production\nNorth,Milton,Rice,1000,2000\n", "in/b": "Land,District,Crop,Area,Production\nSouth,Milton,Oats,100,40\n"}},
	{name: "R's NA for a district, a crop or a state", args: "run average-yield", answer: `{"left_out": 2, "lines": ["Alton\tRice\t3.00"]}`,
		files: folder{"in": "State,District,Crop,Area,Production\nNorth,Alton,Rice,1,2\nNA,Alton,Rice,1,4\nNorth,NA,Rice,1,9\nNorth,Alton,NA,1,9\n"}},
	{name: "R's NA for one of all crops", args: "run yield --crop all", answer: `{"rows": 3, "left_out": 1}`, files: folder{"in": threeFarms + "Cole,2021,NA,100,9,1\n"}},
	{name: "R's NA for what may be the crop", args: "run yield", answer: `{"rows": 3, "left_out": 1}`, files: folder{"in": threeFarms + "Cole,2021,NA,100,9,1\n"}},
	{name: "the totals of a file that was cut up", args: "run yield", answer: `{"rows": 4}`,
		files: folder{"in/a": threeFarms, "in/b": "Cole,2021,wheat,100,9,1\nTotal,,,,19,4\n"}},
	{name: "states and territories", args: "run average-yield", answer: `{"groups": 2}`,
		files: folder{"in": "State/UT,District,Crop,Area,Production\nNorth,Milton,Rice,1,2\nSouth,Milton,Rice,1,4\n"}},
	{name: "an eighth column is no state", args: "run average-yield", files: folder{"in": "Alton,2020,wheat,700,800,100,yes,7\n"}, refusal: "no header names them"},
}

func TestInputsAsUsersBringThem(t *testing.T) {
	for _, c := range inputCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			_, report, refusal := runIn(t, c.files, c.args+" --input in")
			if c.refusal != "" || refusal != "" {
				if c.refusal == "" || !strings.Contains(refusal, c.refusal) {
					t.Fatalf("the refusal is %q, want %q", refusal, c.refusal)
				}
				return
			}
			checkHas(t, report["arms"].([]any)[0].(map[string]any)["answer"], c.answer)
			if c.layout != "" {
				checkHas(t, report["input"].(map[string]any)["layout"], c.layout)
			}
		})
	}
}

func TestAComponentIsLabelledWithItsFirstName(t *testing.T) {
	dir, _, refusal := runIn(t, folder{"in": "fir elm\ncedar birch\nfir oak\nash cedar\n"}, "run components --input in --output out")
	got, err := os.ReadFile(filepath.Join(dir, "out", "part-r-00000"))
	if want := "ash\tash\nbirch\tash\ncedar\tash\nelm\telm\nfir\telm\noak\telm\n"; string(got) != want {
		t.Errorf("got %q, %v %s; want %q", got, err, refusal, want)
	}
}
