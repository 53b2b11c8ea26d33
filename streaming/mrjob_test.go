package streaming_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

func TestAnMrjobJobGivesWhatItsOwnRunnerDoes_Long(t *testing.T) {
	python := cmp.Or(os.Getenv("MRJOB_PYTHON"), "python3")
	if exec.Command(python, "-c", "import mrjob.job").Run() != nil {
		testenv.Missing(t, "this test needs mrjob, in python3 or in the Python that MRJOB_PYTHON names")
	}
	// Hadoop and tandem drop a byte order mark, and mrjob's runner doesn't.
	text := strings.TrimPrefix(string(must(os.ReadFile(testenv.Data(t, "11-0.txt")))), "\uFEFF")
	dir := testenv.Folder(t, map[string]string{"book.txt": text})
	book, script := dir+"/book.txt", filepath.Join("testdata", "word_lengths.py")
	want := must(exec.Command(python, "-B", script, "--no-conf", "--runner", "inline", "--local-tmp-dir", dir, book).Output())

	app := tandemtest.App(t)
	step := func(n int, role string) string {
		return fmt.Sprintf("'%s' word_lengths.py --step-num=%d --%s", python, n, role)
	}
	first := must(run(t, app, "-files", script, "-input", book, "-output", dir+"/1", "-numReduceTasks", "2",
		"-mapper", step(0, "mapper"), "-combiner", step(0, "combiner"), "-reducer", step(0, "reducer")))
	must(run(t, app, "-files", script, "-input", dir+"/1", "-output", dir+"/2", "-numReduceTasks", "2",
		"-mapper", step(1, "mapper"), "-reducer", step(1, "reducer")))

	got := strings.Join(slices.Collect(maps.Values(parts(t, dir+"/2"))), "")
	if g, w := slices.Sorted(strings.Lines(got)), slices.Sorted(strings.Lines(string(want))); !slices.Equal(g, w) || len(w) < 10 {
		t.Errorf("tandem gave\n%s\nand mrjob\n%s", g, w)
	}
	if got, want := first.Counters["text.lines"], strings.Count(text, "\n"); got != int64(want) {
		t.Errorf("the job counted %d lines of %d", got, want)
	}
}
