package tasktracker

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
)

type trackerLink = wire.Link[wire.Report, wire.Orders]

// startUnderFakeLeader returns the links that a new tracker opens.
func startUnderFakeLeader(t *testing.T) <-chan *trackerLink {
	links := make(chan *trackerLink, 16)
	leader := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if link, err := wire.AcceptLink[wire.Report, wire.Orders](w, r); err == nil {
			links <- link
		}
	}))
	t.Cleanup(leader.Close)
	config := configs.Default()
	config.Cluster.JobTrackers, config.TaskTracker.Dir = []string{leader.URL}, t.TempDir()
	tracker, err := Start(Options{Config: config, Credentials: configs.Credentials{Secret: "secret"}, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := tracker.Close(); err != nil {
			t.Error(err)
		}
	})
	return links
}

func TestByDefaultItsDatanodeIsNamedAsANamenodeWould(t *testing.T) {
	link := <-startUnderFakeLeader(t)
	defer link.Close()
	report, err := link.Receive()
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Hello.Datanode; got != "127.0.0.1" {
		t.Errorf("got %q", got)
	}
}

func TestF32ADeposedLeadersOrdersChangeNothing(t *testing.T) {
	links := startUnderFakeLeader(t)
	// Its binary is nowhere, so each launch that is obeyed ends in a failure.
	launch := func(term uint64) []wire.Launch {
		return []wire.Launch{{App: wire.App{ID: "app", Binary: "none"}, Attempt: wire.AttemptID{Job: "job", Term: term}}}
	}
	current := <-links
	current.Send(wire.Orders{Term: 2, Launch: launch(2)})
	for {
		report, err := current.Receive()
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Finished) > 0 {
			break
		}
	}
	_ = current.Close()

	deposed := <-links
	deposed.Send(wire.Orders{Term: 1, Launch: launch(1), Acked: []wire.AttemptID{launch(2)[0].Attempt}, End: []wire.AppID{"app"}})

	report, err := (<-links).Receive()
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Finished) != 1 || report.Finished[0].Attempt.Term != 2 || len(report.Hello.Running) != 0 || len(report.Hello.Apps) != 1 {
		t.Errorf("the next leader heard %+v and %+v; want the application, and term 2's outcome alone", report.Finished, report.Hello)
	}
}

func TestAHelloListsTheFilesThatAReleaseCouldFree(t *testing.T) {
	dir := t.TempDir()
	tracker := &Tracker{scratch: &scratch.Dir{Path: dir}, blobs: blob.Store(dir)}
	put := func(content string) wire.Digest {
		digest, _ := blob.Sum(strings.NewReader(content))
		if err := tracker.blobs.Put("app", digest, strings.NewReader(content)); err != nil {
			t.Fatal(err)
		}
		return digest
	}
	tracker.apps = map[wire.AppID]*app{"app": {App: wire.App{ID: "app", Binary: put("program")}}}
	if err := os.MkdirAll(tracker.outputs("app").Stage(7), 0o700); err != nil {
		t.Fatal(err)
	}
	want := []wire.Release{{App: "app", Stages: []wire.StageID{7}, Blobs: []wire.Digest{put("side file")}}}
	if got := tracker.hello().Hello.Files; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMemoryIsSharedEvenlyAmongThoseThatWantIt(t *testing.T) {
	tracker := &Tracker{self: wire.Tracker{Memory: 1000}, apps: map[wire.AppID]*app{"idle": {}}}
	for id, memory := range map[wire.AppID]int64{"modest": 100, "greedy": 5000, "any": 0} {
		tracker.apps[id] = &app{App: wire.App{ID: id, Memory: memory}, executor: &runningExecutor{}}
	}
	shares := tracker.memoryShares()
	for id, want := range map[wire.AppID]int64{"idle": 0, "modest": 100, "greedy": 450, "any": 450} {
		if got := shares[tracker.apps[id]]; got != want {
			t.Errorf("%s got %d, want %d", id, got, want)
		}
	}
}
