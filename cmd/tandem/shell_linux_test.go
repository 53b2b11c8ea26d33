package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/tandem/internal/testkit/pysparktest"
)

// A terminal is a command on a pseudo-terminal.
type terminal struct {
	*testing.T
	cmd          *exec.Cmd
	keys, device *os.File
	unread       string
}

func (s *terminal) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func openShell(t *testing.T, home string, args ...string) *terminal {
	s := openTerminal(t, home, exec.Command("tandem", append([]string{"sql"}, args...)...))
	s.await("Ctrl-D leaves", "sql> ")
	return s
}

func openTerminal(t *testing.T, home string, cmd *exec.Cmd) *terminal {
	s := &terminal{T: t, cmd: cmd}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	s.must(err)
	s.keys = os.NewFile(uintptr(fd), "ptmx")
	s.must(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	s.must(err)
	s.device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	s.must(err)
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = s.device, s.device, s.device
	s.cmd.Env = append(cmd.Environ(), "HOME="+home)
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.must(s.cmd.Start())
	t.Cleanup(func() { _, _, _ = s.cmd.Process.Kill(), s.keys.Close(), s.device.Close() })
	return s
}

// await reads until the screen has shown each text, in turn.
func (s *terminal) await(texts ...string) {
	s.Helper()
	s.must(s.keys.SetReadDeadline(time.Now().Add(time.Minute)))
	for _, text := range texts {
		for !strings.Contains(s.unread, text) {
			chunk := make([]byte, 1<<16)
			n, err := s.keys.Read(chunk)
			if s.unread += string(chunk[:n]); err != nil {
				s.Fatalf("waiting for %q: %v; the screen has %q", text, err, s.unread)
			}
		}
		_, s.unread, _ = strings.Cut(s.unread, text)
	}
}

func (s *terminal) press(keys string, await ...string) {
	s.Helper()
	go func() { _, _ = io.WriteString(s.keys, keys) }() // A long paste waits for its echo to be read.
	s.await(await...)
}

func TestTheShellOnATerminal(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	table := filepath.Join(home, "farms.csv")
	if err := os.WriteFile(table, []byte("district,tonnes\nAgra,300\nPune,5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := openShell(t, home, "--table", "farms="+table)
	s.press("help\r", "SHOW TABLES", "sql> ")
	s.press("CACHE TABLE farms;\r", "Done in ", "sql> ")
	s.must(os.Remove(table)) // From here on only the cache has the rows.

	s.press("SELECT nonsense\r", "...> ")
	s.press("more\x03", "^C", "sql> ")
	s.press("SELEC 1;\r", "PARSE_SYNTAX_ERROR", "^^^^^", "sql> ")
	s.press("FROM range(1000000);\r", "| 99 |", "The first 100 rows", "sql> ")
	s.press("\x1b[200~SELECT 'a;\rb' AS x; -- it's\r\nSELECT\t6 * 7;\r\x1b[201~", `| a;\nb |`, " 42 |", "sql> ")
	s.press("SELECT\t0"+strings.Repeat("+10", 1500)+" AS sum;\r", "| 15000 |", "sql> ")

	const endless = "SELECT sum(id % 7) FROM range(100000000000000);\r"
	s.press(endless, "\x1b[?7l") // The line of progress starts so.
	s.press("\x03", "Stopped", "sql> ")
	s.press(endless, "\x1b[?7l")
	s.must(s.cmd.Process.Signal(os.Interrupt))
	s.await("Stopped", "sql> ")
	s.press("SELECT sum(tonnes) -- a comment\rFROM farms;\r", " 305 |", "1 row in ", "sql> ")
	s.press("\x04")
	s.must(s.cmd.Wait())
	if mode, err := unix.IoctlGetTermios(int(s.device.Fd()), unix.TCGETS); err != nil || mode.Lflag&unix.ECHO == 0 {
		t.Errorf("the terminal wasn't restored: %v", err)
	}
	if info, err := os.Stat(filepath.Join(home, ".tandem_sql_history")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is %v: %v", info, err)
	}

	s = openShell(t, home)
	s.press("CREATE TEMP VIEW farms AS SELECT 777 AS tonnes;\r", "Done in ", "sql> ")
	s.press("\x1b[A\x1b[A\r", " 777 |", "sql> ")
	s.must(s.cmd.Process.Signal(syscall.SIGTERM))
	if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
		t.Errorf("after a request to terminate: %v", s.cmd.ProcessState)
	}
}

func TestThePythonShellOutlivesCtrlC_Long(t *testing.T) {
	t.Parallel()
	s := openTerminal(t, t.TempDir(), pyspark(t, pysparktest.Client43, "--engine", "mapreduce"))
	s.await("mapreduce engine", ">>> ")
	// The handler waits for the key, since gRPC's own code isn't safe from it at every point.
	// It sleeps often, since Python may not notice a signal that comes just before a sleep until that ends.
	s.press("import time; spark.registerProgressHandler(lambda done, **_: done or print('under', 'way') or "+
		"any(time.sleep(0.01) for _ in range(60000)))\r", ">>> ")
	for range 2 {
		s.press("sql('SELECT sum(id % 7) FROM range(100000000000000)').show()\r", "under way")
		s.press("\x03", "KeyboardInterrupt", ">>> ")
	}
	s.press("spark.clearProgressHandlers()\r", ">>> ")
	// This needs a slot, which the endless queries would still hold.
	s.press("spark.range(6 * 7).count(), sc.appName\r", "(42, 'pyspark-shell')", ">>> ")
	s.press("\x04")
	s.must(s.cmd.Wait())
}
