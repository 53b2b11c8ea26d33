// Package guard runs a user's script so that none of its processes outlives it.
//
// The script's parent is a guard: this program again, in a session of its own.
// It holds a pipe from the process that started it. When that closes, because the
// script is no longer wanted or its starter was killed, the guard kills the script's
// process group, and on Linux every descendant that has left the group too.
package guard

import (
	"encoding/gob"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// processName is the argv[0] by which a program knows that it is a guard.
const processName = "tandem-guard"

// A Command is a script to run.
type Command struct {
	Path      string
	Args, Env []string // Args follow the program's name; a variable's last value counts
	Dir       string
}

// An Exit is how a script ended.
type Exit struct {
	Started bool
	Failure string // empty if its status was 0
}

// A Script is a running Command, with this side of its standard streams.
type Script struct {
	Stdin, Stdout, Stderr *os.File

	guard    *exec.Cmd
	lifeline *os.File
	report   *os.File
}

// Start runs a command. Always Kill and then Close the result.
func Start(command Command) (*Script, error) {
	self, err := os.Executable()
	if runtime.GOOS == "linux" {
		self, err = "/proc/self/exe", nil // even if the file has been replaced
	}
	var theirs []*os.File
	pipe := func(outward bool) *os.File {
		r, w, pipeErr := os.Pipe()
		if err = errors.Join(err, pipeErr); outward {
			r, w = w, r
		}
		theirs = append(theirs, w)
		return r
	}
	s := &Script{lifeline: pipe(true), report: pipe(false), Stdin: pipe(true), Stdout: pipe(false), Stderr: pipe(false)}
	// The pipes aren't the guard's own standard streams, on which the program's
	// packages may print as they initialise.
	s.guard = &exec.Cmd{
		Path: self, Args: []string{processName}, Stderr: os.Stderr,
		ExtraFiles: theirs, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err == nil {
		err = s.guard.Start()
	}
	closeAll(theirs...)
	if err == nil {
		err = gob.NewEncoder(s.lifeline).Encode(command)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Wait returns when the script itself has ended. Its children may still run.
func (s *Script) Wait() Exit {
	var exit Exit
	if err := gob.NewDecoder(s.report).Decode(&exit); err != nil {
		return Exit{Started: true, Failure: "was killed"}
	}
	return exit
}

// Kill ends the script and its descendants. It may be repeated, by any goroutine.
func (s *Script) Kill() { _ = s.lifeline.Close() }

// Close kills, waits until that is done, and closes the streams.
func (s *Script) Close() {
	s.Kill()
	_ = s.guard.Wait() // it has nothing more to say
	closeAll(s.report, s.Stdin, s.Stdout, s.Stderr)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // pipes hold nothing back
	}
}
