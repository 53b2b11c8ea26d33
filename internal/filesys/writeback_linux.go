package filesys

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteBack has the kernel begin to store a range of a file, and doesn't wait.
func startWriteBack(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE) // The sync that follows reports any failure.
}
