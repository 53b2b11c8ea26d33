package flags_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/tandem"
	ce "example.com/tandem/cachedengine"
	"example.com/tandem/formats"
	"example.com/tandem/mapreduce"
)

// The tests start this binary again as a user's program, whose tasks say what flags they see.
const asProgram = "FLAGS_TEST_PROGRAM"

type list []string

func (l *list) String() string     { return fmt.Sprint(*l) }
func (l *list) Set(s string) error { *l = append(*l, s); return nil }

var (
	word    = flag.String("word", "any", "")
	limit   = flag.Duration("limit", time.Second, "")
	strict  = flag.Bool("strict", false, "")
	crops   list
	regions []string
)

func init() {
	flag.Var(&crops, "crop", "")
	flag.Func("region", "", func(s string) error { regions = append(regions, s); return nil })
	flag.Func("needs", "", func(name string) error { _, err := os.Stat(name); return err })
}

func seen() string {
	return fmt.Sprintf("%q %v %v %q %q %q", *word, *limit, *strict, crops, regions, flag.Args())
}

var (
	inMapper = mapreduce.Define("flags", func(out string) mapreduce.Job[string] {
		return mapreduce.MapOnly(formats.Lines(filepath.Join(out, "../in")), func(_ *mapreduce.Task, _ string, emit func(string)) error {
			emit(seen())
			return nil
		}, formats.TextOut[string](out))
	})
	inStep = ce.DefineAction("flags", func(struct{}) ce.Action[[]string] {
		return ce.Collect(ce.Map(ce.FromSlice([]int{0}, 1), func(int) string { return seen() }))
	})
)

func TestMain(m *testing.M) {
	tandem.Init()
	if os.Getenv(asProgram) == "" {
		os.Exit(m.Run())
	}
	tandem.Main(func(ctx context.Context, app *tandem.App) error {
		flag.Bool("verbose", false, "the driver's own")
		flag.Parse()
		if flag.Arg(0) == "subcommand" {
			_ = flag.CommandLine.Parse(flag.Args()[1:])
		}
		out, _ := filepath.Abs("out")
		err := mapreduce.RunChain(ctx, app, mapreduce.ChainOptions{Dir: "state", Keep: true}, func(c *mapreduce.Chain) error {
			inMapper.Start(c, out)
			return nil
		})
		mapped, _ := os.ReadFile("out/part-m-00000")
		first, _, firstErr := inStep.Run(ctx, app, struct{}{})
		*word = "any"
		second, _, secondErr := inStep.Run(ctx, app, struct{}{})
		fmt.Printf("%s%s\n%s\n", mapped, strings.Join(first, ""), strings.Join(second, ""))
		return errors.Join(err, firstErr, secondErr)
	})
}

func runProgram(t *testing.T, dir string, args ...string) (stdout, stderr string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, "in")); err != nil {
		if err := os.WriteFile(filepath.Join(dir, "in"), []byte("line\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), asProgram+"=1"), &log
	out, _ := cmd.Output()
	return string(out), log.String()
}

func TestTasksOfBothEnginesSeeTheDriversFlags(t *testing.T) {
	got, log := runProgram(t, t.TempDir(), "-verbose", "-word", "wh\xe9at", "-strict", "-limit=90s", "-crop", "rice", "-crop=rye", "-region", "north", "-region", "east", "2025", "-late")
	const rest = ` 1m30s true ["rice" "rye"] ["north" "east"] ["2025" "-late"]` + "\n"
	if want := `"wh\xe9at"` + rest + `"wh\xe9at"` + rest + `"any"` + rest; got != want {
		t.Errorf("tasks saw\n%swant\n%s%s", got, want, log)
	}
}

func TestTasksSeeFlagsThatFollowASubcommand(t *testing.T) {
	got, log := runProgram(t, t.TempDir(), "-crop", "rice", "subcommand", "-crop=rye", "-region", "north", "2025")
	if want := strings.Repeat(`"any" 1s false ["rice" "rye"] ["north"] ["2025"]`+"\n", 3); got != want {
		t.Errorf("tasks saw\n%swant\n%s%s", got, want, log)
	}
}

func TestAChainRunsAStepAgainWhenAFlagThatTasksSeeHasChanged(t *testing.T) {
	dir := t.TempDir()
	runProgram(t, dir, "-word", "wheat")
	if _, log := runProgram(t, dir, "-verbose", "-word=wheat"); !strings.Contains(log, "reused") {
		t.Errorf("with the same flags: %s", log)
	}
	if got, log := runProgram(t, dir, "-word", "rice"); !strings.HasPrefix(got, `"rice"`) || !strings.Contains(log, "flags have changed") {
		t.Errorf("with another flag: %s%s", got, log)
	}
}

func TestAFlagThatATaskCannotSetFailsTheJob(t *testing.T) {
	if _, log := runProgram(t, t.TempDir(), "-needs", "in"); !strings.Contains(log, "the flag -needs can't be set where tasks run") {
		t.Errorf("got %s", log)
	}
}
