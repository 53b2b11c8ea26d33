package jobtracker_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
)

// A limit on the size of the daemon's files fails its writes as a full disk does,
// and needs no right to mount one.
func TestAJobTrackerThatCannotWriteSaysSoAndRecovers(t *testing.T) {
	t.Parallel()
	for name, room := range map[string]uint64{"for a large record": 1 << 20, "even for a new term": 2 * uint64(os.Getpagesize())} {
		t.Run("no room "+name, func(t *testing.T) {
			t.Parallel()
			c := startCluster(t, 1, 0)
			c.status()
			pid := c.processes["jobtracker-1"].Process.Pid
			var usual unix.Rlimit
			must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual))
			must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: usual.Max}, nil))

			large := wire.App{ID: "app", Settings: make([]byte, 1<<20)}
			impatient := &wire.Cluster{Client: c.client.Client, URLs: c.client.URLs, Patience: 8 * wire.HeartbeatEvery}
			// On a busy machine, a call may give up before the write has been tried.
			var err error
			testenv.Eventually(t, "a call is told that the job tracker can't write", func() bool {
				if _, err = wire.OpenApp.Call(t.Context(), impatient, large); err == nil {
					t.Fatal("the application was opened")
				}
				return strings.Contains(err.Error(), "can't write")
			})
			for _, says := range []string{"jobtracker-1 can't write", filepath.Join(c.stateOf(c.daemons[0]), "raft.db"), "file too large"} {
				if !strings.Contains(err.Error(), says) || !strings.Contains(c.logged(), says) {
					t.Fatalf("got %v, and both that and the log should say %q", err, says)
				}
			}

			must(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &usual, nil))
			call(c, wire.OpenApp, large)
			testenv.Eventually(t, "it is healthy", func() bool {
				answer, err := c.client.Do(t.Context(), "GET", c.daemons[0].URL+wire.HealthPath, nil)
				return err == nil && answer.Close() == nil
			})
		})
	}
}
