package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/testkit/reporttest"
	"example.com/tandem/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	tandem.Init()
	testscript.Main(m, map[string]func(){"tandem": main})
}

// Each file in testdata is a user's session. Beyond testscript's own commands:
//
//	status N ARG...    runs tandem, which must exit with N
//	json PATH VALUE    checks the last standard output, as in: json arms.0.name '"cached"'
//	phases             checks that the report in the last standard output has bytes behind its phases
//	empty DIR          checks that a folder holds nothing
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: scriptCommands})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"status": func(ts *testscript.TestScript, _ bool, args []string) {
		got := 0
		if exit, failed := ts.Exec("tandem", args[1:]...).(interface{ ExitCode() int }); failed {
			got = exit.ExitCode()
		}
		if strconv.Itoa(got) != args[0] {
			ts.Fatalf("exit status %d, want %s", got, args[0])
		}
	},
	"phases": func(ts *testscript.TestScript, _ bool, _ []string) {
		r, err := report.Read(strings.NewReader(ts.ReadFile("stdout")))
		ts.Check(err)
		ts.Check(reporttest.CheckPhases(r))
	},
	"json": func(ts *testscript.TestScript, _ bool, args []string) {
		var value any
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
		for step := range strings.SplitSeq(args[0], ".") {
			if i, err := strconv.Atoi(step); err == nil {
				value = value.([]any)[i]
			} else {
				value = value.(map[string]any)[step]
			}
		}
		if got, _ := json.Marshal(value); string(got) != args[1] {
			ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
		}
	},
	"empty": func(ts *testscript.TestScript, _ bool, args []string) {
		if left, err := os.ReadDir(ts.MkAbs(args[0])); err != nil || len(left) > 0 {
			ts.Fatalf("%s holds %v, %v", args[0], left, err)
		}
	},
}

func TestCtrlCLeavesNoProcessAndNoFile(t *testing.T) {
	for engine, signal := range map[string]syscall.Signal{"mapreduce": syscall.SIGINT, "cached": syscall.SIGTERM} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			input, dir := filepath.Join(t.TempDir(), "farm.csv"), t.TempDir()
			if text, err := exec.Command("tandem", "gen", "farm", "--rows", "50000", "--output", input).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, text)
			}
			cmd := exec.Command("tandem", "run", "yield", "--input", input, "--engine", engine, "--rounds", "30000", "--output", filepath.Join(dir, "out"), "--json")
			var stdout bytes.Buffer
			cmd.Stdout = &stdout
			cmd.Env = append(os.Environ(), "TMPDIR="+dir)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stderr, err := cmd.StderrPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(stderr)
			for lines.Scan() && !strings.Contains(lines.Text(), " of 30000") {
				continue
			}
			executors := testenv.Children(cmd.Process.Pid)
			_ = syscall.Kill(-cmd.Process.Pid, signal) // as a terminal does
			var last string
			for lines.Scan() {
				last = lines.Text()
			}
			_ = cmd.Wait()
			left, _ := os.ReadDir(dir)
			if cmd.ProcessState.ExitCode() != 128+int(signal) || !strings.Contains(last, signal.String()) || len(left) > 0 || len(executors) != 1 || slices.ContainsFunc(executors, testenv.Alive) {
				t.Errorf("%v after %q; files %v; executors were %v", cmd.ProcessState, last, left, executors)
			}
			var document struct{ Error struct{ Message string } }
			if err := json.Unmarshal(stdout.Bytes(), &document); err != nil || !strings.Contains(document.Error.Message, signal.String()) {
				t.Errorf("standard output is %q: %v", &stdout, err)
			}
		})
	}
}

func TestARunUnderNohupOutlivesItsTerminalAndItsPipe(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	input, output := filepath.Join(dir, "text"), filepath.Join(dir, "out")
	// The rounds read for five seconds, in which progress is shown again.
	if err := os.WriteFile(input, []byte(strings.Repeat("1 2\n", 1<<20)), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("nohup", "tandem", "run", "wordcount", "--input", input, "--output", output, "--rounds", "10", "--disk-bandwidth", "8MB/s")
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = stderr.Read(make([]byte, 1))
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(stderr.Close(), cmd.Process.Signal(syscall.SIGHUP), cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(output, "_SUCCESS")); err != nil {
		t.Error(err)
	}
}
