package guard

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any descendant that loses its own.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killAll kills children until there is none. Each death hands over the next generation.
func killAll(group int, childless <-chan struct{}) {
	select {
	case <-childless:
		return // the group is empty, so its id may be another's
	default:
	}
	_ = syscall.Kill(-group, syscall.SIGKILL)
	for range 1000 { // a process that is stuck in the kernel mustn't hold up the attempt
		select {
		case <-childless:
			return
		case <-time.After(10 * time.Millisecond):
		}
		for _, child := range children() {
			_ = syscall.Kill(child, syscall.SIGKILL)
		}
	}
}

func children() (ids []int) {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may have gone
		// The state and then the parent's id follow the name, which may hold anything.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && string(fields[1]) == self {
			ids = append(ids, id)
		}
	}
	return ids
}
