package mapreduce_test

import (
	"os"
	"syscall"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

// The test runs in a user namespace of its own, in which anyone may mount a tmpfs.
func TestAFullDiskIsAClearError(t *testing.T) {
	disk := os.Getenv(childVariable)
	if disk == "" {
		t.Parallel()
		cmd := child(t, t.TempDir())
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		switch output, err := cmd.CombinedOutput(); {
		case cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == cannotMount:
			testenv.Missing(t, "this machine doesn't let a user namespace mount a tmpfs: "+err.Error())
		case err != nil:
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	if syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=1m") != nil {
		os.Exit(cannotMount)
	}
	big, small := file(t, prose(60_000)), file(t, "a b a")

	app, out := tandemtest.App(t, func(c *configs.Config) { c.TaskTracker.Dir = disk }), fresh(t)
	_, err := sortLines.Run(t.Context(), app, paths{big, out})
	wantError(t, err, "the scratch disk of task tracker embedded is full", "tasktracker.dir")
	wantNoOutput(t, out)
	counts, _ := collect(t, app, wordCount, paths{small, out})
	equal(t, "the next job's counts", counts, countWords("a b a"))
	check(app.Close())

	out = disk + "/out"
	_, err = sortLines.Run(t.Context(), tandemtest.App(t), paths{big, out})
	wantError(t, err, out+"/part-r-00000", "no space left on device")
	wantNoOutput(t, out)
}

// cannotMount is an exit status that a test's failure doesn't have.
const cannotMount = 77
