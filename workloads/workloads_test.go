package workloads_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/internal/testkit/reporttest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
	"example.com/tandem/workloads"
)

// The expected answers are those published with the files, or computed from them
// in exact arithmetic by another program.

func TestMain(m *testing.M) { tandemtest.Main(m) }

// A place is a file system with a public file on it.
type place struct {
	*testing.T
	app   *tandem.App
	dir   string
	arms  []string
	files workloads.Files
}

// A placer runs a test with a public file on some file system.
type placer func(t *testing.T, name string, test func(place))

// withPublicFile starts an application whose jobs read the file in three splits.
func withPublicFile(t *testing.T, name string) (*tandem.App, []byte) {
	data, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return tandemtest.App(t, func(c *configs.Config) { c.Job.SplitSize, c.Job.Reducers = configs.Size(len(data)/3+1), 2 }), data
}

// locally runs a test on local files with every arm.
func locally(t *testing.T, name string, test func(place)) {
	t.Run("local", func(t *testing.T) {
		app, _ := withPublicFile(t, name)
		test(place{t, app, t.TempDir(), []string{"all"}, workloads.Files{Paths: []string{testenv.Data(t, name)}}})
	})
}

// onHDFS runs a test on HDFS with both engines.
func onHDFS(t *testing.T, name string, test func(place)) {
	t.Run("hdfs", func(t *testing.T) {
		app, data := withPublicFile(t, name)
		p := place{T: t, app: app, dir: minidfstest.Dir(t)}
		p.files.Paths = []string{hdfsio.Join(p.dir, filepath.Base(name))}
		if err := app.FS().WriteFile(p.files.Paths[0], data); err != nil {
			t.Fatal(err)
		}
		test(p)
	})
}

func everywhere(t *testing.T, name string, test func(place)) {
	locally(t, name, test)
	onHDFS(t, name, test)
}

// These run many rounds, each of which is a job that commits its output.
func TestManyRoundsOnHDFS_Long(t *testing.T) {
	t.Run("yield", func(t *testing.T) { checkYield(t, onHDFS) })
	t.Run("logreg", func(t *testing.T) { checkLogReg(t, onHDFS) })
	t.Run("Graphalytics", func(t *testing.T) { checkGraphalytics(t, onHDFS) })
	t.Run("WikiVote", func(t *testing.T) { checkWikiVote(t, onHDFS) })
}

// answers returns each arm's answer and the lines of the output.
func answers[Answer any](p place, workload workloads.Workload, rounds int) (map[string]Answer, []string) {
	p.Helper()
	output := hdfsio.Join(p.dir, fmt.Sprint("out-", rounds))
	r, err := workload.Compare(p.Context(), p.app, compare.Options{Arms: p.arms, Rounds: rounds, Output: output, PageCache: compare.Warm})
	if err != nil {
		p.Fatal(err)
	}
	if err := reporttest.CheckPhases(r); err != nil {
		p.Error(err)
	}
	checkArmsJudgeAlike(p.T, r)
	byArm := map[string]Answer{}
	for _, arm := range r.Arms {
		byArm[arm.Name] = decode[Answer](p, arm)
	}
	var lines []string
	for line, err := range formats.Lines(output).All(p.Context(), p.app.FS()) {
		if err != nil {
			p.Fatal(err)
		}
		lines = append(lines, line)
	}
	return byArm, lines
}

func decode[Answer any](tb testing.TB, arm report.Arm) (answer Answer) {
	tb.Helper()
	if err := json.Unmarshal(arm.Answer, &answer); err != nil {
		tb.Fatal(err)
	}
	return answer
}

func within(tolerance float64, got []float64, want ...float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) })
}

type yieldAnswer struct {
	Intercept, Year float64
	Rain            float64 `json:"rain_mm"`
	Rows            int
	LeftOut         int `json:"left_out"`
}

func TestYieldReachesLeastSquares(t *testing.T) { checkYield(t, locally) }

func checkYield(t *testing.T, where placer) {
	where(t, "rice_district_with_rainfall.csv", func(p place) {
		p.files.Table.Columns = map[string]string{"rain_mm": "ANNUAL"}
		byArm, _ := answers[yieldAnswer](p, workloads.Yield{Files: p.files, Crop: "rice"}, 0)
		for arm, a := range byArm {
			if !within(1e-5, []float64{a.Intercept, a.Rain, a.Year}, -53.0191391198991, -0.000174648418119155, 0.0275326899468178) || a.Rows != 14731 || a.LeftOut != 0 {
				p.Errorf("%s: %+v", arm, a)
			}
		}
	})
}

func TestAverageYieldReadsTheFileAsPublished(t *testing.T) {
	everywhere(t, "rice_district_production.csv", func(p place) {
		type answer struct {
			Groups, Rows int
			LeftOut      int `json:"left_out"`
		}
		byArm, lines := answers[answer](p, workloads.AverageYield{Files: p.files}, 0)
		for arm, a := range byArm {
			if a.Rows != 15082 || a.LeftOut != 22 || a.Groups != len(lines) {
				p.Errorf("%s: %+v, and %d lines", arm, a, len(lines))
			}
		}
	})
}

func TestKMeansFindsTheIrises(t *testing.T) { checkKMeans(t, everywhere) }

func checkKMeans(t *testing.T, where placer) {
	where(t, "bezdekIris.data", func(p place) {
		type answer struct {
			Centers [][]float64
			Sizes   []int
			Squares float64 `json:"sum_of_squares"`
		}
		byArm, _ := answers[answer](p, workloads.KMeans{Files: p.files, Start: []int{1, 51, 101}}, 4)
		for arm, a := range byArm {
			if !slices.Equal(a.Sizes, []int{50, 62, 38}) || !within(1e-10, []float64{a.Squares}, 78.8514414261) ||
				!within(1e-6, slices.Concat(a.Centers...), 5.006, 3.428, 1.462, 0.246, 5.901613, 2.748387, 4.393548, 1.433871, 6.85, 3.073684, 5.742105, 2.071053) {
				p.Errorf("%s: %+v", arm, a)
			}
		}
	})
}

func TestLogRegTellsTheBanknotesApart(t *testing.T) { checkLogReg(t, locally) }

func checkLogReg(t *testing.T, where placer) {
	where(t, "data_banknote_authentication.txt", func(p place) {
		type answer struct {
			Weights  []float64
			Accuracy float64
			Warning  string
		}
		workload := workloads.LogReg{Files: p.files, Step: 0.1}
		byArm, _ := answers[answer](p, workload, 100)
		for arm, a := range byArm {
			if !within(1e-8, a.Weights, 0.537587719, -1.18651906, -0.632326216, -0.65425519, -0.263643221) || a.Accuracy != 1336.0/1372 || a.Warning != "" {
				p.Errorf("%s: %+v", arm, a)
			}
		}
	})
}

type ranking struct {
	Vertices int
	Top      []struct {
		Vertex int
		Rank   float64
	}
}

func byVertex(tb testing.TB, lines []string) (vertices, values []float64) {
	tb.Helper()
	for _, line := range lines {
		var vertex, value float64
		if _, err := fmt.Sscan(line, &vertex, &value); err != nil {
			tb.Fatal(line, err)
		}
		vertices, values = append(vertices, vertex), append(values, value)
	}
	return vertices, values
}

func TestGraphalyticsValidationGraphs(t *testing.T) { checkGraphalytics(t, locally) }

func checkGraphalytics(t *testing.T, where placer) {
	pageRank := func(g workloads.GraphFiles) workloads.Workload {
		return workloads.PageRank{GraphFiles: g, Damping: 0.85}
	}
	components := func(g workloads.GraphFiles) workloads.Workload { return workloads.Components{GraphFiles: g} }
	for _, c := range []struct {
		input, expected string
		workload        func(workloads.GraphFiles) workloads.Workload
		rounds          int
	}{
		{"example/example-directed-input", "example/example-directed-PR", pageRank, 2},
		{"example/example-directed.e", "example/example-directed-PR", pageRank, 2},
		{"pr/dir-input", "pr/dir-output", pageRank, 14},
		{"example/example-directed.e", "example/example-directed-WCC", components, 0},
		{"wcc/dir-input", "wcc/dir-output", components, 0},
	} {
		expected, err := os.ReadFile(testenv.Data(t, "graphalytics/"+c.expected))
		if err != nil {
			t.Fatal(err)
		}
		wantVertices, wantValues := byVertex(t, slices.Collect(strings.Lines(string(expected))))
		where(t, "graphalytics/"+c.input, func(p place) {
			graph := workloads.GraphFiles{Files: p.files, Adjacency: !strings.HasSuffix(c.input, ".e")}
			_, lines := answers[ranking](p, c.workload(graph), c.rounds)
			if vertices, values := byVertex(p, lines); !slices.Equal(vertices, wantVertices) || !within(1e-5, values, wantValues...) {
				p.Errorf("%s gave %q, want %s", c.input, lines, expected)
			}
			graph.Adjacency = !graph.Adjacency
			if _, err := c.workload(graph).Compare(p.Context(), p.app, compare.Options{}); err == nil || !strings.Contains(err.Error(), "--adjacency") {
				p.Errorf("%s as the other kind: %v", c.input, err)
			}
		})
	}
}

func TestWikiVote(t *testing.T) { checkWikiVote(t, locally) }

func checkWikiVote(t *testing.T, where placer) {
	where(t, "Wiki-Vote.txt", func(p place) {
		graph := workloads.GraphFiles{Files: p.files}
		ranks, _ := answers[ranking](p, workloads.PageRank{GraphFiles: graph, Damping: 0.85}, 10)
		for arm, a := range ranks {
			if top := a.Top; a.Vertices != 7115 || top[0].Vertex != 4037 || top[1].Vertex != 15 || top[2].Vertex != 6634 ||
				!within(1e-9, []float64{top[0].Rank, top[1].Rank, top[2].Rank}, 0.004607189718, 0.003679898493, 0.003582756099) {
				p.Errorf("%s: %+v", arm, a)
			}
		}
		type answer struct{ Vertices, Components, Largest int }
		components, _ := answers[answer](p, workloads.Components{GraphFiles: graph}, 0)
		for arm, a := range components {
			if a != (answer{7115, 24, 7066}) {
				p.Errorf("%s: %+v", arm, a)
			}
		}
	})
}

func TestWordCountCountsAlice(t *testing.T) {
	everywhere(t, "11-0.txt", func(p place) {
		type answer struct{ Words, Distinct int }
		byArm, lines := answers[answer](p, workloads.WordCount{Files: p.files}, 2)
		for arm, a := range byArm {
			if a != (answer{29465, 6018}) {
				p.Errorf("%s: %+v", arm, a)
			}
		}
		for _, want := range []string{"the\t1664", "and\t780", "to\t773", "a\t662", "Alice\t221"} {
			if !slices.Contains(lines, want) {
				p.Errorf("the output lacks %q", want)
			}
		}
	})
}

func TestSortKeepsEveryLine(t *testing.T) {
	text, err := os.ReadFile(testenv.Data(t, "11-0.txt"))
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.TrimSuffix(strings.TrimPrefix(string(text), "\ufeff"), "\r\n"), "\r\n")
	slices.Sort(want)
	everywhere(t, "11-0.txt", func(p place) {
		if _, lines := answers[any](p, workloads.Sort{Files: p.files}, 0); len(lines) != 3736 || !slices.Equal(lines, want) {
			p.Errorf("got %d lines, sorted: %v", len(lines), slices.IsSorted(lines))
		}
	})
}

func TestEveryRoundOnHDFSIsThereForHadoopToRead(t *testing.T) {
	app, dir := tandemtest.App(t), minidfstest.Dir(t)
	rows := strings.Repeat("Vidisha,2019,wheat,640,9100,2600\nVidisha,2020,wheat,910,11500,2500\nSehore,2019,wheat,700,7200,2400\n", 20_000)
	if err := app.FS().WriteFile(dir+"/farm.csv", []byte(rows)); err != nil {
		t.Fatal(err)
	}
	r, err := workloads.Yield{Files: workloads.Files{Paths: []string{dir + "/farm.csv"}}}.Compare(t.Context(), app,
		compare.Options{Rounds: 3, Output: dir + "/model", WorkDir: dir + "/rounds", Keep: true})
	if err != nil {
		t.Fatal(err)
	}
	hadoop := minidfstest.Shared(t).Hadoop
	if model, err := hadoop("-cat", dir+"/model/part-*"); string(model) != string(r.Arms[0].Answer)+"\n" {
		t.Errorf("Hadoop read %q, %v; want %s", model, err, r.Arms[0].Answer)
	}
	if listing, err := hadoop("-ls", dir+"/rounds/*/mapreduce/round-*/_SUCCESS"); strings.Count(string(listing), "_SUCCESS") != 3 {
		t.Errorf("Hadoop listed %s, %v; want three rounds", listing, err)
	}
}
