package main

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/tandem/compare/report"
)

func TestReportCommand(t *testing.T) {
	saved, err := os.ReadFile("../../compare/report/testdata/schema1.json")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	files := map[string]string{"saved.json": string(saved), "newer.json": `{"schema": 2}`, "farm.csv": "Sehore,2019,wheat,640,5200,2000\n"}
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct{ line, prints, fails string }{
		{line: "report saved.json --html r.html --csv r.csv", prints: "After round 1, "},
		{line: "report saved.json --html r.html --csv r.csv --json", prints: `"verdict": "After round 1, `},
		{line: "report saved.json --project-size 4TB --project-machines 20 --project-memory 64GB", prints: "4.00 TB on 20 machines with 64.0 GB each"},
		{line: "report saved.json --project-machines 3 --json", prints: `"projection"`},
		{line: "report absent.json", fails: "absent.json"},
		{line: "report farm.csv", fails: "farm.csv: is not a report"},
		{line: "report newer.json", fails: "newer.json: has schema 2"},
		{line: "report saved.json --csv farm.csv", fails: "isn't a report that tandem wrote"},
		{line: "report saved.json --html saved.json", fails: "isn't a report that tandem wrote"},
		{line: "report saved.json --html same --csv ./same", fails: "both name"},
		{line: "report saved.json --html .", fails: "not a plain file"},
		{line: "report saved.json --html=", fails: "empty"},
		{line: "report saved.json --project-size 4", fails: "needs a unit"},
		{line: "report saved.json --project-memory 0", fails: "more than 0"},
		{line: "report saved.json --project-machines 0", fails: "from 1 to"},
		// The input isn't there either, so this error shows which is checked first.
		{line: "compare yield --input absent.csv --html absent/r.html", fails: "--html: "},
		{line: "lab", prints: "group-vs-reduce"},
		{line: "lab --json", prints: `"name": "lost-machine"`},
		{line: "lab one-jab", fails: "one-job, rounds"},
		{line: "lab one-job --rows 50000", fails: "is fixed"},
		{line: "lab rounds --rows -1", fails: "20,000 to"},
		{line: "lab --html l.html", fails: "--html needs the name of a lesson"},
		{line: "lab one-job --html l.html --pyspark", fails: "[html pyspark]"},
		{line: "lab one-job --html farm.csv", fails: "isn't a report that tandem wrote"},
		{line: "lab one-job --html absent/l.html", fails: "--html: "},
	} {
		var printed strings.Builder
		root := rootCommand()
		root.SetArgs(strings.Fields(step.line))
		root.SetOut(&printed)
		err := root.ExecuteContext(t.Context())
		if (err != nil) != (step.fails != "") || err != nil && !strings.Contains(err.Error(), step.fails) || !strings.Contains(printed.String(), step.prints) {
			t.Errorf("%s: error %v, and printed:\n%s", step.line, err, &printed)
		}
	}
	files["r.html"], files["r.csv"] = "<!doctype html>", "workload,input,arm"
	for name, start := range files {
		if content, _ := os.ReadFile(name); !strings.HasPrefix(string(content), start) {
			t.Errorf("%s starts with %.40q", name, content)
		}
	}
	if left, _ := os.ReadDir("."); len(left) != len(files) {
		t.Errorf("the folder has %v", left)
	}
}

func TestAReportThatComesWithAFailureHasTheError(t *testing.T) {
	text, err := json.Marshal(withFailure{report.Report{Schema: report.Schema, Workload: "yield"}, errors.New("the arms disagree")})
	var document any
	if err := errors.Join(err, json.Unmarshal(text, &document)); err != nil {
		t.Fatal(err)
	}
	checkHas(t, document, `{"schema": 1, "workload": "yield", "error": {"message": "the arms disagree"}}`)
}
