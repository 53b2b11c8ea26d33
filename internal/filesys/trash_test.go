package filesys

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

// trashOf lists the modes and names in the trash that come from a top folder, with neither its name nor times.
func trashOf(t *testing.T, cluster *minidfs.Cluster, trash, top string) (entries []string) {
	for line := range strings.Lines(hadoop(t, cluster, "-ls", "-R", trash+"/Current/"+top)) {
		_, name, _ := strings.Cut(line, top)
		entries = append(entries, line[:10]+regexp.MustCompile(`\d{13}`).ReplaceAllString(strings.TrimSpace(name), "TIME"))
	}
	return entries
}

func TestTrashIsFilledAsHadoopFillsIt_Long(t *testing.T) {
	cluster, f := managed(t), newFS(t, Options{})
	removers := []func(name string){
		func(name string) { hadoop(t, cluster, "-rm", "-r", name) },
		func(name string) {
			trashed, err := f.Trash(name)
			must(t, err)
			_, err = f.Stat(trashed)
			must(t, err)
		},
	}
	var trashes []string
	for _, remove := range removers {
		top := rand.Text()
		dir := Join(cluster.URL, top)
		// The second name is taken in the trash, and the last leads through a file there.
		for _, step := range [][2]string{{"a/b", "a/b"}, {"a/b", "a/b"}, {"folder/c", "folder"}, {"a/b/c/d", "a/b/c/d"}} {
			put(t, f, Join(dir, step[0]), []byte("wheat"))
			remove(Join(dir, step[1]))
		}
		wantTree(t, f, dir, "a/", "a/b/", "a/b/c/")
		trashes = append(trashes, strings.Join(trashOf(t, cluster, ".Trash", top), "\n"))
	}
	if trashes[0] != trashes[1] || strings.Count(trashes[0], "TIME") != 4 {
		t.Errorf("Hadoop's trash holds\n%s\nand tandem's\n%s", trashes[0], trashes[1])
	}
}

func TestWhatCantGoToTheTrash_Long(t *testing.T) {
	cluster, f := managed(t), newFS(t, Options{})
	dir := Join(cluster.URL, rand.Text())
	trashed, err := f.Trash(put(t, f, Join(dir, "a"), nil).Path)
	must(t, err)
	home, _, _ := strings.Cut(trashed, "/.Trash/")
	_, err = f.Trash(home)
	wantError(t, err, ErrNotTrashed, "holds the trash")
	for _, name := range []string{trashed, trashed, put(t, f, Join(t.TempDir(), "local"), nil).Path} {
		again, err := f.Trash(name)
		if left, _ := f.Exists(name); again != "" || err != nil || left {
			t.Errorf("%s wasn't removed for good: %q, %v", name, again, err)
		}
	}

	// A guest may move the folder, but not delete what is in it. Nor may a guest make a home.
	kept := put(t, f, Join(dir, "folder/kept"), nil).Path
	hadoop(t, cluster, "-chmod", "777", dir)
	guest := newFS(t, Options{User: rand.Text()})
	_, err = guest.Trash(put(t, f, Join(dir, "b"), nil).Path)
	wantError(t, err, fs.ErrPermission, "trash")
	guest = newFS(t, Options{ConfDir: confDir(t, "dfs.user.home.dir.prefix", strings.TrimPrefix(dir, cluster.URL)), User: "guest"})
	_, err = guest.Trash(Join(dir, "b"))
	must(t, err)
	_, err = guest.Trash(Dir(kept))
	wantError(t, err, fs.ErrPermission)
	wantContent(t, f, kept, nil)
}

func TestEncryptionZoneHasItsOwnTrash_Long(t *testing.T) {
	cluster, f := managed(t), newFS(t, Options{})
	zone := "/" + rand.Text()
	must(t, errors.Join(f.Mkdir(cluster.URL+zone), cluster.MakeEncryptionZone(zone)))
	hadoop(t, cluster, "-mkdir", zone+"/a")
	hadoop(t, cluster, "-touchz", zone+"/a/ours", zone+"/a/theirs")
	hadoop(t, cluster, "-rm", zone+"/a/theirs")
	trashed, err := f.Trash(cluster.URL + zone + "/a/ours")
	must(t, err)
	_, err = f.Stat(Join(Dir(trashed), "theirs"))
	must(t, err)
}

func TestClientTurnsTheTrashOnWhereTheNamenodeHasNot(t *testing.T) {
	dir := minidfstest.Dir(t)
	for interval, used := range map[string]bool{"": false, "0": false, "0.5": true} {
		f := newFS(t, Options{ConfDir: confDir(t, "fs.trash.interval", interval)})
		if trashed, err := f.Trash(put(t, f, Join(dir, "a"), nil).Path); err != nil || (trashed != "") != used {
			t.Errorf("with the interval %q the file went to %q: %v", interval, trashed, err)
		}
		wantTree(t, f, dir)
	}
}
