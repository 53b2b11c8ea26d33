package filesys

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

var startManaged = sync.OnceValues(func() (*minidfs.Cluster, error) {
	return minidfs.Start(context.Background(), minidfs.Options{Datanodes: 2, BlockSize: blockSize, Storage: []string{"DISK", "SSD"},
		Settings: map[string]string{"fs.trash.interval": "60", "hadoop.security.key.provider.path": "jceks://file${hadoop.tmp.dir}.jceks"}})
})

// managed returns a cluster that tests share, with a trash, encryption zones and SSDs.
func managed(t *testing.T) *minidfs.Cluster {
	cluster, err := startManaged()
	minidfstest.Check(t, err)
	return cluster
}

// hadoop runs Hadoop's own client, and returns what it prints.
func hadoop(t *testing.T, cluster *minidfs.Cluster, args ...string) string {
	t.Helper()
	printed, err := cluster.Hadoop(args...)
	must(t, err)
	return strings.TrimSpace(string(printed))
}

// publish writes dir/sub/part as a job does, whose driver and task have each their own FS.
func publish(t *testing.T, driver, task *FS, dir string, data []byte) {
	t.Helper()
	out, err := driver.Claim(dir, "job")
	must(t, err)
	w, err := out.Create(task, "attempt", "sub/part")
	must(t, err)
	_, err = w.Write(data)
	must(t, errors.Join(err, w.Close()))
	must(t, out.Commit(task, []string{"attempt"}))
}

func TestOutputHasTheDriversSettings(t *testing.T) {
	cluster, out := minidfstest.Shared(t), Join(minidfstest.Dir(t), "out")
	driver := newFS(t, Options{ConfDir: confDir(t, "fs.permissions.umask-mode", "077", "dfs.replication", "3", "dfs.block.size", "1m")})
	publish(t, driver, newFS(t, Options{ConfDir: confDir(t, "fs.permissions.umask-mode", "002", "dfs.replication", "1")}), out, nil)
	got := hadoop(t, cluster, "-stat", "%a %r %o", out, Join(out, "sub"), Join(out, "sub/part"), Join(out, SuccessName))
	if want := "700 0 0\n700 0 0\n600 3 1048576\n600 3 1048576"; got != want {
		t.Errorf("modes, replicas and block sizes are %q; want %q", got, want)
	}
}

func TestDefaultACLTakesThePlaceOfTheUmask(t *testing.T) {
	cluster, dir, f := minidfstest.Shared(t), minidfstest.Dir(t), newFS(t, Options{})
	hadoop(t, cluster, "-setfacl", "-m", "default:group::rwx,default:group:analysts:rwx,default:other::---", dir)
	publish(t, f, f, Join(dir, "ours"), nil)
	hadoop(t, cluster, "-mkdir", Join(dir, "theirs"), Join(dir, "theirs/sub"))
	hadoop(t, cluster, "-touchz", Join(dir, "theirs/sub/part"), Join(dir, "theirs", SuccessName))
	got := hadoop(t, cluster, "-getfacl", "-R", Join(dir, "ours"))
	if want := strings.ReplaceAll(hadoop(t, cluster, "-getfacl", "-R", Join(dir, "theirs")), "theirs", "ours"); got != want {
		t.Errorf("the ACLs are\n%s\nand Hadoop's client makes\n%s", got, want)
	}
	must(t, f.MkdirPrivate(Join(dir, "private")))
	if mode := hadoop(t, cluster, "-stat", "%a", Join(dir, "private")); mode != "700" {
		t.Errorf("a private folder has the mode %s", mode)
	}
}

func TestStoragePolicy_Long(t *testing.T) {
	cluster, f := managed(t), newFS(t, Options{})
	for policy, want := range map[string]string{"HOT": "DISK DISK", "ONE_SSD": "DISK SSD", "ALL_SSD": "SSD SSD"} {
		dir := cluster.URL + "/" + rand.Text()
		must(t, f.MkdirAll(dir))
		must(t, cluster.StoragePolicies("-setStoragePolicy", "-path", dir, "-policy", policy))
		data := numbered(t, dir, 2*blockSize)
		publish(t, f, f, Join(dir, "out"), data)
		for block := range slices.Chunk(data, blockSize) {
			var types []string
			for _, volume := range replicas(t, cluster.BlockDir, block) {
				types = append(types, []string{"DISK", "SSD"}[volume%2])
			}
			if slices.Sort(types); strings.Join(types, " ") != want {
				t.Errorf("under %s a block is on %v", policy, types)
			}
		}
	}
}

func TestEncryptionZonesAreRefused_Long(t *testing.T) {
	cluster, f := managed(t), newFS(t, Options{})
	zone := cluster.URL + "/" + rand.Text()
	must(t, f.Mkdir(zone))
	must(t, cluster.MakeEncryptionZone(zone))
	_, err := f.Claim(Join(zone, "out"), "job")
	wantError(t, err, errors.ErrUnsupported, "encryption zone")
	wantTree(t, f, zone)
	must(t, errors.Join(cluster.Flush(Join(zone, "secret"), "wheat"), cluster.CloseFile(Join(zone, "secret"))))
	_, err = f.ReadFile(Join(zone, "secret"))
	wantError(t, err, errors.ErrUnsupported, "encryption zone")
}

func TestConfigurationMeansWhatItDoesToHadoop(t *testing.T) {
	cluster, dir := minidfstest.Shared(t), minidfstest.Dir(t)
	t.Setenv("TANDEM_TEST_EMPTY", "")
	property := func(name, value string) string {
		return "<property><name>" + name + "</name><value>" + value + "</value></property>"
	}
	umask := func(value string) string { return property("fs.permissions.umask-mode", value) }
	document := func(body string) string {
		return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + body + "</configuration>"
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(`<?xml version="1.0" encoding="UTF-16"?>`+document(umask("077")), ""), "\x00") + "\x00"
	for i, c := range []struct{ site, want string }{
		{document(`<xi:include href="more/outer.xml"/>`), "600"},
		{document(`<xi:include href="more/outer.xml"/>` + umask("027")), "640"},
		{document(umask("027") + `<xi:include href="file://@/more/inner.xml"/>`), "600"},
		{document(`<xi:include href="none.xml"><xi:fallback>` + umask("027") + `</xi:fallback></xi:include>`), "640"},
		{document(`<xi:include href="more/inner.xml"><xi:fallback/></xi:include>`), "600"},
		{document(`<property name="fs.permissions.umask-mode" value="077" final="true"/>` + umask("002")), "600"},
		{document(umask("077") + umask("")), "600"},
		{document(umask("u=rwx,g=rx,o=")), "640"},
		{document(umask("a+rwx,o-w")), "660"},
		{document(umask(" 0007\n")), "660"},
		{document(umask("${env.TANDEM_TEST_UNSET:-${mask}}") + property("mask", "0${env.TANDEM_TEST_UNSET-7}7")), "600"},
		{document(umask("0${env.TANDEM_TEST_EMPTY-7}${env.TANDEM_TEST_EMPTY:-2}7")), "640"},
		{`<?xml version="1.0" encoding="ISO-8859-1"?><!-- caf` + "\xe9 -->" + document(umask("077")+property("a", "\xe9")), "600"},
		{"\ufeff" + document(umask("077")), "600"},
		{utf16, "600"},
	} {
		conf := t.TempDir()
		must(t, os.Mkdir(Join(conf, "more"), 0o700))
		for name, text := range map[string]string{
			"core-site.xml":  strings.ReplaceAll(c.site, "@", conf),
			"more/outer.xml": document(`<xi:include href="` + conf + `/more/inner.xml"/>`),
			"more/inner.xml": document(umask("077")),
		} {
			must(t, os.WriteFile(Join(conf, name), []byte(text), 0o600))
		}
		ours, theirs := Join(dir, fmt.Sprint("ours", i)), Join(dir, fmt.Sprint("theirs", i))
		if err := newFS(t, Options{ConfDir: conf}).WriteFile(ours, nil); err != nil {
			t.Errorf("%q: %v", c.site, err)
			continue
		}
		judged := []string{ours}
		if !strings.Contains(c.site, "TANDEM_TEST_EMPTY") { // Java has another environment
			hadoop(t, cluster, "-conf", Join(conf, "core-site.xml"), "-touchz", theirs)
			judged = append(judged, theirs)
		}
		for _, name := range judged {
			if got := hadoop(t, cluster, "-stat", "%a", name); got != c.want {
				t.Errorf("%q: %s has the mode %s; want %s", c.site, name, got, c.want)
			}
		}
	}
}

func TestBadSettingOfNewFilesStopsOnlyWriting(t *testing.T) {
	file := put(t, newFS(t, Options{}), Join(minidfstest.Dir(t), "data"), []byte("wheat"))
	for key, value := range map[string]string{"fs.permissions.umask-mode": "u=q", "dfs.replication": "two", "dfs.blocksize": "1000"} {
		f := newFS(t, Options{ConfDir: confDir(t, key, value)})
		wantContent(t, f, file.Path, []byte("wheat"))
		wantError(t, f.WriteFile(file.Path, nil), nil, key, value)
	}
}

func TestVariablesInTheDefaultFileSystem(t *testing.T) {
	cluster := minidfstest.Shared(t)
	name := strings.TrimPrefix(minidfstest.Dir(t), cluster.URL)
	for _, c := range []struct{ host, variable, fails string }{
		{host: "${env.NN_HOST:-127.0.0.1}"},
		{host: "${env.NN_HOST}", variable: "127.0.0.1"},
		{host: "${no.such.key}", fails: "${no.such.key}"},
	} {
		t.Setenv("NN_HOST", c.variable)
		f := newFS(t, Options{ConfDir: confDir(t, "fs.defaultFS", strings.Replace(cluster.URL, "127.0.0.1", c.host, 1))})
		if _, err := f.Stat("hdfs://" + name); c.fails != "" {
			wantError(t, err, nil, "fs.defaultFS", c.fails)
		} else {
			must(t, err)
		}
		_, err := f.Stat(cluster.URL + name)
		must(t, err)
	}
}
