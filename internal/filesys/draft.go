package filesys

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/zeebo/xxh3"
)

// viaDraft has fill make a file or folder under a hidden name, then renames it
// to path. A failure leaves nothing, and its message doesn't name the draft.
func (f *FS) viaDraft(path string, fill func(draft string) error) error {
	draft := newDraft(Dir(path))
	err := fill(draft)
	if err == nil {
		err = f.rename(draft, path)
	}
	if err == nil {
		return nil
	}
	_ = f.RemoveAll(draft) // the first error is the one to report
	if strings.Contains(err.Error(), draft) {
		return &fs.PathError{Op: "write", Path: path, Err: cause(err)}
	}
	return err
}

// viaSyncedDraft is viaDraft for what must survive a power cut. ready is the last check
// before the rename.
func (f *FS) viaSyncedDraft(path string, fill func(draft string) error, ready func() error) error {
	err := f.viaDraft(path, func(draft string) error {
		if err := fill(draft); err != nil {
			return err
		}
		if err := f.syncTree(draft); err != nil {
			return err
		}
		return ready()
	})
	if err != nil {
		return err
	}
	return f.sync(Dir(path))
}

// A draft's name tells which process writes it, so that one that was killed can be known.
var draftName = regexp.MustCompile(`^\.tandem-(?:([0-9a-f]{16})-(\d+)-)?[A-Z2-7]{26}$`)

func newDraft(dir string) string {
	return Join(dir, fmt.Sprintf(".tandem-%s-%d-%s", processSpace(), os.Getpid(), rand.Text()))
}

// processSpace is the same for two processes only if they see the same process ids.
var processSpace = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // Only Linux has these two.
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return fmt.Sprintf("%016x", xxh3.HashString(host+string(boot)+namespace))
})

// draftLifetime is how long a draft may go unchanged when its writer can't be looked for.
const draftLifetime = 7 * 24 * time.Hour

// RemoveAbandonedDrafts removes from dir the hidden, unfinished files of writers that were
// killed. It leaves whatever it may not list or remove.
func (f *FS) RemoveAbandonedDrafts(dir string) {
	files, _ := f.List(dir)
	for _, file := range files {
		if abandoned(file) {
			// Should its writer live after all, it must not publish a half-removed folder.
			taken := newDraft(Dir(file.Path))
			if f.rename(file.Path, taken) == nil {
				_ = f.RemoveAll(taken)
			}
		}
	}
}

func abandoned(file File) bool {
	owner := draftName.FindStringSubmatch(path.Base(file.Path))
	if owner == nil {
		return false
	}
	if owner[1] != processSpace() {
		return time.Since(file.ModTime) > draftLifetime
	}
	pid, err := strconv.Atoi(owner[2])
	return err == nil && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
