package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

// An hdfsUser runs tandem and Hadoop's client against one cluster, whose address is @ in their arguments.
type hdfsUser struct {
	*testing.T
	cluster *minidfs.Cluster
}

func (u hdfsUser) words(line string) []string {
	return strings.Fields(strings.ReplaceAll(line, "@", u.cluster.URL))
}

func (u hdfsUser) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u hdfsUser) tandem(line string, succeeds bool, says ...string) string {
	u.Helper()
	printed, err := exec.Command("tandem", u.words(line)...).CombinedOutput()
	if (err == nil) != succeeds {
		u.Fatalf("%s: %v: %s", line, err, printed)
	}
	for _, words := range says {
		if !strings.Contains(string(printed), words) {
			u.Errorf("%s doesn't say %q: %s", line, words, printed)
		}
	}
	return string(printed)
}

func (u hdfsUser) refusedAtOnce(line string, says ...string) {
	u.Helper()
	if said := u.tandem(line, false, says...); strings.Contains(said, "4 times") {
		u.Errorf("the job tried again: %s", said)
	}
}

func (u hdfsUser) hadoop(line, want string) {
	u.Helper()
	got, err := u.cluster.Hadoop(u.words(line)...)
	if u.check(err); strings.TrimSpace(string(got)) != want {
		u.Errorf("hadoop fs %s prints %q; want %q", line, got, want)
	}
}

func (u hdfsUser) put(name, text string) {
	u.Helper()
	u.check(u.cluster.Flush(name, text))
	u.check(u.cluster.CloseFile(name))
}

// startGatedJob returns a job whose first mapper has started, and waits with the rest until open is called.
func (u hdfsUser) startGatedJob(output string) (job *exec.Cmd, stderr *bufio.Scanner, open func()) {
	dir := u.TempDir()
	script := "#!/bin/sh\ntouch " + dir + "/started\nuntil [ -e " + dir + "/open ]; do sleep 0.1; done\nexec cat\n"
	u.check(os.WriteFile(filepath.Join(dir, "gate"), []byte(script), 0o700))
	// A job that doesn't wait for the namenode's full two minutes ends long before this.
	ctx, cancel := context.WithTimeout(u.Context(), time.Minute)
	u.Cleanup(cancel)
	job = exec.CommandContext(ctx, "tandem", u.words("streaming -input @/crops -output "+output+" -mapper "+dir+"/gate")...)
	pipe, err := job.StderrPipe()
	u.check(err)
	u.check(job.Start())
	for ctx.Err() == nil {
		if _, err := os.Stat(filepath.Join(dir, "started")); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return job, bufio.NewScanner(pipe), func() { u.check(os.WriteFile(filepath.Join(dir, "open"), nil, 0o600)) }
}

// await reads lines until one has words, and returns them all.
func (u hdfsUser) await(lines *bufio.Scanner, words string) (read string) {
	u.Helper()
	for lines.Scan() {
		if read += lines.Text() + "\n"; strings.Contains(lines.Text(), words) {
			return read
		}
	}
	u.Errorf("the command never said %q:\n%s", words, read)
	return read
}

func TestOnADeployedHDFS_Long(t *testing.T) {
	t.Parallel()
	cluster := minidfstest.Start(t, minidfs.Options{Settings: map[string]string{
		"fs.trash.interval": "60", "dfs.namenode.safemode.extension.testing": "7000"}})
	run := func(name string, test func(u hdfsUser)) {
		t.Run(name, func(t *testing.T) { test(hdfsUser{t, cluster}) })
	}
	hdfsUser{t, cluster}.put("/crops", "wheat\nrice\n")

	run("rm uses the trash", func(u hdfsUser) {
		u.put("/old/a", "wheat")
		u.put("/old/b", "rice")
		u.tandem("fs rm @/old/a", true, "/.Trash/Current/old/a")
		u.tandem("fs rm -r --skip-trash @/old", true)
		u.hadoop("-cat .Trash/Current/old/*", "wheat")
		u.tandem("fs ls @/old", false, "does not exist")
	})
	run("a file is being written", func(u hdfsUser) {
		u.check(cluster.Flush("/log", "wheat\nri"))
		u.check(cluster.Flush("/log", "ce\n"))
		u.tandem("fs cat @/log", true, "wheat\nrice\n")
		u.refusedAtOnce("streaming -input @/log -output @/log-out -mapper cat", "/log", "still being written")
		u.check(cluster.CloseFile("/log"))
		// The namenode may take a file for empty when it isn't.
		u.check(cluster.Flush("/new", ""))
		u.refusedAtOnce("run wordcount --input @/crops,@/new --output @/new-out", "/new", "still being written")
		u.check(cluster.CloseFile("/new"))
	})
	run("an erasure-coded input is tried once", func(u hdfsUser) {
		u.hadoop("-mkdir /coded", "")
		u.check(cluster.ErasureCoding("-enablePolicy", "-policy", "XOR-2-1-1024k"))
		u.check(cluster.ErasureCoding("-setPolicy", "-path", "/coded", "-policy", "XOR-2-1-1024k"))
		u.hadoop("-touchz /coded/a", "")
		u.refusedAtOnce("streaming -input @/coded -output @/coded-out -mapper cat", "/coded/a", "erasure-coded")
	})
	run("streaming's settings reach the output", func(u hdfsUser) {
		const settings = "streaming -D fs.permissions.umask-mode=077 -D dfs.replication=2 -D dfs.block.size=2m -input @/crops -mapper cat -output "
		if said := u.tandem(settings+"@/private", true); strings.Contains(said, "ignoring") {
			u.Error(said)
		}
		u.hadoop("-stat %a,%r,%o /private /private/part-00000 /private/_SUCCESS", "700,0,0\n600,2,2097152\n600,2,2097152")

		local := filepath.Join(u.TempDir(), "out")
		u.tandem(settings+local, true)
		for name, want := range map[string]os.FileMode{".": 0o700, "part-00000": 0o600, "_SUCCESS": 0o600} {
			info, err := os.Stat(filepath.Join(local, name))
			if u.check(err); info.Mode().Perm() != want {
				u.Errorf("the local %s has the mode %v", name, info.Mode())
			}
		}
		u.tandem("streaming -D fs.hdfs.impl=org.apache.hadoop.hdfs.ViewDistributedFileSystem -D fs.viewfs.mounttable.127.0.0.1.link./crops=@/log "+
			"-input @/crops -output @/mounted -mapper cat", false, "mount table", "HADOOP_CONF_DIR")
	})
	run("a job outlives a restart", func(u hdfsUser) {
		job, stderr, open := u.startGatedJob("@/restarted")
		u.check(cluster.StopNamenode())
		open()
		u.check(cluster.StartNamenode())
		said := u.await(stderr, "safe mode")
		for stderr.Scan() {
			said += stderr.Text() + "\n"
		}
		if err := job.Wait(); err != nil {
			u.Fatalf("%v: %s", err, said)
		}
		u.tandem("fs cat @/restarted", true, "rice\t\nwheat\t\n")
	})
	run("a namenode that is gone is named, and Ctrl-C doesn't wait for it", func(u hdfsUser) {
		job, stderr, open := u.startGatedJob("@/interrupted")
		u.check(cluster.StopNamenode())
		open()
		gone := "the namenode of " + cluster.URL + " doesn't answer"
		u.await(stderr, gone)
		u.check(job.Process.Signal(os.Interrupt))
		u.await(stderr, "remove the unfinished output")
		if !strings.Contains(stderr.Text(), gone) {
			u.Errorf("the last line doesn't name the cause: %s", stderr.Text())
		}
		if _ = job.Wait(); job.ProcessState.ExitCode() != 6 {
			u.Errorf("the job ended with %v", job.ProcessState)
		}
	})
}
