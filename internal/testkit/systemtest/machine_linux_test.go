package systemtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"example.com/tandem/internal/admin"
)

// A machine runs one daemon.
type machine struct {
	admin.Daemon
	host     string
	settings []string
	log      string // its file

	disturbed sync.Mutex // held from a fault until it is healed
	process   *exec.Cmd  // nil while it is down
	pid       atomic.Int64
}

func (m *machine) start() error {
	log, err := os.OpenFile(m.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	kind, _, _ := strings.Cut(m.Name, "-")
	process := on(m.host, os.Getenv(programVariable), kind, "--config", m.Config, "--log-level", "debug")
	process.Env, process.Stdout, process.Stderr = append(os.Environ(), m.settings...), log, log
	if err := process.Start(); err != nil {
		return err
	}
	m.process = process
	m.pid.Store(int64(process.Process.Pid))
	return nil
}

// stop signals the daemon, and returns how it then ended.
func (m *machine) stop(signal syscall.Signal) error {
	process := m.process
	if m.process = nil; process == nil {
		return nil
	}
	_ = process.Process.Signal(signal) // Wait tells if it had already ended
	return process.Wait()
}

func (m *machine) kill() { _ = m.stop(syscall.SIGKILL) }

// stateDir holds the daemon's raft log, or its scratch files.
func (m *machine) stateDir() string { return filepath.Join(filepath.Dir(m.Config), "state", m.Name) }
