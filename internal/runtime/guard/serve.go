package guard

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"example.com/tandem/internal/base/interrupt"
)

// Wanted reports whether this process was started as a guard.
func Wanted() bool { return os.Args[0] == processName }

// Serve guards one script, and then ends the process.
func Serve() {
	files := make([]*os.File, 5) // in Start's order, after the standard three
	for i := range files {
		syscall.CloseOnExec(3 + i)
		files[i] = os.NewFile(uintptr(3+i), "pipe")
	}
	lifeline, report, streams := files[0], gob.NewEncoder(files[1]), files[2:]
	var command Command
	if gob.NewDecoder(lifeline).Decode(&command) != nil {
		os.Exit(1)
	}
	adoptOrphans()
	wanted, unwanted := interrupt.Context() // a signal for all of tandem's processes reaches this one too
	script, err := start(command, streams)
	closeAll(streams...)
	if err != nil {
		_ = report.Encode(Exit{Failure: err.Error()}) // if anyone is there to hear
		os.Exit(0)
	}
	childless := make(chan struct{})
	go func() {
		defer close(childless)
		reap(script.Pid, func(exit Exit) { _ = report.Encode(exit) })
	}()
	go func() {
		defer unwanted()
		_, _ = io.Copy(io.Discard, lifeline)
	}()
	<-wanted.Done()
	killAll(script.Pid, childless)
	os.Exit(0)
}

func start(c Command, streams []*os.File) (*os.Process, error) {
	const shell = "/bin/sh"
	script := &exec.Cmd{
		Path: c.Path, Args: append([]string{c.Path}, c.Args...), Env: c.Env, Dir: c.Dir,
		Stdin: streams[0], Stdout: streams[1], Stderr: streams[2], SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	err := script.Start()
	if errors.Is(err, syscall.ENOEXEC) && c.Path != shell { // a script with no #! line is the shell's, as under execvp
		return start(Command{shell, script.Args, c.Env, c.Dir}, streams)
	}
	return script.Process, err
}

// reap collects children until there is none, and tells ended of the script.
func reap(script int, ended func(Exit)) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.ECHILD):
			return
		case pid != script:
		case status.Signaled():
			ended(Exit{true, fmt.Sprintf("was ended by a signal (%v)", status.Signal())})
		case status.ExitStatus() != 0:
			ended(Exit{true, fmt.Sprint("exited with status ", status.ExitStatus())})
		default:
			ended(Exit{Started: true})
		}
	}
}
