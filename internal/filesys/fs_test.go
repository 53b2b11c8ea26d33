package filesys

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/tandem/internal/testkit/minidfstest"
)

const blockSize = minidfstest.SharedBlockSize

func newFS(t testing.TB, options Options) *FS {
	f := New(options)
	t.Cleanup(func() { must(t, f.Close()) })
	return f
}

// onBoth runs a test in an empty local folder and in one on HDFS.
func onBoth(t *testing.T, test func(t *testing.T, f *FS, dir string)) {
	t.Run("local", func(t *testing.T) { test(t, newFS(t, Options{}), t.TempDir()) })
	t.Run("hdfs", func(t *testing.T) { test(t, newFS(t, Options{}), minidfstest.Dir(t)) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got the error %v; want %v %q", err, kind, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error %q doesn't say %q", err, word)
		}
	}
}

func put(t testing.TB, f *FS, name string, data []byte) File {
	t.Helper()
	must(t, f.MkdirAll(Dir(name)))
	must(t, f.WriteFile(name, data))
	file, err := f.Stat(name)
	must(t, err)
	return file
}

func wantContent(t testing.TB, f *FS, name string, want []byte) {
	t.Helper()
	got, err := f.ReadFile(name)
	must(t, err)
	if !bytes.Equal(got, want) {
		t.Fatalf("%s: got %d bytes, which are not the %d written", name, len(got), len(want))
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// tree lists all under dir: "folder/" or "file=content".
func tree(t testing.TB, f *FS, dir string) (entries []string) {
	t.Helper()
	files, err := f.List(dir)
	must(t, err)
	for _, file := range files {
		name := file.Path[len(dir)+1:]
		if !file.Dir {
			data, err := f.ReadFile(file.Path)
			must(t, err)
			entries = append(entries, name+"="+string(data))
			continue
		}
		entries = append(entries, name+"/")
		for _, entry := range tree(t, f, file.Path) {
			entries = append(entries, name+"/"+entry)
		}
	}
	return entries
}

func wantTree(t testing.TB, f *FS, dir string, want ...string) {
	t.Helper()
	if got := tree(t, f, dir); !slices.Equal(got, want) {
		t.Fatalf("%s holds %q; want %q", dir, got, want)
	}
}

func TestBothStoresBehaveAlike(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		file := put(t, f, Join(dir, "a/b/one"), []byte("old"))
		must(t, f.WriteFile(file.Path, []byte("first")))
		_, err := f.Create(file.Path)
		wantError(t, err, fs.ErrExist, file.Path)
		_, err = f.Create(Join(dir, "none/two"))
		wantError(t, err, fs.ErrNotExist)
		_, err = f.ReadFile(Join(dir, "a"))
		wantError(t, err, syscall.EISDIR)
		_, err = f.List(Join(dir, "none"))
		wantError(t, err, fs.ErrNotExist, Join(dir, "none"))
		wantError(t, f.Mkdir(Join(dir, "a")), fs.ErrExist)
		wantError(t, f.Mkdir(Join(dir, "none/x")), fs.ErrNotExist)
		wantError(t, f.MkdirAll(Join(file.Path, "x")), nil)
		wantError(t, f.Remove(Join(dir, "a")), syscall.ENOTEMPTY)
		wantError(t, f.Rename(Join(dir, "none"), Join(dir, "c")), fs.ErrNotExist)
		wantError(t, f.Rename(file.Path, Join(dir, "none/c")), fs.ErrNotExist)
		wantError(t, f.WriteWith(file.Path, func(io.Writer) error { return io.ErrShortWrite }), io.ErrShortWrite)

		w, err := f.Create(Join(dir, "c"))
		must(t, err)
		must(t, w.Close())
		wantError(t, w.Close(), fs.ErrClosed)
		wantTree(t, f, dir, "a/", "a/b/", "a/b/one=first", "c=")

		must(t, f.Rename(file.Path, Join(dir, "c")))
		must(t, f.RemoveAll(Join(dir, "a")))
		must(t, f.RemoveAll(Join(dir, "a")))
		wantTree(t, f, dir, "c=first")
	})
}

func TestReadsFromAnyOffset(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		for _, size := range []int{blockSize, heldSize + blockSize + 700} {
			data := noise(size)
			file := put(t, f, Join(dir, "data"), data)
			for _, offset := range []int{size, size - 1, blockSize, blockSize - 1, 513, 0} {
				r, err := f.Open(file.Path, int64(offset))
				must(t, err)
				got, err := io.ReadAll(r)
				must(t, errors.Join(err, r.Close()))
				if !bytes.Equal(got, data[offset:]) {
					t.Errorf("wrong bytes from %d of %d", offset, size)
				}
			}
		}
	})
}

func TestResolve(t *testing.T) {
	t.Chdir("/")
	t.Setenv("HADOOP_CONF_DIR", "")
	plain, configured := New(Options{}), New(Options{ConfDir: confDir(t,
		"fs.defaultFS", "\n  hdfs://${cluster}/\n", "cluster", "prod", "dfs.ha.namenodes.prod", "a, b",
		"dfs.namenode.rpc-address.prod.a", "one:1", "dfs.namenode.rpc-address.prod.b", "two:2")})
	for _, c := range []struct {
		f                *FS
		path, want, fail string
	}{
		{plain, "a/../b c%20/", "/b c%20", ""},
		{plain, "12:30.log", "/12:30.log", ""},
		{plain, "file:///a//b", "/a/b", ""},
		{plain, "file:/a", "/a", ""},
		{plain, "HDFS://host:9000", "hdfs://host:9000/", ""},
		{plain, "hdfs://host/a/", "hdfs://host:8020/a", ""},
		{plain, "", "", "empty"},
		{plain, "file://data/a", "", "file:///"},
		{plain, "gs://bucket/a", "", "not gs://"},
		{plain, "s3n://key:sec/ret@bucket/a", "", "s3n://…@bucket/a: tandem reads"},
		{plain, "hdfs://me:secret@host:9000/a", "", "the user goes in hdfs.user"},
		{plain, "S3A://bucket//a/b%20/", "s3://bucket/a/b%20", ""},
		{plain, "s3://bucket", "s3://bucket/", ""},
		{plain, "s3:///a", "", "names no bucket"},
		{plain, "hdfs:///a", "", "HADOOP_CONF_DIR"},
		{configured, "hdfs:///a", "hdfs://prod/a", ""},
		{configured, "hdfs://prod/a", "hdfs://prod/a", ""},
		{configured, "/a", "/a", ""},
		{New(Options{ConfDir: t.TempDir()}), "hdfs:///a", "", "core-site.xml"},
	} {
		got, err := c.f.Resolve(c.path)
		if c.fail != "" {
			wantError(t, err, nil, c.fail)
		} else if got != c.want || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", c.path, got, err, c.want)
		}
	}
}

// confDir returns a folder of Hadoop's configuration with the given keys and values.
func confDir(t testing.TB, pairs ...string) string {
	dir, xml := t.TempDir(), "<configuration>"
	for pair := range slices.Chunk(pairs, 2) {
		xml += "<property><name>" + pair[0] + "</name><value>" + pair[1] + "</value></property>"
	}
	must(t, os.WriteFile(Join(dir, "hdfs-site.xml"), []byte(xml+"</configuration>"), 0o600))
	return dir
}
