package sqltest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	refusalsPath   = "testdata/golden-refusals.txt"
	refusalsHeader = "# The queries of Spark's golden files that don't agree: the file, the query's number in it, and why.\n" +
		"# This list may only shrink. `go test -run Golden -update` rewrites it.\n"
)

// refusals has what is refused, by a golden file's name and a query's number.
type refusals map[string]map[int]string

func readRefusals(t *testing.T) refusals {
	text, err := os.ReadFile(refusalsPath)
	if err != nil {
		t.Fatal(err)
	}
	listed := refusals{}
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		query, why, _ := strings.Cut(strings.TrimSpace(line), ": ")
		file, digits, _ := strings.Cut(query, " ")
		number, err := strconv.Atoi(digits)
		if err != nil {
			t.Fatalf("%s: %q: %v", refusalsPath, line, err)
		}
		listed.add(file, number, why)
	}
	return listed
}

func (r refusals) add(file string, number int, why string) {
	if r[file] == nil {
		r[file] = map[int]string{}
	}
	r[file][number] = why
}

// check fails unless the list has just what a file's queries were refused for.
func (r refusals) check(t *testing.T, file string, verdicts []verdict) {
	for i, v := range verdicts {
		switch listed := r[file][i+1]; {
		case v.outcome == differed || v.refusal == listed:
		case v.outcome == agreed:
			t.Errorf("%s %d agrees now, so take it out of %s", file, i+1, refusalsPath)
		default:
			t.Error(strings.TrimSpace(fmt.Sprintf("%s %d: %s\nisn't listed as refused for: %s\n%s", file, i+1, brief(v.query), v.refusal, v.difference)))
		}
	}
}

func (r refusals) rewrite(t *testing.T, byFile map[string][]verdict) {
	for file, verdicts := range byFile {
		delete(r, file)
		for i, v := range verdicts {
			if v.refusal != "" {
				r.add(file, i+1, v.refusal)
			}
		}
	}
	text := []byte(refusalsHeader)
	for _, file := range slices.Sorted(maps.Keys(r)) {
		for _, number := range slices.Sorted(maps.Keys(r[file])) {
			text = fmt.Appendf(text, "%s %d: %s\n", file, number, r[file][number])
		}
	}
	if err := os.WriteFile(refusalsPath, text, 0o644); err != nil {
		t.Error(err)
	}
}
