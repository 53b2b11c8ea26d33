package streaming_test

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/mapreduce"
	"example.com/tandem/streaming"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// within replaces each @ with a folder.
func within(dir string, args ...string) (replaced []string) {
	for _, arg := range args {
		replaced = append(replaced, strings.ReplaceAll(arg, "@", dir))
	}
	return replaced
}

func run(t *testing.T, app *tandem.App, args ...string) (mapreduce.Result[string], error) {
	t.Helper()
	job, err := streaming.Parse(args...)
	if err != nil {
		t.Fatal(err)
	}
	return job.Run(t.Context(), app)
}

// parts returns an output's files by name, decompressed, without Hadoop's checksums.
func parts(t *testing.T, dir string) map[string]string {
	t.Helper()
	fs, all := filesys.New(filesys.Options{}), map[string]string{}
	for _, file := range must(fs.List(dir)) {
		if name := filepath.Base(file.Path); name[0] != '.' {
			var text strings.Builder
			if err := fs.CopyTo(t.Context(), file, &text, true); err != nil {
				t.Fatal(err)
			}
			all[name] = text.String()
		}
	}
	return all
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %.600v, want an error with %q", err, part)
		}
	}
}
