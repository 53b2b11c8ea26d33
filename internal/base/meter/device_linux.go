package meter

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// CountDeviceReads counts what storage delivers to this goroutine until stop.
// The kernel counts by thread, so the goroutine keeps to one meanwhile.
func (m *Meter) CountDeviceReads() (stop func()) {
	const blockSize = 512
	runtime.LockOSThread()
	var before, after unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_THREAD, &before)
	return func() {
		if err == nil && unix.Getrusage(unix.RUSAGE_THREAD, &after) == nil {
			m.Add(DeviceBytesRead, (after.Inblock-before.Inblock)*blockSize)
		}
		runtime.UnlockOSThread()
	}
}
