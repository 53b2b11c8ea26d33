package sqltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/tandemtest"
)

func TestTranscripts(t *testing.T) { runTranscripts(t, engine.Cached) }

func TestRecordedAnswersOnMapReduce_Long(t *testing.T) { runTranscripts(t, engine.MapReduce) }

func TestRecordedAnswersWithoutOptionalRules_Long(t *testing.T) {
	runTranscripts(t, engine.Cached, "SET spark.tandem.optimizer=false")
}

func runTranscripts(t *testing.T, kind engine.Kind, setup ...string) {
	paths, err := filepath.Glob("testdata/*.sql")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no transcripts:", err)
	}
	app := tandemtest.App(t)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".sql"), func(t *testing.T) {
			t.Parallel()
			c := newClient(t, app, kind)
			c.must("SET TIME ZONE 'UTC'")
			for _, statement := range setup {
				c.must(statement)
			}
			for _, step := range readTranscript(t, path) {
				if difference := step.expectation().difference(asRecorded(c.ask(step.statement))); difference != "" {
					t.Errorf("%s:%d: %s\n%s", path, step.line, brief(step.statement), difference)
				}
			}
		})
	}
}

// A step is a statement of a transcript, with the lines of its answer.
type step struct {
	line      int // where it ends
	statement string
	answer    []string
}

func readTranscript(t *testing.T, path string) (steps []step) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	pending := ""
	for i, line := range strings.Split(string(text), "\n") {
		switch {
		case strings.HasPrefix(line, "-->") && len(steps) > 0:
			last := &steps[len(steps)-1]
			last.answer = append(last.answer, strings.TrimPrefix(line[len("-->"):], " "))
		case strings.HasPrefix(line, "--"):
		case strings.HasSuffix(line, ";"):
			steps, pending = append(steps, step{line: i + 1, statement: pending + strings.TrimSuffix(line, ";")}), ""
		default:
			pending += line + "\n"
		}
	}
	if strings.TrimSpace(pending) != "" {
		t.Fatalf("%s: the last statement has no semicolon", path)
	}
	return steps
}

func (s step) expectation() expectation {
	if len(s.answer) == 0 {
		return expectation{}
	}
	if class, failed := strings.CutPrefix(s.answer[0], "error "); failed && !strings.Contains(class, ":") {
		return expectation{failed: true, class: strings.TrimSuffix(class, "None")}
	}
	columns, ordered := strings.CutSuffix(s.answer[0], " (in order)")
	return expectation{columns: columns, rows: s.answer[1:], ordered: ordered}
}

// asRecorded puts each row on one line, and leaves out what record.py does.
func asRecorded(a answer) answer {
	switch a.statement.(type) {
	case *syntax.Set, *syntax.SetTimeZone:
		a.schema = nil
	}
	if len(a.schema) == 0 {
		a.rows = nil
	}
	for i, row := range a.rows {
		a.rows[i] = oneLine(row)
	}
	return a
}
