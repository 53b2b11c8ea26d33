package systemtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
)

// A cluster is three job trackers and some task trackers. It ends with its test.
type cluster struct {
	jobTrackers, taskTrackers []*machine

	dir    string
	subnet string         // 10.N: job trackers are in 10.N.1, and task trackers in 10.N.2
	config configs.Config // a driver's
	client *wire.Cluster
	tasks  *witness
}

var subnets atomic.Int32

// newCluster lays a cluster out, and starts none of it. Its daemons will have
// settings, which are TANDEM_ variables.
func newCluster(tb testing.TB, taskTrackers int, settings ...string) *cluster {
	tb.Helper()
	if lacking != nil {
		testenv.Missing(tb, lacking.Error())
	}
	c := &cluster{dir: tb.TempDir(), subnet: fmt.Sprint("10.", subnets.Add(1)), tasks: newWitness(tb)}
	hosts := func(group, n int) (hosts []string) {
		for i := range n {
			hosts = append(hosts, fmt.Sprintf("%s.%d.%d", c.subnet, group, i+1))
		}
		return hosts
	}
	layout := admin.Hosts{JobTrackers: hosts(1, 3), TaskTrackers: hosts(2, taskTrackers)}
	daemons, err := admin.Init(c.dir, layout)
	must(tb, err)
	var machines []*machine
	for i, host := range slices.Concat(layout.JobTrackers, layout.TaskTrackers) {
		must(tb, plugIn(host))
		m := &machine{Daemon: daemons[i], host: host, log: filepath.Join(c.dir, daemons[i].Name+".log")}
		m.settings = append([]string{"TANDEM_TASKTRACKER_SLOTS=2", "TANDEM_TASKTRACKER_MEMORY=256MiB"}, settings...)
		machines = append(machines, m)
		tb.Cleanup(m.kill)
	}
	c.jobTrackers, c.taskTrackers = machines[:3], machines[3:]
	c.config, err = configs.Load(filepath.Join(c.dir, admin.ClientFile), nil)
	must(tb, err)
	c.config.Job.SplitSize = blockSize
	c.config.Cluster.Patience = 2 * time.Minute // a starved machine can go long without a leader
	c.client, err = admin.Dial(c.config.Cluster)
	must(tb, err)
	tb.Cleanup(c.client.Close)
	return c
}

// startCluster is newCluster, with every daemon running.
func startCluster(tb testing.TB, taskTrackers int, settings ...string) *cluster {
	tb.Helper()
	c := newCluster(tb, taskTrackers, settings...)
	c.start(tb, c.machines()...)
	return c
}

func (c *cluster) machines() []*machine { return slices.Concat(c.jobTrackers, c.taskTrackers) }

// start runs daemons, and waits until the leader has the task trackers among them.
func (c *cluster) start(tb testing.TB, machines ...*machine) {
	tb.Helper()
	for _, m := range machines {
		must(tb, m.start())
	}
	testenv.Eventually(tb, "the task trackers have joined", func() bool {
		joined := c.status(tb).TaskTrackers
		return !slices.ContainsFunc(machines, func(m *machine) bool {
			return slices.Contains(c.taskTrackers, m) && !slices.ContainsFunc(joined, func(t wire.TrackerInfo) bool { return t.Name == m.Name })
		})
	})
}

func (c *cluster) status(tb testing.TB) wire.ClusterInfo {
	tb.Helper()
	info, err := wire.ShowCluster.Call(tb.Context(), c.client, wire.None{})
	must(tb, err)
	return info
}

func (c *cluster) job(tb testing.TB, id wire.JobID) wire.JobDetail {
	tb.Helper()
	job, err := wire.ShowJob.Call(tb.Context(), c.client, id)
	must(tb, err)
	return job
}

func (c *cluster) leader(tb testing.TB) *machine {
	tb.Helper()
	name := c.status(tb).Leader
	return c.jobTrackers[slices.IndexFunc(c.jobTrackers, func(m *machine) bool { return m.Name == name })]
}

// trackerOf returns the task tracker on which a task was seen, unless it has since died.
func (c *cluster) trackerOf(s sighting) *machine {
	for _, m := range c.taskTrackers {
		if int(m.pid.Load()) == s.Tracker {
			return m
		}
	}
	return nil
}

// connect opens an application, which is closed with the test if not before.
func (c *cluster) connect(tb testing.TB) *tandem.App {
	tb.Helper()
	app, err := tandem.Connect(tb.Context(), c.config)
	must(tb, err)
	tb.Cleanup(func() { must(tb, app.Close()) })
	return app
}

// settle waits until the cluster is whole and idle, when every late order has done what it can.
func (c *cluster) settle(tb testing.TB) {
	var info wire.ClusterInfo
	defer func() {
		if tb.Failed() {
			tb.Logf("the cluster's status: %+v", info)
		}
	}()
	testenv.Eventually(tb, "every daemon is back, and no attempt runs", func() bool {
		time.Sleep(50 * time.Millisecond)
		info = c.status(tb)
		return len(info.TaskTrackers) == len(c.taskTrackers) &&
			!slices.ContainsFunc(info.TaskTrackers, func(t wire.TrackerInfo) bool { return t.Running > 0 }) &&
			!slices.ContainsFunc(info.JobTrackers, func(m wire.Member) bool { return !m.Reachable })
	})
}

// showLogsOnFailure prints what the daemons log from now on, in order of time, if the test fails.
func (c *cluster) showLogsOnFailure(t *testing.T) {
	starts := map[*machine]int64{}
	for _, m := range c.machines() {
		if info, err := os.Stat(m.log); err == nil {
			starts[m] = info.Size()
		}
	}
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		var lines []string
		for _, m := range c.machines() {
			text, _ := os.ReadFile(m.log) // it may never have started
			lines = slices.AppendSeq(lines, strings.Lines(string(text[starts[m]:])))
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, `DEBUG msg="raft`) })
		slices.Sort(lines)
		t.Log("the daemons' logs:\n" + strings.Join(lines[:min(len(lines), 500)], ""))
	})
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
