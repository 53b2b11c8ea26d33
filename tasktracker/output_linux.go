package tasktracker

import "golang.org/x/sys/unix"

// freeBefore gives the disk back the file's first n bytes, and keeps the offsets of the rest.
func (o *output) freeBefore(n int64) {
	// If the file system can't, the file is still emptied when the executor is next idle.
	_ = unix.Fallocate(int(o.file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, 0, n)
}
