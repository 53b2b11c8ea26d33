package filesys

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/minidfstest"
)

const (
	overloadScheme = "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme"
	// The table has the namenode's own name, so each path is also that of another file.
	ownTable = "fs.viewfs.mounttable.127.0.0.1."
)

func TestPathThatAMountTableMovesIsRefused(t *testing.T) {
	cluster, plain := minidfstest.Shared(t), newFS(t, Options{})
	for _, class := range []string{overloadScheme, "org.apache.hadoop.hdfs.ViewDistributedFileSystem"} {
		dir, target := minidfstest.Dir(t), minidfstest.Dir(t)
		link := ownTable + "link." + strings.TrimPrefix(dir, cluster.URL)
		settings := []string{"fs.hdfs.impl", class, ownTable + "linkFallback", cluster.URL + "/",
			link + "/data", Join(target, "data"), link + "/same", Join(dir, "same")}
		var flags []string
		for pair := range slices.Chunk(settings, 2) {
			flags = append(flags, "-D", pair[0]+"="+pair[1])
		}
		shadowed, unmounted, same, mounted := Join(dir, "data/a"), Join(dir, "database"), Join(dir, "same/a"), Join(target, "data/a")
		for name, text := range map[string]string{shadowed: "0", unmounted: "1", same: "2", mounted: "3"} {
			put(t, plain, name, []byte(text))
		}
		if got := hadoop(t, cluster, append(flags, "-cat", shadowed, unmounted, same, mounted)...); got != "3123" {
			t.Errorf("through %s Hadoop reads %q", class, got)
		}

		f := newFS(t, Options{ConfDir: confDir(t, settings...)})
		_, err := f.ReadFile(shadowed)
		wantError(t, err, errors.ErrUnsupported, "mount table", mounted)
		wantContent(t, f, unmounted, []byte("1"))
		wantContent(t, f, same, []byte("2"))
		wantContent(t, f, mounted, []byte("3"))
		publish(t, f, f, Join(dir, "out"), nil)

		_, err = f.Claim(Join(dir, "data/out"), "job")
		_, listErr := f.List(dir)
		_, globErr := f.Expand(Join(dir, "*/a"))
		for _, err := range []error{err, listErr, globErr, f.RemoveAll(dir), f.Rename(dir, dir+"2")} {
			wantError(t, err, errors.ErrUnsupported, "mount table")
		}
		// Without that class, Hadoop uses the table for viewfs:// alone.
		wantContent(t, newFS(t, Options{ConfDir: confDir(t, settings[2:]...)}), shadowed, []byte("0"))
	}
}

func TestMountTableWithNoFallback(t *testing.T) {
	dir := minidfstest.Dir(t)
	with := func(key, value string) *FS {
		return newFS(t, Options{ConfDir: confDir(t, key, value, "fs.hdfs.impl", overloadScheme)})
	}
	_, err := with("fs.viewfs.mounttable.another.link./data", dir).Stat(dir)
	must(t, err)
	for _, key := range []string{ownTable + "link./data", ownTable + "linkMergeSlash", ownTable + "linkFallback",
		ownTable + "linkRegex./(.*)", ownTable + "linkNfly../a", "fs.viewfs.mounttable.path"} {
		_, err := with(key, dir).Stat(dir)
		wantError(t, err, errors.ErrUnsupported, "mount table")
	}
}
