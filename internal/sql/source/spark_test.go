package source

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/testenv"
)

// The answers are a real Spark's, which testdata/record.py writes.
func TestFilesAreReadAsSparkReadsThem(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/reads.jsonl")))) {
		var c struct {
			Name, Format, Schema string
			Files, Options       map[string]string
			Answer               []string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			files := at(c.Format, testenv.Folder(t, c.Files))
			files.Options = map[string]string{}
			for name, value := range c.Options {
				files.Options[strings.ToLower(name)] = value
			}
			got := contents(t, files, c.Schema)
			if class, failed := strings.CutPrefix(c.Answer[0], "error "); failed {
				wantWords(t, got, "["+class+"]")
				return
			}
			slices.Sort(got[1:])
			wantLines(t, got, c.Answer...)
		})
	}
}
