package machine

import (
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Memory is the physical memory, or less in a container or systemd unit
// with a limit, past which the kernel would kill an executor.
func Memory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	memory := int64(info.Totalram) * int64(info.Unit)

	limits := []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	groups, _ := os.ReadFile("/proc/self/cgroup")
	if _, group, ok := strings.Cut(string(groups), "0::"); ok {
		for group = strings.TrimSpace(group); len(group) > 1; group = path.Dir(group) {
			limits = append(limits, path.Join("/sys/fs/cgroup", group, "memory.max"))
		}
	}
	for _, file := range limits {
		text, _ := os.ReadFile(file)
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			memory = min(memory, limit)
		}
	}
	return memory
}

// Processor names the processor, or is "" where the kernel doesn't.
func Processor() string {
	name, _ := field("/proc/cpuinfo", "model name")
	return name
}

// CanEvict says why Evict would do nothing for path, if so.
func CanEvict(path string) error {
	var system unix.Statfs_t
	if err := unix.Statfs(path, &system); err != nil {
		return &os.PathError{Op: "statfs", Path: path, Err: err}
	}
	if system.Type == unix.TMPFS_MAGIC || system.Type == unix.RAMFS_MAGIC {
		return fmt.Errorf("%s is on a file system that lives in memory", path)
	}
	return nil
}

// Evict drops a file from the page cache. It needs no privilege.
func Evict(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_ = file.Sync() // only clean pages go; a read-only file system has no others, and refuses
	return os.NewSyscallError("fadvise", unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}

// DeviceBytesRead is what storage has delivered to a process.
func DeviceBytesRead(pid int) (int64, error) {
	text, err := field(fmt.Sprintf("/proc/%d/io", pid), "read_bytes")
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(text, 10, 64)
}

// field reads a file of "name: value" lines.
func field(file, name string) (string, error) {
	text, err := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", err
}
