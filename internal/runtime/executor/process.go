package executor

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	"example.com/tandem/internal/base/wire"
)

// A Process is an executor, as its task tracker sees it.
type Process struct {
	link *wire.Link[Event, Command]
	cmd  *exec.Cmd

	mu     sync.Mutex
	reaped bool // its id may belong to another process now
}

// Start runs binary as an executor, with its output going to log.
func Start(binary string, setup Setup, memory int64, log *os.File) (*Process, error) {
	if err := os.MkdirAll(setup.Dir, 0o700); err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	defer theirs.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path:       binary,
		Args:       []string{processName, string(setup.App.ID)},
		Dir:        setup.Dir,
		Env:        slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TANDEM_") }),
		Stdout:     log,
		Stderr:     log,
		ExtraFiles: []*os.File{theirs},
		// In a group of its own it doesn't get the terminal's Ctrl-C, and so lives
		// to clean up the interrupted job.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	p := &Process{link: wire.NewLink[Event, Command](conn), cmd: cmd}
	p.Send(Command{Setup: &setup, Memory: memory})
	return p, nil
}

func socketPair() (ours, theirs *os.File, err error) {
	// The lock keeps another child from inheriting the pair before it is marked.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "tracker"), os.NewFile(uintptr(fds[1]), "executor"), nil
}

// Send queues a command, and never blocks.
func (p *Process) Send(command Command) { p.link.Send(command) }

// Run passes each event to handle until the process ends, and says how it ended.
func (p *Process) Run(handle func(Event)) *os.ProcessState {
	for {
		event, err := p.link.Receive()
		if err != nil {
			break
		}
		handle(event)
	}
	_ = p.link.Close()
	p.Kill()
	p.mu.Lock()
	p.reaped = true
	p.mu.Unlock()
	_ = p.cmd.Wait() // The process's state says more than the error.
	return p.cmd.ProcessState
}

// Kill ends the process and the children in its group.
func (p *Process) Kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.reaped {
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // This fails only if all have gone.
	}
}
