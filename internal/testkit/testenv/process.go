package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// parents maps each live process to its parent. A zombie isn't live.
func parents() map[int]int {
	table, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,state=").Output()
	live := map[int]int{}
	for row := range strings.Lines(string(table)) {
		var pid, parent int
		var state string
		if _, err := fmt.Sscan(row, &pid, &parent, &state); err == nil && state[0] != 'Z' {
			live[pid] = parent
		}
	}
	if len(live) == 0 {
		panic("testenv: ps listed no process: " + strconv.Quote(string(table)))
	}
	return live
}

// Children returns the ids of a process's live children.
func Children(parent int) []int {
	var children []int
	for pid, its := range parents() {
		if its == parent {
			children = append(children, pid)
		}
	}
	return children
}

// Alive reports whether a process is running, or stopped.
func Alive(pid int) bool {
	_, live := parents()[pid]
	return live
}

// MemoryMiB returns the most that any of the processes has of a figure such as VmHWM, the peak of
// resident memory. Those that have ended don't count, as the ps behind Children has.
func MemoryMiB(tb testing.TB, figure string, pids ...int) (most float64) {
	tb.Helper()
	for _, pid := range pids {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, _ := strings.Cut(string(status), figure+":")
		var kibibytes float64
		if _, err := fmt.Sscan(rest, &kibibytes); err == nil {
			most = max(most, kibibytes/1024)
		}
	}
	if most == 0 {
		Missing(tb, "a process's memory is read from Linux's /proc")
	}
	return most
}
