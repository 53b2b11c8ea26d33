package streaming_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/streaming"
	"example.com/tandem/tandemtest"
)

// mapping returns a map-only job of one attempt, whose mapper is a shell script, and its
// folder, which the script knows as $DIR.
func mapping(t *testing.T, script, input string, more ...string) (*streaming.Job, string) {
	dir := testenv.Folder(t, map[string]string{"map.sh": script, "in": input})
	args := within(dir, "-D", "mapreduce.map.maxattempts=1", "-files", "@/map.sh", "-input", "@/in", "-output", "@/out",
		"-mapper", "map.sh", "-reducer", "NONE", "-cmdenv", "DIR=@")
	return must(streaming.Parse(append(args, more...)...)), dir
}

func TestF4ALongLineArrivesWhole(t *testing.T) {
	line := "key\t" + strings.Repeat("0123456789", 1<<20) + "\n"
	dir := testenv.Folder(t, map[string]string{"in": "a\tb\n" + line + "z\tz\n"})
	must(run(t, tandemtest.App(t), within(dir, "-input", "@/in", "-output", "@/out", "-mapper", "cat", "-combiner", "cat", "-reducer", "cat")...))
	if got := parts(t, dir+"/out")["part-00000"]; got != "a\tb\n"+line+"z\tz\n" {
		t.Errorf("got %d bytes: %.50q", len(got), got)
	}
}

func TestF35NoProcessIsLeftBehind(t *testing.T) {
	children := `sleep 600 >log & pids="$$ $!"` + "\n"
	if runtime.GOOS == "linux" {
		children += `setsid sleep 600 >log & pids="$pids $!"` + "\n" // this one leaves the process group
	}
	children += `echo $pids >"$DIR/new" && mv "$DIR/new" "$DIR/pids"` + "\n"

	// check calls disturb once the script has its children.
	check := func(t *testing.T, ctx context.Context, app *tandem.App, end string, disturb func(), more ...string) (string, error) {
		job, dir := mapping(t, children+end, "a\n", more...)
		ended := make(chan error, 1)
		go func() { _, err := job.Run(ctx, app); ended <- err }()
		testenv.Eventually(t, "the script runs", func() bool { _, err := os.Stat(dir + "/pids"); return err == nil })
		disturb()
		for pid := range strings.FieldsSeq(string(must(os.ReadFile(dir + "/pids")))) {
			testenv.Eventually(t, "process "+pid+" is gone", func() bool { return !testenv.Alive(must(strconv.Atoi(pid))) })
		}
		return dir, <-ended
	}
	t.Run("the script ends", func(t *testing.T) {
		t.Parallel()
		dir, err := check(t, t.Context(), tandemtest.App(t), "cat", func() {})
		if err != nil || parts(t, dir+"/out")["part-00000"] != "a\t\n" {
			t.Errorf("got %v", err)
		}
	})
	t.Run("the job is killed", func(t *testing.T) {
		t.Parallel()
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := check(t, ctx, tandemtest.App(t), "wait", cancel); streaming.ExitStatus(err) != 6 {
			t.Errorf("got %v", err)
		}
	})
	t.Run("the script hangs", func(t *testing.T) {
		t.Parallel()
		_, err := check(t, t.Context(), tandemtest.App(t), "echo waiting for a lock >&2; wait", func() {}, "-D", "mapreduce.task.timeout=3000")
		wantError(t, err, "progress", "waiting for a lock")
	})
	t.Run("a child holds the output", func(t *testing.T) {
		t.Parallel()
		_, err := check(t, t.Context(), tandemtest.App(t), "sleep 600 & cat", func() {}, "-D", "mapreduce.task.timeout=3000")
		wantError(t, err, "has ended, but a process that it started has held its output open for 3s")
	})
	t.Run("the guard is told to end", func(t *testing.T) {
		t.Parallel()
		_, err := check(t, t.Context(), tandemtest.App(t), "kill $PPID; wait", func() {})
		wantError(t, err, "killed")
	})
	t.Run("the executor is killed", func(t *testing.T) {
		t.Parallel()
		cluster := clustertest.Start(t, 1)
		_, err := check(t, t.Context(), cluster.App(), "wait", cluster.Trackers()[0].KillExecutors)
		wantError(t, err, "executor")
	})
}

func TestScriptsThatFail(t *testing.T) {
	app := tandemtest.App(t)
	for _, c := range []struct {
		script, input string
		want          []string
	}{
		{"echo Traceback >&2; echo KeyError: wheat >&2; exit 3", "a\n", []string{"the mapper of ", "/in (map.sh) exited with status 3", "Traceback\nKeyError: wheat"}},
		{"echo no s3a://me:hunter2@bucket/a >&2; exit 3", "a\n", []string{"ends:\nno s3a://***@bucket/a"}},
		{"kill -9 $$", "a\n", []string{"was ended by a signal (killed)"}},
		{"sleep 600 & exit 4", "a\n", []string{"exited with status 4"}},
		{"exec 3<&0; sleep 600 <&3 >log &", strings.Repeat("line\n", 1<<20), []string{"stopped reading before the end"}},
		{`seq 100000; until rm "${mapreduce_task_output_dir#file:}"/part-*; do sleep 0.1; done`, "a\n", []string{"part-00000 is gone"}},
		{"head -n1", strings.Repeat("line\n", 1<<20), []string{"stopped reading before the end"}},
		{"#!/bin/sh\r\ncat\r\n", "a\n", []string{"can't start", `"#!/bin/sh\r\n"`}},
		{"head -c 30000000 /dev/zero | tr '\\0' . >&2; printf '\\nthe end' >&2; exit 1", "a\n", []string{"its standard error ends:\nthe end"}},
		{"seq 2000 | sed 's/.*/reporter:counter:g,&,1/' >&2", "a\n", []string{"a task may have 1000 counters"}},
	} {
		job, dir := mapping(t, c.script, c.input)
		_, err := job.Run(t.Context(), app)
		wantError(t, err, c.want...)
		if _, statErr := os.Stat(dir + "/out"); streaming.ExitStatus(err) != 1 || !errors.Is(statErr, os.ErrNotExist) {
			t.Errorf("%s: status %d, and its output: %v", c.script, streaming.ExitStatus(err), statErr)
		}
	}
}

func TestScriptsThatSucceed(t *testing.T) {
	app := tandemtest.App(t)
	for _, c := range []struct{ script, input, option, value, want string }{
		{`echo "$A"`, "a\n", "-cmdenv", "A=with spaces", "with spaces\t\n"},
		{"head -n1", strings.Repeat("line\n", 1<<20), "-D", "stream.minRecWrittenToEnableSkip_=1", "line\t\n"},
		{"cat", "many inputs\n", "-input", strings.Repeat(t.TempDir()+",", 4000) + t.TempDir(), "many inputs\t\n"},
		{"(sleep 0.2; echo late) & echo early", "a\n", "-D", "a=b", "early\t\nlate\t\n"},
		{`test "${mapreduce_task_attempt_id##*_}" = 1 && cat`, "retried\n", "-D", "mapreduce.map.maxattempts=2", "retried\t\n"},
	} {
		job, dir := mapping(t, c.script, c.input, c.option, c.value)
		if _, err := job.Run(t.Context(), app); err != nil {
			t.Errorf("%s: %v", c.script, err)
		} else if got := parts(t, dir+"/out")["part-00000"]; got != c.want {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
}

func TestWhoeverHoldsTheOutputIsWaitedFor(t *testing.T) {
	input := strings.Repeat("key\tvalue\n", 100_000)
	for name, c := range map[string]struct{ script, input string }{
		"a child that prints late": {"#!/bin/bash\nexec > >(sleep 4; cat); cat", "key\tvalue\n"},
		"a child that reads late":  {"exec 3<&0; (sleep 4; cat) <&3 &", input},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, dir := mapping(t, c.script, c.input)
			if _, err := job.Run(t.Context(), tandemtest.App(t)); err != nil {
				t.Fatal(err)
			}
			if got := parts(t, dir+"/out")["part-00000"]; got != c.input {
				t.Errorf("got %d bytes of %d", len(got), len(c.input))
			}
		})
	}
}

func TestAFailedScriptWithNoInterpreterLineIsToldToAddOne(t *testing.T) {
	app := tandemtest.App(t)
	const loop = "for line in open(0):\n    print(line)\n"
	for _, start := range []string{"", "\n#!/usr/bin/env python3\n", "\ufeff#!/usr/bin/env python3\n"} {
		dir := testenv.Folder(t, map[string]string{"map.py": start + loop, "in": "a\n"})
		_, err := run(t, app, within(dir, "-files", "@/map.py", "-input", "@/in", "-output", "@/out", "-mapper", "map.py")...)
		wantError(t, err, "map.py doesn't start with #!", "#!/usr/bin/env python3")
	}
}

func TestASideFileThatIsLostBeforeTheCommitFailsTheJob(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{
		"in":        "a\n",
		"map.sh":    `echo note >"${mapreduce_task_output_dir#file:}/side"; cat`,
		"reduce.sh": `rm "${mapreduce_task_output_dir#file:}"/../*/side; cat`,
	})
	_, err := run(t, tandemtest.App(t), within(dir, "-files", "@/map.sh,@/reduce.sh", "-input", "@/in", "-output", "@/out", "-mapper", "map.sh", "-reducer", "reduce.sh")...)
	wantError(t, err, "out/side is gone")
}

func TestAWildcardInMidPathMatchesHiddenFoldersAsHadoopsDoes(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{"g/_old/part-0": "old\n", "g/new/part-0": "new\n", "g/new/_SUCCESS": "hidden\n"})
	must(run(t, tandemtest.App(t), within(dir, "-input", "@/g/*/*", "-output", "@/out", "-mapper", "cat", "-reducer", "cat")...))
	if got := parts(t, dir+"/out")["part-00000"]; got != "new\t\nold\t\n" {
		t.Errorf("got %q", got)
	}
}

func TestAScriptFindsWhatWasSentBesideIt(t *testing.T) {
	helper := testenv.Folder(t, map[string]string{"helper": "found\n"}) + "/helper"
	job, dir := mapping(t, `cat "$(dirname "$(realpath "$0")")/helper"`, "", "-files", helper)
	must(job.Run(t.Context(), tandemtest.App(t)))
	if got := parts(t, dir+"/out")["part-00000"]; got != "found\t\n" {
		t.Errorf("got %q", got)
	}
}

func TestACombinerMayPrintInAnyOrder(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{"in/1": "a\nb\nc\n", "in/2": "a\nb\n"})
	must(run(t, tandemtest.App(t), within(dir, "-input", "@/in", "-output", "@/out", "-mapper", "cat", "-combiner", "sort -r")...))
	if got := parts(t, dir+"/out")["part-00000"]; got != "a\t\na\t\nb\t\nb\t\nc\t\n" {
		t.Errorf("got %q", got)
	}
}

// Hadoop's local runner overrides this setting, so it isn't among the jobs that both run.
func TestTheNumberOfMapsCanBeSet(t *testing.T) {
	job, dir := mapping(t, `echo "$map_input_start+$map_input_length"`, strings.Repeat("123456789\n", 10), "-D", "mapred.map.tasks=3")
	must(job.Run(t.Context(), tandemtest.App(t)))
	// A third is 33 bytes, the last split may be a tenth over, and the largest comes first.
	want := map[string]string{"_SUCCESS": "", "part-00000": "66+34\t\n", "part-00001": "0+33\t\n", "part-00002": "33+33\t\n"}
	if got := parts(t, dir+"/out"); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
