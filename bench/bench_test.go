package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestBesideTheFloors_Long(t *testing.T) {
	dir := t.TempDir()
	o, err := parseOptions([]string{
		"-scale", "0.001", "-repeat", "1", "-peers", "floor,newcomer", "-inputs", dir, "-bin", dir, "-json", filepath.Join(dir, "table.json"),
		"-only", "yield-mapreduce,yield-whole,kmeans,pagerank,wordcount,sort,start,newcomer-wordcount,newcomer-yield-whole,memory-resident",
	})
	if err != nil {
		t.Fatal(err)
	}

	t.Run("every answer agrees", func(t *testing.T) {
		var out bytes.Buffer
		if err := run(t.Context(), o, &out, io.Discard); err != nil {
			t.Fatal(err)
		}
		var saved table
		if text, err := os.ReadFile(o.json); err != nil || json.Unmarshal(text, &saved) != nil {
			t.Fatalf("the JSON is %q, %v", text, err)
		}
		var names []string
		for _, r := range saved.Rows {
			names = append(names, r.Name)
			if len(r.Beside) != 1 || r.Beside[0].Ratio <= 0 {
				t.Errorf("%s is beside %+v", r.Name, r.Beside)
			}
		}
		if !slices.Equal(names, o.only) || !strings.Contains(out.String(), "| floor (GNU sort) |") {
			t.Errorf("the rows are %v, in:\n%s", names, &out)
		}
	})

	t.Run("a wrong answer fails the run and gives no figure", func(t *testing.T) {
		backwards := gnuSort
		backwards.command = func(b *bench, input string, rounds int, output string) []string {
			return append(gnuSort.command(b, input, rounds, output), "--reverse")
		}
		wrong := []work{
			{"sort", lines, 0, linesInOrder, []contender{commandLine("sort", "mapreduce"), backwards}},
			{"kmeans", points, 2, nil, []contender{byHand("kmeans"), commandLine("logreg", "cached")}},
		}
		b := &bench{options: o, log: io.Discard, scratch: t.TempDir()}
		if err := b.build(t.Context(), wrong); err != nil {
			t.Fatal(err)
		}
		err := b.measureAll(t.Context(), wrong)
		if err == nil || strings.Count(err.Error(), "disagree") != 2 || len(b.table(rows).Rows) > 0 {
			t.Errorf("the error is %v, and the table has %+v", err, b.table(rows).Rows)
		}
	})
}

func TestAgree(t *testing.T) {
	for _, c := range []struct{ a, b, difference string }{
		{`{"x": [0.1, 2]}`, `{"x": [0.10000000000001, 2.0]}`, ""},
		{`{"x": [0.1, 2]}`, `{"x": [0.1000001, 2]}`, "answer.x[0] is 0.1 and 0.1000001"},
		{`{"rows": 5000000000}`, `{"rows": 5000000001}`, "answer.rows is"},
		{`{"x": 1}`, `{"y": 1}`, "answer.x is 1 and <nil>"},
		{`{"x": 1}`, `{"x": 1, "y": 1}`, "answer is"},
		{`[1]`, `[1, 2]`, "answer is"},
		{`"a"`, `["a"]`, "answer is"},
	} {
		var a, b any
		if json.Unmarshal([]byte(c.a), &a) != nil || json.Unmarshal([]byte(c.b), &b) != nil {
			t.Fatalf("%v isn't JSON", c)
		}
		if err := agree("answer", a, b); (err == nil) != (c.difference == "") || err != nil && !strings.HasPrefix(err.Error(), c.difference) {
			t.Errorf("%s and %s: got %v, want %q", c.a, c.b, err, c.difference)
		}
	}
}

func TestVerdictsUseSteadyRoundsAndTheFastestVariant(t *testing.T) {
	runs := func(peer, variant string, steady ...float64) *series {
		s := &series{Work: "yield", Peer: peer, Variant: variant}
		for _, seconds := range steady {
			one := sample{Seconds: 20 + 2*seconds}
			one.Rounds = []float64{10, 10, seconds, seconds}
			s.Samples = append(s.Samples, one)
		}
		return s
	}
	b := &bench{measured: []*series{
		runs(tandem, "cached", 0.3, 0.1, 0.2), runs(floor, "Go", 0.16), runs(spark, "dataframe", 9), runs(spark, "rdd", 1.9),
	}}
	var out strings.Builder
	b.table(rows[:1]).writeMarkdown(&out)
	const want = "| `yield`, a cached round | 200 ms (100 ms to 300 ms) | floor (Go) | 160 ms | 1.25× as much | 1.5× or less | met |\n" +
		"|  |  | spark (rdd) | 1.90 s | 9.50× the speed | 10× or more | MISSED |\n"
	if !strings.Contains(out.String(), want) {
		t.Errorf("got:\n%s\nwant within it:\n%s", &out, want)
	}
	for _, s := range b.measured {
		if got := s.outclassed(b.measured); got != (s.Variant == "dataframe") {
			t.Errorf("%s: outclassed is %v", s, got)
		}
	}
}

func TestPeakMemoryCountsChildren(t *testing.T) {
	// Each dd fills a buffer, and holds it until its reader is gone.
	const script = `hold() { dd if=/dev/zero bs=64M count=1 | { head -c 1; touch $1; until [ -e $2 ]; do sleep 0.1; done; sleep 2; }; }
		hold a b & hold b a; wait`
	ran, err := execute(t.Context(), t.TempDir(), "sh", "-c", script)
	if err != nil {
		t.Fatal(err)
	}
	if counted := ran.peakBytes >= 128<<20 && ran.peakBytes < 192<<20; counted != (runtime.GOOS == "linux") {
		t.Errorf("two children of 64 MiB peaked at %d bytes", ran.peakBytes)
	}
}
