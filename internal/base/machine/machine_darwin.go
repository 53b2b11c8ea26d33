package machine

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Memory is the physical memory.
func Memory() int64 {
	memory, _ := unix.SysctlUint64("hw.memsize") // every macOS has it
	return int64(memory)
}

// Processor names the processor.
func Processor() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}

// CanEvict says why Evict would do nothing for path, if so.
func CanEvict(string) error { return errors.New("only Linux can drop one file from the page cache") }

// Evict drops a file from the page cache.
func Evict(string) error { return errors.ErrUnsupported }

// DeviceBytesRead is what storage has delivered to a process.
func DeviceBytesRead(int) (int64, error) { return 0, errors.ErrUnsupported }
