package jobtracker_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/jobtracker"
)

func (c *cluster) stateOf(d admin.Daemon) string { return filepath.Join(c.dir, "state", d.Name) }

func (c *cluster) wipe(d admin.Daemon) {
	c.kill(d.Name)
	must(c, os.RemoveAll(c.stateOf(d)))
}

// awaitRefusal waits for a daemon to stop by itself, having said why.
func (c *cluster) awaitRefusal(d admin.Daemon, why string) {
	c.Helper()
	process := c.processes[d.Name]
	delete(c.processes, d.Name)
	defer time.AfterFunc(20*time.Second, func() { _ = process.Process.Kill() }).Stop()
	if _ = process.Wait(); process.ProcessState.ExitCode() != 1 || !strings.Contains(c.logged(), why) {
		c.Fatalf("%s ended with %v, and should have said %q", d.Name, process.ProcessState, why)
	}
}

func (c *cluster) submitDetached(id wire.JobID) {
	call(c, wire.OpenApp, wire.App{ID: "app"})
	call(c, wire.RunJob, wire.Job{ID: id, App: "app", MaxAttempts: 1, Detached: true, Stages: []wire.Stage{{ID: 1, Tasks: make([]wire.Task, 1)}}})
}

// addMember waits for a job tracker that has just been started.
func (c *cluster) addMember(daemon *wire.Cluster, d admin.Daemon) {
	c.Helper()
	var err error
	testenv.Eventually(c, d.Name+" is up", func() bool {
		err = admin.AddMember(c.Context(), daemon, d.Name, d.URL)
		return err == nil || !strings.Contains(err.Error(), "before adding it")
	})
	must(c, err)
}

// replace brings back a member that has lost its state, as docs/cluster.md says to.
func (c *cluster) replace(d admin.Daemon) {
	c.Helper()
	var others []string
	var daemon *wire.Cluster
	for _, other := range c.daemons {
		if other != d {
			others = append(others, other.Name+"="+other.URL)
			_, daemon = c.dial(other.Name + ".yaml")
		}
	}
	must(c, admin.RemoveMember(c.Context(), daemon, d.Name))
	must(c, os.RemoveAll(c.stateOf(d)))
	text, err := os.ReadFile(d.Config)
	must(c, err)
	head, _, _ := strings.Cut(string(text), "  members:")
	must(c, os.WriteFile(d.Config, []byte(head+"  members:\n    - "+strings.Join(others, "\n    - ")+"\n"), 0o600))
	c.start(d)
	c.addMember(daemon, d)
}

func TestAWipedMemberCannotHelpAStaleOneToLead(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 0)
	whole, wiped, stale := c.daemons[0], c.daemons[1], c.daemons[2]
	c.awaitLog("joined its group", 3)
	c.kill(stale.Name)
	c.submitDetached("acknowledged")
	c.kill(whole.Name)
	c.wipe(wiped)

	c.start(wiped) // with no one to ask, at first
	c.awaitLog("job tracker started", 4)
	c.start(stale)
	c.awaitRefusal(wiped, "jobtracker-2 has lost its state")
	c.start(whole)
	call(c, wire.ShowJob, "acknowledged")

	c.replace(wiped)
	// Now the group needs its vote.
	c.kill(whole.Name)
	call(c, wire.ShowJob, "acknowledged")
}

func TestAGrownGroupRefusesItsWipedMembers(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1, 0)
	c.submitDetached("acknowledged")
	added, err := admin.Extend(c.dir, admin.Hosts{JobTrackers: loopback(2)})
	must(t, err)
	c.daemons = append(c.daemons, added...)
	_, daemon := c.dial("jobtracker-3.yaml")
	c.client = daemon
	for _, d := range added {
		c.start(d)
		c.addMember(daemon, d)
	}

	c.wipe(added[0])
	c.start(added[0])
	c.awaitRefusal(added[0], "jobtracker-2 has lost its state")
	c.replace(added[0])

	// The first knows of no others, and finds out when they call.
	first := c.daemons[0]
	c.wipe(first)
	c.start(first)
	c.awaitRefusal(first, "jobtracker-1 has lost its state")
	call(c, wire.ShowJob, "acknowledged")
	c.killAll()
	c.start(first)
	c.awaitRefusal(first, "jobtracker-1 has lost its state")

	c.start(added[0])
	c.start(added[1])
	c.replace(first)
	c.kill(added[1].Name)
	call(c, wire.ShowJob, "acknowledged")
}

func TestANewGroupNamesTheMemberThatItWaitsFor(t *testing.T) {
	t.Parallel()
	c := layOutCluster(t, 3, 0)
	c.start(c.daemons[0])
	c.start(c.daemons[2])
	impatient := &wire.Cluster{Client: c.client.Client, URLs: c.client.URLs}
	testenv.Eventually(t, "a caller is told why none leads", func() bool {
		_, err := wire.ShowCluster.Call(t.Context(), impatient, wire.None{})
		return err != nil && strings.Contains(err.Error(), "waits to hear from jobtracker-2,")
	})
	c.start(c.daemons[1])
	c.status()
}

// The first release kept nothing in raft.db but what raft itself does.
func TestAGroupOfTheFirstReleaseGoesOn(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 3, 0)
	c.awaitLog("joined its group", 3)
	c.submitDetached("acknowledged")
	c.killAll()
	for _, d := range c.daemons {
		db, err := bbolt.Open(filepath.Join(c.stateOf(d), "raft.db"), 0o600, nil)
		must(t, err)
		must(t, errors.Join(db.Update(func(tx *bbolt.Tx) error {
			if tx.Bucket([]byte("conf")).Get([]byte("Identity")) == nil {
				return errors.New("there is no identity to delete")
			}
			return tx.Bucket([]byte("conf")).Delete([]byte("Identity"))
		}), db.Close()))
	}
	c.startAll()
	call(c, wire.ShowJob, "acknowledged")

	wiped := c.daemons[1]
	c.wipe(wiped)
	c.start(wiped)
	c.awaitRefusal(wiped, "jobtracker-2 has lost its state")
	// Once it is removed, it waits to be added even if its file still lists it.
	_, daemon := c.dial("jobtracker-1.yaml")
	must(t, admin.RemoveMember(t.Context(), daemon, wiped.Name))
	c.start(wiped)
	c.addMember(daemon, wiped)
	c.kill(c.daemons[0].Name)
	call(c, wire.ShowJob, "acknowledged")
}

// The sample is a folder as the first release left it. It has an ended job, and two running
// ones with 1 MiB of specs each: one in a snapshot, with a winner, and one in a record of the log.
func TestAFolderOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	sample, err := zip.OpenReader("testdata/first-release.zip")
	must(t, err)
	defer sample.Close()
	o := options(t.TempDir())
	must(t, os.CopyFS(o.Config.Dir, sample))
	// The second start reads records of both versions.
	must(t, startLone(t, o).Close())
	l := startLone(t, o)

	link, err := wire.DialLink[wire.Orders, wire.Report](t.Context(), l.client.Client, l.URL()+wire.LinkPath)
	must(t, err)
	defer link.Close()
	link.Send(wire.Report{Hello: &wire.Hello{Tracker: wire.Tracker{Name: "new", Slots: 4, Platform: "any"}}})
	for left := 5; left > 0; {
		orders, err := link.Receive()
		must(t, err)
		var report wire.Report
		for _, launch := range orders.Launch {
			if string(launch.StageSpec) != strings.Repeat("s", 256<<10) || string(launch.TaskSpec) != strings.Repeat(strconv.Itoa(launch.Attempt.Task), 256<<10) {
				t.Errorf("%s has other specs", launch.Attempt)
			}
			report.Finished = append(report.Finished, wire.Outcome{Output: wire.Output{Attempt: launch.Attempt}, Result: []byte("later")})
			left--
		}
		link.Send(report)
	}
	for id, want := range map[wire.JobID]string{"in-snapshot": "firstlaterlater", "in-log": "laterlaterlater"} {
		l.await(id)
		results := ""
		for _, winner := range call(&l.cluster, wire.AwaitJob, id).Winners {
			results += string(winner.Result)
		}
		if results != want {
			t.Errorf("the results of %s are %q", id, results)
		}
	}
	if past := call(&l.cluster, wire.ShowJob, "job-1"); past.State != wire.Succeeded || len(past.Attempts) != 4 {
		t.Errorf("the history has %+v", past)
	}
}

func TestADamagedLogIsRefused(t *testing.T) {
	t.Parallel()
	o := options(t.TempDir())
	l := startLone(t, o)
	l.addInstantTracker()
	for n := range 30 {
		l.runJob(n)
	}
	must(t, l.Close())
	whole, err := os.ReadFile(filepath.Join(o.Config.Dir, "raft.db"))
	must(t, err)
	used, head := len(bytes.TrimRight(whole, "\x00")), whole[:2*os.Getpagesize()]
	for name, content := range map[string][]byte{
		"missing":           nil,
		"empty":             {},
		"cut in its head":   whole[:100],
		"cut to its head":   head,
		"cut in the middle": whole[:used/2],
		"cut near its end":  whole[:used-10],
		"zeroed":            make([]byte, len(whole)),
		"zeroed within":     slices.Concat(head, make([]byte, len(whole)-len(head))),
		"overwritten":       slices.Concat(head, bytes.Repeat([]byte("garbage "), len(whole)/8)),
	} {
		t.Run(name, func(t *testing.T) {
			o := options(t.TempDir())
			file := filepath.Join(o.Config.Dir, "raft.db")
			must(t, os.Mkdir(filepath.Join(o.Config.Dir, "snapshots"), 0o700))
			if content != nil {
				must(t, os.WriteFile(file, content, 0o600))
			}
			server, err := jobtracker.Start(o)
			if err == nil {
				must(t, server.Close())
			}
			if err == nil || !strings.Contains(err.Error(), file) || !strings.Contains(err.Error(), "tandem cluster member remove") {
				t.Errorf("got %v", err)
			}
			if after, _ := os.ReadFile(file); !bytes.Equal(after, content) {
				t.Error("the file was changed")
			}
		})
	}
}
