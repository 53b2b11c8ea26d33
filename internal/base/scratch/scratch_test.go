package scratch

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestOnlyAbandonedFoldersAreReclaimed(t *testing.T) {
	parent := t.TempDir()
	create := func() *Dir {
		dir, err := New(parent)
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	live, abandoned := create(), create()
	lookalike := filepath.Join(parent, prefix+"of-a-user")
	if err := os.Mkdir(lookalike, 0o700); err != nil {
		t.Fatal(err)
	}
	_ = abandoned.lock.Close() // as the end of its process does

	if err := create().Remove(); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(parent, "*"))
	if len(left) != 2 || left[0] != live.Path || left[1] != lookalike {
		t.Errorf("left %v, want %s and %s", left, live.Path, lookalike)
	}
	if err := live.Remove(); err != nil {
		t.Error(err)
	}
}

func TestAHalfRemovedFolderIsStillKnownToBeOurs(t *testing.T) {
	dir, err := New(t.TempDir())
	for i := 0; i < 500 && err == nil; i++ {
		err = os.Mkdir(filepath.Join(dir.Path, strconv.Itoa(i)), 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	removed := make(chan error, 1)
	go func() { removed <- dir.Remove() }()
	for err == nil && len(removed) == 0 {
		_, err = os.Stat(filepath.Join(dir.Path, marker))
	}
	if left, _ := os.ReadDir(dir.Path); len(left) > 0 {
		t.Errorf("the marker went before %d other files", len(left))
	}
	if err := <-removed; err != nil {
		t.Error(err)
	}
}
