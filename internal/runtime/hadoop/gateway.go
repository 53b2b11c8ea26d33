// Package hadoop runs tandem's MapReduce jobs on an existing Hadoop cluster.
//
// A Gateway stands where a job tracker would, so a driver doesn't know the difference.
// It turns each job into a Hadoop Streaming job whose mapper and reducer are this
// program. Those run the same task bodies as an executor, and Hadoop schedules them,
// retries them and carries the map output. docs/from-hadoop.md has the method.
package hadoop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/blob"
)

// A Gateway serves one application, in its driver's process.
type Gateway struct {
	config  configs.Config
	command string // mapred's full path
	secret  wire.Secret
	server  *wire.Server
	fs      *filesys.FS
	local   *scratch.Dir
	blobs   blob.Store
	shared  string // a folder that the tasks reach too
	access  filesys.Options

	ctx     context.Context // ends with the gateway
	stop    context.CancelFunc
	running sync.WaitGroup
	staging sync.Mutex // held while a blob is copied to shared

	mu   sync.Mutex
	app  wire.App
	jobs map[wire.JobID]*job
}

// Start refuses a configuration that can't be carried over to Hadoop.
func Start(config configs.Config) (_ *Gateway, err error) {
	g := &Gateway{config: config, secret: wire.Secret(rand.Text()), fs: filesys.New(config.HDFS.Options()), jobs: map[wire.JobID]*job{}}
	g.ctx, g.stop = context.WithCancel(context.Background())
	err = g.check()
	if err == nil {
		err = g.makeFolders()
	}
	if err == nil {
		g.server, err = wire.Listen("127.0.0.1:0", nil, slog.New(slog.DiscardHandler))
	}
	if err != nil {
		return nil, errors.Join(err, g.Close())
	}
	g.server.Serve(g.secret.Guard(g.routes(), wire.Operator))
	return g, nil
}

func (g *Gateway) check() (err error) {
	if g.command, err = exec.LookPath(g.config.Hadoop.Command); err != nil {
		return fmt.Errorf("put Hadoop's mapred script in PATH, or name it in hadoop.command: %w", err)
	}
	if g.command, err = filepath.Abs(g.command); err != nil {
		return err
	}
	if g.config.Job.DiskBandwidth != 0 {
		return errors.New("job.disk_bandwidth can't slow down Hadoop's disks")
	}
	for _, setting := range g.config.Hadoop.Settings {
		if !strings.Contains(setting, "=") {
			return fmt.Errorf("hadoop.settings has %q, and each must be KEY=VALUE", setting)
		}
	}
	g.access = g.config.HDFS.Options()
	g.access.ConfDir = "" // a container has its own node's
	secure, err := g.fs.UsesKerberos()
	switch {
	case err != nil:
		return err
	case secure && g.access.Keytab == "":
		return errors.New("this Hadoop uses Kerberos, and tandem's tasks can't use its delegation tokens: " +
			"set hdfs.keytab to a keytab that every node has")
	case !secure: // or tasks would write as whoever runs the node manager
		g.access.User = cmp.Or(g.access.User, os.Getenv("HADOOP_USER_NAME"))
		if current, err := user.Current(); g.access.User == "" && err == nil {
			g.access.User = current.Username
		}
	}
	return nil
}

func (g *Gateway) makeFolders() (err error) {
	if g.local, err = scratch.New(g.config.TaskTracker.Dir); err != nil {
		return err
	}
	g.blobs = blob.Store(g.local.Path)
	parent, err := g.fs.Resolve(cmp.Or(g.config.Hadoop.Dir, "hdfs:///tmp"))
	if err != nil && g.config.Hadoop.Dir == "" {
		parent, err = g.local.Path, nil // no HDFS is configured, as with Hadoop's local runner
	}
	if err != nil {
		return fmt.Errorf("hadoop.dir: %w", err)
	}
	if filesys.OnS3(parent) {
		return fmt.Errorf("hadoop.dir is %s, and must be on HDFS or local", parent)
	}
	if onHDFS(parent) && runtime.GOOS != "linux" {
		return fmt.Errorf("this program is built for %s, and Hadoop's nodes must run it: start it on one of the cluster's Linux hosts", runtime.GOOS)
	}
	shared := filesys.Join(parent, "tandem-hadoop-"+strings.ToLower(rand.Text()[:12]))
	if err := g.fs.MkdirPrivate(shared); err != nil {
		return fmt.Errorf("make a folder to stage jobs in (hadoop.dir chooses its place): %w", err)
	}
	g.shared = shared
	return nil
}

func onHDFS(resolved string) bool { return filesys.HDFSRoot(resolved) != "" }

// Reaches refuses a resolved path that Hadoop's tasks wouldn't find.
func (g *Gateway) Reaches(path string) error {
	if filesys.OnS3(path) {
		return fmt.Errorf("%s is on S3, and tandem gives Hadoop's tasks no credentials: copy it to HDFS, or run on tandem's own trackers", path)
	}
	if onHDFS(g.shared) && !onHDFS(path) {
		return fmt.Errorf("%s is local, and Hadoop's tasks run on other machines: use an hdfs:// path "+
			"or, if they all share this one, set hadoop.dir to a local folder too", path)
	}
	return nil
}

// URL is where the gateway answers as a job tracker does.
func (g *Gateway) URL() string { return g.server.URL }

// Credentials admit the driver.
func (g *Gateway) Credentials() configs.Credentials {
	return configs.Credentials{Token: g.secret.Token(wire.Operator)}
}

// Close kills any job that is still running, and removes what was staged.
func (g *Gateway) Close() (err error) {
	if g.server != nil {
		err = g.server.Close()
	}
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.running.Wait()
	if g.shared != "" {
		err = errors.Join(err, g.fs.RemoveAll(g.shared))
	}
	if g.local != nil {
		err = errors.Join(err, g.local.Remove())
	}
	return errors.Join(err, g.fs.Close())
}

// memory is a task's budget, which must fit in its container beside Java.
func (g *Gateway) memory() int64 { return int64(cmp.Or(g.config.Job.ExecutorMemory, 256*configs.MiB)) }
