package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
)

// SupervisedFlag makes a daemon's command stop when its standard input ends, so
// that none outlives Up, however that dies.
const SupervisedFlag = "supervised"

// stopWithin is how long a daemon has to stop before it is killed.
const stopWithin = 10 * time.Second

// Up runs every daemon of a cluster's folder as a child of this program, until ctx
// is done. It calls ready once they have found each other. From then on a daemon
// that dies is reported to logs and left dead, so that a failover can be tried out.
func Up(ctx context.Context, dir string, logs *os.File, ready func(wire.ClusterInfo) error) error {
	l, err := readCluster(dir)
	if err != nil {
		return err
	}
	deaths := make(chan error, len(l.daemons))
	var children []*child
	defer func() {
		for _, kind := range []string{taskTracker, jobTracker} { // so that the trackers can say goodbye
			stopAll(slices.DeleteFunc(slices.Clone(children), func(c *child) bool { return c.kind != kind }))
		}
	}()
	for _, d := range l.daemons {
		c, err := startChild(d, logs, deaths)
		if err != nil {
			return fmt.Errorf("start %s: %w", d.Name, err)
		}
		children = append(children, c)
		fmt.Fprintf(logs, "%s is process %d\n", d.Name, c.process.Pid)
	}
	info, err := l.awaitCluster(ctx, deaths)
	if ctx.Err() != nil {
		return nil
	}
	if err == nil {
		err = ready(info)
	}
	if err != nil {
		return err
	}
	l.writeSignIn(logs)
	for range children {
		select {
		case death := <-deaths:
			fmt.Fprintln(logs, death)
		case <-ctx.Done():
			return nil
		}
	}
	return errors.New("every daemon has stopped")
}

func (l *layout) writeSignIn(w io.Writer) {
	if i := slices.IndexFunc(l.daemons, func(d Daemon) bool { return d.kind == jobTracker }); i >= 0 {
		fmt.Fprintf(w, "\nThe cluster's pages are at %s/ and at any other job tracker.\nGive any user name. The password is in %s\n",
			l.daemons[i].URL, l.path(wire.ViewerTokenFile))
	}
}

// awaitCluster returns when the leader knows all of the folder's task trackers.
func (l *layout) awaitCluster(ctx context.Context, deaths <-chan error) (wire.ClusterInfo, error) {
	config, err := configs.Load(l.path(ClientFile), nil)
	if err != nil {
		return wire.ClusterInfo{}, err
	}
	deadline := time.Now().Add(config.Cluster.Patience)
	config.Cluster.Patience = 0
	cluster, err := Dial(config.Cluster)
	if err != nil {
		return wire.ClusterInfo{}, err
	}
	defer cluster.Close()
	// Another run of the same cluster would answer too, so this one's daemons are
	// first given the time to fail for want of their ports.
	for pause := 300 * time.Millisecond; ; pause = 50 * time.Millisecond {
		select {
		case death := <-deaths:
			return wire.ClusterInfo{}, death
		case <-ctx.Done():
			return wire.ClusterInfo{}, ctx.Err()
		case <-time.After(pause):
		}
		info, err := wire.ShowCluster.Call(ctx, cluster, wire.None{})
		for _, d := range l.daemons {
			if err == nil && d.kind == taskTracker && !slices.ContainsFunc(info.TaskTrackers, func(t wire.TrackerInfo) bool { return t.URL == d.URL || d.URL == "" }) {
				err = fmt.Errorf("%s hasn't joined the cluster", d.Name)
			}
		}
		if err == nil || time.Now().After(deadline) {
			return info, err
		}
	}
}

type child struct {
	kind     string
	process  *os.Process
	lifeline io.Closer
	done     chan struct{}
}

func startChild(d Daemon, logs *os.File, deaths chan<- error) (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(program, d.kind, "--config", d.Config, "--"+SupervisedFlag)
	if d.kind == taskTracker {
		command.Args = append(command.Args, "--drain=0s") // the whole cluster is going
	}
	command.Stdout, command.Stderr = logs, logs
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for Up, which keeps the order
	lifeline, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &child{kind: d.kind, process: command.Process, lifeline: lifeline, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		_ = command.Wait() // its state says it better
		deaths <- fmt.Errorf("%s has stopped (%v)", d.Name, command.ProcessState)
	}()
	return c, nil
}

func stopAll(children []*child) {
	for _, c := range children {
		_ = c.lifeline.Close() // it is closed already if the child is dead
		defer time.AfterFunc(stopWithin, func() { _ = c.process.Kill() }).Stop()
	}
	for _, c := range children {
		<-c.done
	}
}
