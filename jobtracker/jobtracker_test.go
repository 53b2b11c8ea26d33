package jobtracker_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"go.uber.org/goleak"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/jobtracker"
)

const secret wire.Secret = "a secret"

func options(dir string) jobtracker.Options {
	o := jobtracker.Options{Config: configs.Default().JobTracker, Credentials: configs.Credentials{Secret: string(secret)}}
	o.Config.Dir = dir
	return o
}

// A lone job tracker runs in the test's process, with an application named "app".
type lone struct {
	cluster
	*jobtracker.Server
}

func startLone(tb testing.TB, o jobtracker.Options) *lone {
	server, err := jobtracker.Start(o)
	must(tb, err)
	l := &lone{Server: server, cluster: cluster{TB: tb}}
	l.client = &wire.Cluster{Client: wire.NewClient(secret.Token(wire.Daemon), nil), URLs: []string{server.URL()}}
	tb.Cleanup(func() {
		l.client.Close()
		must(tb, server.Close())
	})
	call(&l.cluster, wire.OpenApp, wire.App{ID: "app"})
	return l
}

// addInstantTracker links a task tracker whose attempts succeed at once.
func (l *lone) addInstantTracker() {
	link, err := wire.DialLink[wire.Orders, wire.Report](l.Context(), l.client.Client, l.URL()+wire.LinkPath)
	must(l.TB, err)
	link.Send(wire.Report{Hello: &wire.Hello{Tracker: wire.Tracker{Name: "instant", Slots: 4}}})
	go func() {
		defer link.Close()
		for orders, err := link.Receive(); err == nil; orders, err = link.Receive() {
			var report wire.Report
			for _, launch := range orders.Launch {
				report.Finished = append(report.Finished, wire.Outcome{Output: wire.Output{Attempt: launch.Attempt}, Result: make([]byte, 100)})
			}
			link.Send(report)
		}
	}()
}

func (l *lone) runJob(n int) {
	id := wire.JobID(fmt.Sprint("job-", n))
	status := call(&l.cluster, wire.RunJob, wire.Job{
		ID: id, App: "app", MaxAttempts: 1, Stages: []wire.Stage{{ID: 1, Spec: make([]byte, 500), Tasks: make([]wire.Task, 4)}},
	})
	if status.State != wire.Succeeded {
		l.await(id)
	}
}

func (l *lone) request(token, method, path, body string) (int, string) {
	request, err := http.NewRequestWithContext(l.Context(), method, l.URL()+path, strings.NewReader(body))
	must(l.TB, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	must(l.TB, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(l.TB, err)
	return response.StatusCode, string(text)
}

func TestEveryRouteNeedsItsToken(t *testing.T) {
	l := startLone(t, options(t.TempDir()))
	// Each role may do what the ones after it may.
	roles := []wire.Role{wire.Daemon, wire.Operator, wire.Viewer, wire.AppRole("other")}
	for least, routes := range map[wire.Role][]string{
		wire.Daemon: {"GET /v1/link", "GET /v1/raft", "POST /v1/raft", wire.AddMember.Pattern(), wire.RemoveMember.Pattern()},
		wire.Operator: {
			wire.OpenApp.Pattern(), wire.RenewApp.Pattern(), wire.CloseApp.Pattern(), wire.ReleaseApp.Pattern(),
			wire.RunJob.Pattern(), wire.AwaitJob.Pattern(), wire.KillJob.Pattern(), "PUT /v1/blobs/app/x", "GET /v1/blobs/app/x",
		},
		wire.Viewer: {
			wire.Capacity.Pattern(), wire.AppHoldings.Pattern(), wire.ShowCluster.Pattern(), wire.ListJobs.Pattern(),
			wire.ListApps.Pattern(), wire.ShowApp.Pattern(), wire.ShowDataset.Pattern(),
			wire.FindJobs.Pattern(), wire.ShowJob.Pattern(), "GET /metrics", "GET /healthz", "GET /", "GET /no/such/page",
		},
	} {
		for _, route := range routes {
			method, path, _ := strings.Cut(route, " ")
			for _, token := range []string{"", wire.Secret("another cluster's").Token(wire.Daemon)} {
				if status, _ := l.request(token, method, path, ""); status != http.StatusUnauthorized {
					t.Errorf("%s with token %q: status %d", route, token, status)
				}
			}
			for rank, role := range roles {
				status, _ := l.request(secret.Token(role), method, path, "")
				if refused := status == http.StatusForbidden || status == http.StatusUnauthorized; refused != (rank > slices.Index(roles, least)) {
					t.Errorf("%s as %s: status %d", route, role, status)
				}
			}
		}
	}
}

func TestBlobsGoWhenReleasedOrWithTheirApplication(t *testing.T) {
	l := startLone(t, options(t.TempDir()))
	token := secret.Token(wire.Operator)
	var digests []wire.Digest
	for _, content := range []string{"one", "two"} {
		digest, _ := blob.Sum(strings.NewReader(content))
		digests = append(digests, digest)
		if status, _ := l.request(token, http.MethodPut, wire.BlobPath("app", digest), "not "+content); status != http.StatusBadRequest {
			t.Errorf("content with another digest got status %d", status)
		}
		l.request(token, http.MethodPut, wire.BlobPath("app", digest), content)
	}
	held := func() (contents string) {
		for _, digest := range digests {
			if status, content := l.request(token, http.MethodGet, wire.BlobPath("app", digest), ""); status == http.StatusOK {
				contents += content
			}
		}
		return contents
	}
	both := held()
	call(&l.cluster, wire.ReleaseApp, wire.Release{App: "app", Blobs: digests[:1]})
	if left := held(); both != "onetwo" || left != "two" {
		t.Errorf("held %q, and after a release %q", both, left)
	}
	call(&l.cluster, wire.CloseApp, "app")
	testenv.Eventually(t, "the last blob has gone", func() bool { return held() == "" })
}

func TestALateReleaseSparesABlobThatWasSentAgain(t *testing.T) {
	l := startLone(t, options(t.TempDir()))
	token := secret.Token(wire.Operator)
	digest, _ := blob.Sum(strings.NewReader("side file"))
	path, blobs := wire.BlobPath("app", digest), []wire.Digest{digest}
	l.request(token, http.MethodPut, path, "side file")
	call(&l.cluster, wire.RunJob, wire.Job{
		ID: "slow", App: "app", MaxAttempts: 1, Detached: true, Stages: []wire.Stage{{ID: 1, Blobs: blobs, Tasks: make([]wire.Task, 1)}},
	})
	call(&l.cluster, wire.ReleaseApp, wire.Release{App: "app", Blobs: blobs})
	l.request(token, http.MethodPut, path, "side file")
	l.addInstantTracker()
	l.await("slow")
	l.runJob(1) // by whose end the release has been logged
	if status, _ := l.request(token, http.MethodGet, path, ""); status != http.StatusOK {
		t.Errorf("the blob has status %d", status)
	}
}

func TestABlobIsFreedThoughAStageThatIsReleasedWithItIsInUse(t *testing.T) {
	l := startLone(t, options(t.TempDir()))
	token := secret.Token(wire.Operator)
	digest, _ := blob.Sum(strings.NewReader("argument"))
	l.request(token, http.MethodPut, wire.BlobPath("app", digest), "argument")
	l.submitDetached("other")
	call(&l.cluster, wire.ReleaseApp, wire.Release{App: "app", Stages: []wire.StageID{1}, Blobs: []wire.Digest{digest}})
	if status, _ := l.request(token, http.MethodGet, wire.BlobPath("app", digest), ""); status != http.StatusNotFound {
		t.Errorf("the blob has status %d", status)
	}
}

func TestMetricsFollowTheWork(t *testing.T) {
	l := startLone(t, options(t.TempDir()))
	l.addInstantTracker()
	l.runJob(1)
	call(&l.cluster, wire.RunJob, wire.Job{
		ID: "starved", App: "app", MaxAttempts: 1, Stages: []wire.Stage{{ID: 3, Needs: []wire.StageID{2}, Tasks: make([]wire.Task, 1)}},
	})
	_, text := l.request(secret.Token(wire.Viewer), http.MethodGet, "/metrics", "")
	for _, line := range []string{
		`jobs_total{state="succeeded"} 1`, `jobs_total{state="retried"} 1`, `jobs_total{state="failed"} 0`,
		`attempts_total{state="succeeded"} 4`, "leader 1", "slots 4", "slots_busy 0", "applications 1",
	} {
		if !strings.Contains(text, "\ntandem_jobtracker_"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	if problems, err := promlint.New(strings.NewReader(text)).Lint(); err != nil || len(problems) > 0 {
		t.Error(problems, err)
	}
}

func TestAFolderServesOneJobTracker(t *testing.T) {
	o := options(t.TempDir())
	startLone(t, o)
	if _, err := jobtracker.Start(o); err == nil || !strings.Contains(err.Error(), "another job tracker is using it") {
		t.Errorf("a second start gave %v", err)
	}
}

func TestAThrowawayLeavesNothing(t *testing.T) {
	running, temporary := goleak.IgnoreCurrent(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	o := options("")
	o.Throwaway = true
	l := startLone(t, o)
	l.addInstantTracker()
	l.runJob(1)
	l.client.Close()
	must(t, l.Close())
	goleak.VerifyNone(t, running)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func Example() {
	server, err := jobtracker.Start(jobtracker.Options{
		Config:      configs.Default().JobTracker,
		Credentials: configs.Credentials{Secret: "known to every daemon"},
		Throwaway:   true,
	})
	if err != nil {
		panic(err)
	}
	defer server.Close()

	request, _ := http.NewRequestWithContext(context.Background(), http.MethodGet, server.URL()+"/healthz", nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	fmt.Println("with no token:", response.Status)
	// Output: with no token: 401 Unauthorized
}

// BenchmarkManyJobs runs 20,000 jobs in one application, with the log on disk. It
// reports how the second 10,000 compare with the first: 1 is no growth.
func BenchmarkManyJobs(b *testing.B) {
	for b.Loop() {
		dir := b.TempDir()
		l := startLone(b, options(dir))
		l.addInstantTracker()
		var heap, store, took [2]float64 // the peaks of each half
		for n := range 20_000 {
			half, start := n/10_000, b.Elapsed()
			l.runJob(n)
			if took[half] += (b.Elapsed() - start).Seconds(); n%200 == 0 {
				heap[half], store[half] = max(heap[half], liveHeap()), max(store[half], folderSize(b, dir))
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(heap[1]/heap[0], "heap-growth")
		b.ReportMetric(store[1]/store[0], "store-growth")
		b.ReportMetric(took[1]/took[0], "time-growth")
		b.ReportMetric(heap[1]/(1<<20), "heap-MiB")
		b.ReportMetric(store[1]/(1<<20), "store-MiB")
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func folderSize(tb testing.TB, dir string) (size float64) {
	must(tb, filepath.Walk(dir, func(_ string, file fs.FileInfo, err error) error {
		if err == nil { // or else it was an old snapshot, and has just gone
			size += float64(file.Size())
		}
		return nil
	}))
	return size
}

// BenchmarkJobOfFourTasks is the job tracker's own share of a short job.
func BenchmarkJobOfFourTasks(b *testing.B) {
	o := options(b.TempDir())
	o.Throwaway = true
	l := startLone(b, o)
	l.addInstantTracker()
	for n := 0; b.Loop(); n++ {
		l.runJob(n)
	}
}
