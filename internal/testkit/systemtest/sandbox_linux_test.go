package systemtest

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/tandem"
	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

// programVariable holds the path of the tandem program, inside the sandbox alone.
const programVariable = "SYSTEMTEST_PROGRAM"

// lacking is why this machine can't run the tests, if it can't.
var lacking error

// TestMain runs the tests again as process 1 of new process, mount and network
// namespaces. No packet can leave those, and however the tests end, the kernel
// then removes every process and namespace that they made.
func TestMain(m *testing.M) {
	tandem.Init()
	if os.Getenv(programVariable) != "" && os.Getpid() == 1 {
		lacking = furnishSandbox()
	} else if lacking = checkMachine(); lacking == nil {
		err := runInSandbox()
		if _, failed := errors.AsType[*exec.ExitError](err); failed {
			os.Exit(1)
		} else if err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

func sandboxed(command *exec.Cmd) *exec.Cmd {
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET | syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL,
	}
	if os.Geteuid() != 0 {
		command.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		command.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		command.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	return command
}

func checkMachine() error {
	if err := sandboxed(exec.Command("ip", "link", "add", "type", "veth")).Run(); err != nil {
		return fmt.Errorf("this test needs iproute2, and the right to make namespaces: %w", err)
	}
	// Maven can't fetch them from inside.
	_, err := minidfs.Jars(context.Background(), os.Stderr, minidfs.ClusterArtifacts()...)
	return err
}

func runInSandbox() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "tandem-system-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "tandem")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, "example.com/tandem/cmd/tandem").CombinedOutput(); err != nil {
		return errors.New("build tandem: " + string(output))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	tests := sandboxed(exec.CommandContext(ctx, self, os.Args[1:]...))
	// A MiniDFS outside the sandbox would be out of reach.
	tests.Env = append(os.Environ(), programVariable+"="+program, "TMPDIR="+dir, minidfstest.SocketVariable+"=")
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

func furnishSandbox() error {
	// This comes first, so that the mounts that follow aren't seen outside.
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make the sandbox's mounts private: %w", err)
	}
	for dir, kind := range map[string]string{"/proc": "proc", "/run": "tmpfs"} {
		if err := syscall.Mount(kind, dir, kind, 0, ""); err != nil {
			return fmt.Errorf("mount %s in the sandbox: %w", dir, err)
		}
	}
	return startRouter()
}

// ip runs iproute2 commands in a machine's namespace or, given "", in the router's.
func ip(namespace string, commands ...string) error {
	command := exec.Command("ip", "-batch", "-")
	if namespace != "" {
		command = exec.Command("ip", "-netns", namespace, "-batch", "-")
	}
	command.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("ip %q: %w: %s", commands, err, output)
	}
	return nil
}
