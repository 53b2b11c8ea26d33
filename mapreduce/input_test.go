package mapreduce_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

// The answers are those published with the files.
func checkPublicTexts(t *testing.T, dir string) {
	put := func(app *tandem.App, name string) string {
		path := hdfsio.Join(dir, filepath.Base(name))
		check(app.FS().WriteFile(path, must(os.ReadFile(testenv.Data(t, name)))))
		return path
	}
	for _, size := range []configs.Size{32, 20_000, 136_498} {
		app := tandemtest.App(t, splitSize(size), reducers(3))
		for name, want := range map[string]int{
			"testBOM.txt": 2, "recordSpanningMultipleSplits.txt": 4, "recordSpanningMultipleSplits.txt.bz2": 4,
			"blockEndingInCR.txt.bz2": 41_052, "blockEndingInCRThenLF.txt.bz2": 41_052, "concat.gz": 6, "concat.bz2": 6,
		} {
			if want > 1000 && size == 32 {
				continue
			}
			in := put(app, "hadoop-lines/"+name)
			lines, _ := collect(t, app, copyLines, paths{in, fmt.Sprint(in, "-", size)})
			if len(lines) != want || slices.Contains(lines, "") || name == "testBOM.txt" && lines[0] != lines[1] {
				t.Errorf("%s in splits of %v: %d lines, not %d: %.30q", name, size, len(lines), want, lines[:min(len(lines), 6)])
			}
		}
		if size == 32 {
			continue
		}
		in := put(app, "11-0.txt")
		counts, result := collect(t, app, wordCount, paths{in, fmt.Sprint(in, "-", size)})
		wantCounters(t, result.Counters, map[string]int64{
			mapreduce.MapInputRecords: 3736, mapreduce.MapOutputRecords: 29_465, mapreduce.ReduceOutputRecords: 6018,
		})
		for word, n := range map[string]int{"the": 1664, "and": 780, "to": 773, "a": 662, "Alice": 221} {
			if !slices.Contains(counts, count{Key: word, Value: n}) {
				t.Errorf("%q isn't counted %d times", word, n)
			}
		}
	}
}

func TestF2F3PublicTexts(t *testing.T) { checkPublicTexts(t, t.TempDir()) }

// One cluster serves all of these, since it takes seconds to start.
func TestOnHDFS_Long(t *testing.T) {
	t.Parallel()
	dfs := minidfstest.Start(t, minidfs.Options{Datanodes: 2, BlockSize: 64 << 10,
		// As by default, the namenode offers a stopped datanode for ten minutes, here in every pipeline.
		Settings: map[string]string{"dfs.namenode.heartbeat.recheck-interval": "300000"}})
	t.Run("public texts", func(t *testing.T) {
		check(tandemtest.App(t).FS().MkdirAll(dfs.URL + "/texts"))
		checkPublicTexts(t, dfs.URL+"/texts")
	})
	t.Run("one folder", func(t *testing.T) { checkOneJobRuns(t, dfs.URL+"/contested/out") })
	t.Run("chain", func(t *testing.T) { checkChainResumes(t, dfs.URL+"/chain") })
	t.Run("F6 corrupt replicas", func(t *testing.T) { checkCorruptReplicas(t, dfs) })
	t.Run("stopped datanode", func(t *testing.T) { checkStoppedDatanode(t, dfs) })
}

func TestF1EachLineOnceAtEverySplitSize(t *testing.T) {
	const text = "\ufeffa\r\n\r\nbc\r\rd\n\né\r\nf"
	in := file(t, text)
	for size := range configs.Size(len(text)) {
		app := tandemtest.App(t, splitSize(size+1))
		lines, _ := collect(t, app, copyLines, paths{in, fresh(t)})
		equal(t, fmt.Sprint("splits of ", size+1), lines, []string{"a", "", "bc", "", "d", "", "é", "f"})
		check(app.Close())
	}
}

func TestF3TruncatedGzipFailsTheJob(t *testing.T) {
	whole := must(os.ReadFile(testenv.Data(t, "hadoop-lines/concat.gz")))
	in, out := filepath.Join(t.TempDir(), "cut.gz"), fresh(t)
	check(os.WriteFile(in, whole[:len(whole)-10], 0o600))
	_, err := wordCount.Run(t.Context(), tandemtest.App(t), paths{in, out})
	wantError(t, err, in)
	wantNoOutput(t, out)
}

func TestF4ALongLineIsShuffledWhole(t *testing.T) {
	long := strings.Repeat("0123456789", 1<<20)
	lines, _ := collect(t, tandemtest.App(t, reducers(2)), sortLines, paths{file(t, "z\n"+long+"\n-\n"), fresh(t)})
	equal(t, "lines", lines, []string{"-", long, "z"})
}

func TestF5ManyFilesAndTasksWith256OpenFiles(t *testing.T) {
	if os.Getenv(childVariable) == "" {
		t.Parallel()
		if output, err := child(t, "limited").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	// The hard limit too, which executors inherit, since Go raises the soft one.
	check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 256, Max: 256}))
	dir, text := t.TempDir(), prose(10_000)
	for i, line := range slices.Collect(strings.Lines(text)) {
		check(os.WriteFile(fmt.Sprintf("%s/%05d.txt", dir, i), []byte(line), 0o600))
	}
	want := countWords(text)
	counts, result := collect(t, tandemtest.App(t), wordCount, paths{dir, fresh(t)})
	equal(t, "10,000 files", byWord(counts), want)
	if maps := result.Attempts["TOTAL_LAUNCHED_MAPS"]; maps > 200 {
		t.Errorf("the files took %d maps", maps)
	}

	text += strings.Repeat(" ", 1000-len(text)%1000)
	app := tandemtest.App(t, splitSize(configs.Size(len(text)/1000)), reducers(100))
	counts, result = collect(t, app, wordCount, paths{file(t, text), fresh(t)})
	equal(t, "1,000 maps by 100 reduces", byWord(counts), want)
	wantCounters(t, result.Attempts, map[string]int64{"TOTAL_LAUNCHED_MAPS": 1000, "TOTAL_LAUNCHED_REDUCES": 100})
}
