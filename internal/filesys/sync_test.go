package filesys

import (
	"os"
	"path"
	"slices"
	"sync"
	"syscall"
	"testing"
)

// A volatileStore knows what a power cut is sure to leave: for each inode, what it held
// when it was last synced.
type volatileStore struct {
	localStore
	beforeRename func(from, to string)

	mu      sync.Mutex
	content map[uint64]string
	entries map[uint64]map[string]uint64
}

func newVolatile(t *testing.T) (*FS, *volatileStore) {
	s := &volatileStore{content: map[uint64]string{}, entries: map[uint64]map[string]uint64{}}
	return &FS{local: s, clusters: newFS(t, Options{}).clusters}, s
}

func inode(name string) uint64 {
	info, err := os.Stat(name)
	if err != nil {
		panic(err)
	}
	return info.Sys().(*syscall.Stat_t).Ino
}

func (s *volatileStore) sync(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if data, err := os.ReadFile(name); err == nil {
		s.content[inode(name)] = string(data)
		return nil
	}
	files, err := s.list(name)
	entries := map[string]uint64{}
	for _, file := range files {
		entries[path.Base(file.Path)] = inode(file.Path)
	}
	s.entries[inode(name)] = entries
	return err
}

func (s *volatileStore) rename(from, to string) error {
	if s.beforeRename != nil {
		s.beforeRename(from, to)
	}
	return s.localStore.rename(from, to)
}

// survivors returns the files under a folder, as NAME=CONTENT.
func (s *volatileStore) survivors(folder uint64, prefix string) (files []string) {
	for name, id := range s.entries[folder] {
		if s.entries[id] != nil {
			files = append(files, s.survivors(id, prefix+name+"/")...)
		} else if name != temporaryName {
			files = append(files, prefix+name+"="+s.content[id])
		}
	}
	slices.Sort(files)
	return files
}

func (s *volatileStore) wantSurvivors(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got := s.survivors(inode(dir), ""); !slices.Equal(got, want) {
		t.Errorf("a power cut would leave %q in %s; want %q", got, dir, want)
	}
}

func TestPartsAreOnTheDiskBeforeSuccessAndSuccessBeforeCommitReturns(t *testing.T) {
	f, disk := newVolatile(t)
	dir := t.TempDir()
	out := runJob(t, f, Join(dir, "new/out"), "job")
	disk.beforeRename = func(_, to string) {
		if to == Join(out.Dir, SuccessName) {
			disk.wantSurvivors(t, out.Dir, "extra/0=0.1", "extra/1=1.0", "part-0=0.1", "part-1=1.0")
		}
	}
	must(t, out.Commit(f, winners))
	disk.wantSurvivors(t, dir, "new/out/_SUCCESS=", "new/out/extra/0=0.1", "new/out/extra/1=1.0", "new/out/part-0=0.1", "new/out/part-1=1.0")
}

func TestWrittenCopiedAndRenamedFilesSurviveAPowerCut(t *testing.T) {
	f, disk := newVolatile(t)
	dir, source := t.TempDir(), t.TempDir()
	put(t, New(Options{}), Join(source, "deep/file"), []byte("copied"))

	disk.beforeRename = func(from, _ string) {
		if disk.content[inode(from)] != "state" {
			t.Error("the file is renamed before its content is on the disk")
		}
	}
	put(t, f, Join(dir, "a/b/state"), []byte("state"))
	disk.wantSurvivors(t, dir, "a/b/state=state")

	disk.beforeRename = func(from, _ string) { disk.wantSurvivors(t, from, "deep/file=copied") }
	must(t, f.Copy(t.Context(), File{Path: source, Dir: true}, Join(dir, "c/copy"), false))
	disk.wantSurvivors(t, dir, "a/b/state=state", "c/copy/deep/file=copied")

	disk.beforeRename = nil
	must(t, f.Rename(Join(dir, "a/b"), Join(dir, "a/renamed")))
	disk.wantSurvivors(t, dir, "a/renamed/state=state", "c/copy/deep/file=copied")
}
