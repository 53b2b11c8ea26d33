// Package minidfs runs Apache Hadoop's own MiniDFSCluster, a real namenode and
// datanodes in one Java process, on loopback. It ends when its parent does.
package minidfs

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

//go:embed Launcher.java
var launcherSource string

// Options describe a cluster. The zero value is one datanode in a temporary folder.
type Options struct {
	Datanodes   int
	Dir         string            // keeps the files between runs; it is new, empty, or an earlier run's
	BlockSize   int64             // a multiple of 512; by default 128 MiB
	Replication int               // by default 3, or Datanodes if that is less
	Storage     []string          // the type of each of a datanode's volumes; by default one DISK
	Failover    bool              // two namenodes, which clients find through ConfDir
	Kerberos    bool              // a KDC too; see Cluster.Kerberos
	Settings    map[string]string // more of Hadoop's configuration
	Progress    io.Writer         // told when jars must be fetched
}

// A Cluster is a running MiniDFS.
type Cluster struct {
	URL       string   // hdfs://host:port, or with Failover hdfs://nameservice
	Datanodes []string // host:port of each
	Pid       int      // of the Java process
	Dir       string   // holds all of the cluster's files, and minidfs.log
	BlockDir  string   // holds the datanodes' blocks
	ConfDir   string   // for HADOOP_CONF_DIR
	Kerberos  Kerberos

	mu       sync.Mutex // one command at a time
	commands io.WriteCloser
	replies  *bufio.Reader
	done     chan struct{}
}

// Kerberos is what a client of a secured cluster logs in with.
type Kerberos struct {
	User, Config, Keytab, TicketCache string
}

const (
	markName = "minidfs-1.lock" // the number is the version of the folder's layout
	logName  = "minidfs.log"
)

// Start returns a cluster that is ready for use. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	options.Datanodes = cmp.Or(options.Datanodes, 1)
	if options.Datanodes < 0 || options.BlockSize < 0 || options.BlockSize%512 != 0 {
		return nil, errors.New("MiniDFS needs at least one datanode, and a block size that is a multiple of 512 bytes")
	}
	if err := needTool("java"); err != nil {
		return nil, err
	}
	jars, err := Jars(ctx, options.Progress, ClusterArtifacts()...)
	if err != nil {
		return nil, err
	}
	classes, err := Compile(ctx, jars, "Launcher.java", launcherSource)
	if err != nil {
		return nil, err
	}
	classPath, err := unpackedPath(ctx, jars)
	if err != nil {
		return nil, err
	}
	c, err := launch(options.Dir, strings.Join(append(classPath, classes), string(filepath.ListSeparator)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	if err := c.boot(options); err != nil {
		return nil, errors.Join(cmp.Or(ctx.Err(), err), c.Close())
	}
	return c, nil
}

// takeDir locks a folder that MiniDFS may format, so never one with a user's files.
func takeDir(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	mark := filepath.Join(dir, markName)
	if _, err := os.Stat(mark); err != nil && len(entries) > 0 {
		return nil, fmt.Errorf("%s holds files that this version of MiniDFS didn't make: name a new or empty folder", dir)
	}
	held, err := lock(mark)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("another MiniDFS is running in %s", dir)
	}
	return held, err
}

func launch(dir, classPath string) (c *Cluster, err error) {
	throwaway := dir == ""
	if throwaway {
		dir, err = os.MkdirTemp("", "tandem-minidfs-")
	}
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	held, err := takeDir(dir)
	if err != nil {
		return nil, err
	}
	release := func() {
		_ = held.Close()
		if throwaway {
			_ = os.RemoveAll(dir) // Java has done so, unless it crashed
		}
	}
	defer func() {
		if err != nil {
			release()
		}
	}()
	log, err := os.Create(filepath.Join(dir, logName))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command("java",
		// Starting quickly matters most: datanodes spend their time in the kernel.
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms512m", "-XX:MetaspaceSize=128m", "-XX:-UsePerfData",
		"--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
		"-Djava.io.tmpdir="+dir, "-Djava.net.preferIPv4Stack=true",
		"-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-Dorg.slf4j.simpleLogger.cacheOutputStream=true",
		"-cp", classPath, "Launcher", dir, strconv.FormatBool(throwaway))
	cmd.Dir, cmd.Stderr = dir, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is the parent's to handle
	c = &Cluster{Dir: dir, BlockDir: blockDir(dir), ConfDir: filepath.Join(dir, "conf"), done: make(chan struct{})}
	if c.commands, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c.Pid, c.replies = cmd.Process.Pid, bufio.NewReader(replies)
	go func() {
		_ = cmd.Wait() // the log says more than the status
		c.mu.Lock()    // a command that failed is reading the log
		defer c.mu.Unlock()
		release()
		close(c.done)
	}()
	return c, nil
}

func (c *Cluster) boot(options Options) error {
	settings := map[string]string{
		"dfs.replication":                       strconv.Itoa(cmp.Or(options.Replication, min(options.Datanodes, 3))),
		"dfs.blocksize":                         strconv.FormatInt(cmp.Or(options.BlockSize, 128<<20), 10),
		"dfs.namenode.fs-limits.min-block-size": "512",
		// A stopped datanode is given up after 11 s, not ten minutes.
		"dfs.heartbeat.interval":                  "1",
		"dfs.namenode.heartbeat.recheck-interval": "500",
		// Datanodes that share two cores all look overloaded.
		"dfs.namenode.redundancy.considerLoad": "false",
		"hadoop.tmp.dir":                       filepath.Join(c.Dir, "tmp"),
	}
	maps.Copy(settings, options.Settings)
	for key, value := range settings {
		if err := c.do("set", key, value); err != nil {
			return err
		}
	}
	if options.Kerberos {
		home := filepath.Join(c.Dir, "kerberos")
		c.Kerberos = Kerberos{"analyst", filepath.Join(home, "krb5.conf"), filepath.Join(home, "user.keytab"), filepath.Join(home, "user.ccache")}
		if err := errors.Join(os.RemoveAll(home), c.do("kerberos", c.Kerberos.User)); err != nil {
			return err
		}
	}
	reply, err := c.ask("start", strconv.Itoa(options.Datanodes), strconv.FormatBool(options.Failover),
		cmp.Or(strings.Join(options.Storage, ","), "DISK"))
	if err != nil {
		return err
	}
	addresses := strings.Fields(string(reply))
	c.URL, c.Datanodes = addresses[0], addresses[1:]
	return os.WriteFile(filepath.Join(c.Dir, addressName), []byte(c.URL), 0o600)
}

// Done is closed when the Java process has ended.
func (c *Cluster) Done() <-chan struct{} { return c.done }

// Close ends the cluster and waits for it. A temporary folder is removed.
func (c *Cluster) Close() error {
	err := c.commands.Close()
	<-c.done
	if errors.Is(err, os.ErrClosed) {
		return nil
	}
	return err
}
