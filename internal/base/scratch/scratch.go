// Package scratch makes temporary folders that don't outlive their process for
// long, even if it is killed: the next process to make one removes them.
package scratch

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	prefix = "tandem-scratch-"
	// marker is locked for as long as the folder is in use. A folder without one
	// isn't known to be ours, and is left alone.
	marker = ".tandem-lock"
)

// A Dir is a scratch folder that only its owner can read.
type Dir struct {
	Path string
	lock *os.File
}

// New makes a folder in parent, or in the system's temporary folder if that is "".
func New(parent string) (*Dir, error) {
	parent, err := filepath.Abs(cmp.Or(parent, os.TempDir()))
	if err == nil {
		err = os.MkdirAll(parent, 0o700)
	}
	if err != nil {
		return nil, err
	}
	reclaim(parent)
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: path}
	// The marker gets its name once locked, or another process could reclaim us.
	if d.lock, err = os.Create(filepath.Join(path, marker+".new")); err == nil {
		if err = tryLock(d.lock); err == nil {
			err = os.Rename(d.lock.Name(), filepath.Join(path, marker))
		}
	}
	if err != nil {
		_ = d.Remove()
		return nil, err
	}
	return d, nil
}

// Remove deletes the folder and all that is in it.
func (d *Dir) Remove() error { return errors.Join(remove(d.Path), d.lock.Close()) }

// remove leaves the marker until last, so that a removal which fails or is cut
// short, as by a second Ctrl-C, is taken up by the next process.
func remove(path string) error {
	entries, _ := os.ReadDir(path) // the last step meets the same fault
	var err error
	for _, entry := range entries {
		if entry.Name() != marker {
			err = errors.Join(err, os.RemoveAll(filepath.Join(path, entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

func tryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// reclaim does what it can: a folder that stays is no reason to refuse new work.
func reclaim(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() || !ours(entry) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		if lock, err := os.Open(filepath.Join(path, marker)); err == nil {
			if tryLock(lock) == nil {
				_ = remove(path)
			}
			_ = lock.Close()
		}
	}
}

func ours(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
