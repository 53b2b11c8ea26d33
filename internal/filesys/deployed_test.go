package filesys

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

// The client's heartbeats come every 30 s, so no shorter timeout will do. Other tests run meanwhile.
func TestF13IdleWriterOutlivesTimeoutAndLease_Long(t *testing.T) {
	f, name, data := newFS(t, Options{BlockSize: 4 * heldSize}), Join(minidfstest.Dir(t), "idle"), noise(2*heldSize)
	w, err := f.Create(name)
	must(t, err)
	_, err = w.Write(data[:heldSize+100_000])
	must(t, err)
	idle := time.After(minidfstest.SharedTimeout + time.Second)
	t.Parallel()
	<-idle
	_, err = w.Write(data[heldSize+100_000:])
	must(t, errors.Join(err, w.Close()))
	wantContent(t, f, name, data)
}

func TestStoppedDatanodeAndRestartedNamenode_Long(t *testing.T) {
	t.Parallel()
	cluster := minidfstest.Start(t, minidfs.Options{Datanodes: 2, BlockSize: 16 << 20,
		Settings: map[string]string{
			"dfs.namenode.heartbeat.recheck-interval": "300000", // Hadoop's default
			// The client finds a namenode that is back within 5 s, so this safe mode is sure to be met.
			"dfs.namenode.safemode.extension.testing": "7000"}})
	f, data := newFS(t, Options{}), noise(12<<20)
	file := put(t, f, cluster.URL+"/before", data)
	reader, err := f.Open(file.Path, 0)
	must(t, err)
	defer reader.Close()
	got := make([]byte, 1000)
	_, err = io.ReadFull(reader, got)
	must(t, err)
	writer, err := f.Create(cluster.URL + "/during")
	must(t, err)
	_, err = writer.Write(data[:2*heldSize])
	must(t, err)

	// Each is stopped in turn, so one of them is the reader's.
	must(t, cluster.StopDatanode(0))
	_, err = writer.Write(data)
	wantError(t, errors.Join(err, writer.Close()), nil, "/during")
	must(t, cluster.RestartDatanode(0))
	must(t, cluster.StopDatanode(1))
	rest, err := io.ReadAll(reader)
	if err != nil || !bytes.Equal(append(got, rest...), data) {
		t.Fatalf("read %d more bytes, not the right ones: %v", len(rest), err)
	}

	// The namenode would offer the stopped one for ten minutes. f still excludes the other, which is back.
	for name, f := range map[string]*FS{"/after": f, "/after-by-another": newFS(t, Options{BlockSize: heldSize})} {
		wantContent(t, f, put(t, f, cluster.URL+name, data[:3*heldSize]).Path, data[:3*heldSize])
	}

	must(t, cluster.DeclareDead(1))
	must(t, f.Remove(cluster.URL+"/during"))
	waitOutARestart(t, cluster)
	wantContent(t, f, file.Path, data)
}

func waitOutARestart(t *testing.T, cluster *minidfs.Cluster) {
	f, data := newFS(t, Options{BlockSize: 2 * heldSize}), noise(3*heldSize)
	before := put(t, f, cluster.URL+"/before-the-restart", data)
	committed, err := f.Claim(cluster.URL+"/committed", "job")
	must(t, err)
	aborted, err := f.Claim(cluster.URL+"/aborted", "job")
	must(t, err)
	// Each file is at another step when the namenode goes: its first block, the middle of one, and between two.
	steps := []func() error{
		func() error { return committed.Commit(f, nil) },
		func() error { return aborted.Abort(f) },
		func() error { _, err := f.ReadFile(before.Path); return err },
		func() error {
			task := NewForTasks(Options{}, 1)[0] // It first calls when the namenode is gone.
			return errors.Join(task.Mkdir(cluster.URL+"/by-a-task"), task.Close())
		},
	}
	sizes := []int{0, heldSize + 1000, 2 * heldSize}
	for _, size := range sizes {
		w, err := f.Create(fmt.Sprint(cluster.URL, "/during-", size))
		must(t, err)
		_, err = w.Write(data[:size])
		must(t, err)
		steps = append(steps, func() error {
			_, err := w.Write(data[size:])
			return errors.Join(err, w.Close())
		})
	}

	must(t, cluster.StopNamenode())
	failures := make(chan error, len(steps))
	for _, step := range steps {
		go func() { failures <- step() }()
	}
	time.Sleep(leastPatience + time.Second) // This is longer than a new driver would wait.
	must(t, cluster.StartNamenode())
	for range steps {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
	for _, size := range sizes {
		wantContent(t, f, fmt.Sprint(cluster.URL, "/during-", size), data)
	}
	wantTree(t, f, committed.Dir, SuccessName+"=")
	_, err = f.Stat(aborted.Dir)
	wantError(t, err, fs.ErrNotExist)

	// Safe mode that an operator has turned on doesn't end by itself.
	must(t, cluster.Admin("-safemode", "enter"))
	err = f.Mkdir(cluster.URL + "/refused")
	wantError(t, err, nil, "safe mode")
	if _, waited := errors.AsType[outageError](err); waited {
		t.Error(err)
	}
}

func TestEncryptedTransfer_Long(t *testing.T) {
	t.Parallel()
	cluster := minidfstest.Start(t, minidfs.Options{BlockSize: 2 * heldSize, Storage: []string{"DISK", "SSD"}, Settings: map[string]string{
		"dfs.encrypt.data.transfer": "true", "dfs.block.access.token.enable": "true", "dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding"}})
	f, data := newFS(t, Options{}), noise(5*heldSize)

	t.Run("a storage policy is refused", func(t *testing.T) {
		must(t, f.Mkdir(cluster.URL+"/fast"))
		must(t, cluster.StoragePolicies("-setStoragePolicy", "-path", "/fast", "-policy", "ALL_SSD"))
		wantError(t, f.WriteFile(cluster.URL+"/fast/data", data), errors.ErrUnsupported, "storage policy")
		wantTree(t, f, cluster.URL+"/fast")
	})
	t.Run("a key is renewed", func(t *testing.T) {
		file := put(t, f, cluster.URL+"/before", data)
		// The datanodes drop f's key long before its time is up, and writer's when it has run out.
		const lifetime = 3 * time.Second
		must(t, cluster.ReplaceKeys(lifetime))
		writer := newFS(t, Options{})
		w, err := writer.Create(cluster.URL + "/during")
		must(t, err)
		_, err = w.Write(data[:heldSize+1000])
		must(t, err)
		time.Sleep(lifetime)
		must(t, cluster.ReplaceKeys(time.Hour))

		_, err = w.Write(data[heldSize+1000:])
		must(t, errors.Join(err, w.Close()))
		wantContent(t, writer, cluster.URL+"/during", data)
		wantContent(t, f, file.Path, data)
	})
}

func TestNamenodeFailover_Long(t *testing.T) {
	cluster := minidfstest.Start(t, minidfs.Options{Failover: true, BlockSize: 1 << 20})
	f, data := newFS(t, Options{ConfDir: cluster.ConfDir}), noise(3<<20)
	for _, kill := range []bool{false, true} {
		out, err := f.Claim(fmt.Sprint("hdfs:///out-", kill), "job")
		must(t, err)
		w, err := out.Create(f, "attempt", "part")
		must(t, err)
		_, err = w.Write(data[:3<<19])
		must(t, err)

		must(t, cluster.Failover(kill))
		_, err = w.Write(data[3<<19:])
		must(t, errors.Join(err, w.Close()))
		must(t, out.Commit(f, []string{"attempt"}))
		// A new client has to pass over a namenode that is the standby, or is dead.
		wantContent(t, newFS(t, Options{ConfDir: cluster.ConfDir}), fmt.Sprint(cluster.URL, "/out-", kill, "/part"), data)
	}
}

func TestKerberos_Long(t *testing.T) {
	cluster := minidfstest.Start(t, minidfs.Options{Kerberos: true, BlockSize: blockSize,
		Settings: map[string]string{"dfs.data.transfer.protection": "privacy", "dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding"}})
	secrets, data := cluster.Kerberos, noise(2*blockSize+100)
	t.Setenv("KRB5_CONFIG", secrets.Config)
	t.Setenv("KRB5CCNAME", "FILE:"+secrets.TicketCache)
	_, err := cluster.Hadoop("-chown", secrets.User, "/")
	must(t, err)
	for name, keytab := range map[string]string{"tickets": "", "keytab": secrets.Keytab} {
		f := newFS(t, Options{ConfDir: cluster.ConfDir, Keytab: keytab})
		file := put(t, f, "hdfs:///"+name, data)
		wantContent(t, f, file.Path, data)
		if owner, err := cluster.Hadoop("-stat", "%u", file.Path); string(owner) != secrets.User+"\n" {
			t.Errorf("with %s the owner is %q, %v", name, owner, err)
		}
		if splits, err := f.Splits([]File{file}, SplitOptions{}); err != nil || !slices.Equal(splits[0].Hosts, cluster.Datanodes) {
			t.Errorf("with %s the splits are %v, %v", name, splits, err)
		}
	}

	must(t, errors.Join(cluster.Flush("/log", "wheat\n"), cluster.Flush("/log", "rice\n")))
	wantContent(t, newFS(t, Options{ConfDir: cluster.ConfDir}), "hdfs:///log", []byte("wheat\nrice\n"))

	_, err = newFS(t, Options{}).Stat(cluster.URL)
	wantError(t, err, nil, "Kerberos", "HADOOP_CONF_DIR")
	_, err = newFS(t, Options{ConfDir: cluster.ConfDir, Keytab: secrets.Keytab, User: "stranger"}).Stat(cluster.URL)
	wantError(t, err, nil, "log in with Kerberos")
	_, err = newFS(t, Options{ConfDir: confDir(t, "hadoop.security.authentication", "kerberos", "hadoop.rpc.protection", "privacy")}).Stat(cluster.URL)
	wantError(t, err, nil, "hadoop.rpc.protection")
	must(t, os.Remove(secrets.TicketCache))
	_, err = newFS(t, Options{ConfDir: cluster.ConfDir}).Stat(cluster.URL)
	wantError(t, err, fs.ErrNotExist, "kinit")
}
