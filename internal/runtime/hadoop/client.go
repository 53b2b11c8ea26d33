package hadoop

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"example.com/tandem/internal/runtime/guard"
)

var (
	jobIDPattern    = regexp.MustCompile(`\bjob_\d+_\d+\b`) // the local runner's ids don't match, and it ends with its client
	progressPattern = regexp.MustCompile(`map \d+% reduce \d+%`)
)

// A clientLog is what `mapred streaming` has printed.
type clientLog struct {
	job *job

	mu    sync.Mutex
	jobID string
	tail  []string
}

// runClient runs Hadoop's client until its job ends. If ctx ends first, it kills both.
func (g *Gateway) runClient(ctx context.Context, j *job, args []string) error {
	dir, err := os.MkdirTemp(g.local.Path, "client-") // the local runner's tasks work here
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	client, err := guard.Start(guard.Command{Path: g.command, Args: args, Env: g.environment(), Dir: dir})
	if err != nil {
		return err
	}
	defer client.Close()
	defer context.AfterFunc(ctx, client.Kill)()
	log := &clientLog{job: j}
	var reading sync.WaitGroup
	reading.Go(func() { log.read(client.Stdout) })
	reading.Go(func() { log.read(client.Stderr) })
	exit := client.Wait()
	client.Kill()
	reading.Wait()
	if exit.Failure == "" {
		return nil
	}
	if log.jobID != "" { // the client may have failed while its job runs on
		g.kill(log.jobID)
	}
	return fmt.Errorf("%s streaming %s; its log ends:\n%s", g.command, exit.Failure, strings.Join(log.tail, "\n"))
}

// environment makes Hadoop's client the same user, with the same configuration, as tandem's.
func (g *Gateway) environment() []string {
	env := os.Environ()
	if dir := g.config.HDFS.ConfDir; dir != "" {
		env = append(env, "HADOOP_CONF_DIR="+dir)
	}
	if g.access.Keytab == "" && g.config.HDFS.User != "" {
		env = append(env, "HADOOP_USER_NAME="+g.config.HDFS.User)
	}
	return env
}

// kill asks Hadoop to kill a job. It may fail without harm, since the job's tasks can
// write nothing once its output has been aborted.
func (g *Gateway) kill(jobID string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, g.command, "job", "-kill", jobID)
	command.Env = g.environment()
	_ = command.Run()
}

func (l *clientLog) read(from io.Reader) {
	const tailLines = 20
	lines := bufio.NewReader(from)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		l.mu.Lock()
		if l.jobID == "" {
			l.jobID = string(jobIDPattern.Find(line))
		}
		if progress := progressPattern.Find(line); progress != nil {
			l.job.progress.Store(strings.TrimSpace("on Hadoop "+l.jobID) + ", " + string(progress))
		}
		if text := string(line); !strings.HasPrefix(text, "\t") { // a stack frame, or a counter
			l.tail = append(l.tail[max(len(l.tail)-tailLines+1, 0):], text)
		}
		l.mu.Unlock()
	}
}
