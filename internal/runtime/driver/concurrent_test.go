package driver_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"sync"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/flags"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/internal/runtime/define"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
)

var round = flag.Int("round", 0, "a flag that tasks share")

func TestMain(m *testing.M) {
	flags.Share()
	m.Run()
}

// A slowCluster is a job tracker whose next upload or release can be held up.
type slowCluster struct {
	*testing.T
	app   *driver.App
	blobs blob.Store
	holds chan func()
}

func startSlowCluster(t *testing.T) *slowCluster {
	c := &slowCluster{T: t, blobs: blob.Store(t.TempDir()), holds: make(chan func(), 1)}
	pause := func() {
		select {
		case hold := <-c.holds:
			hold()
		default:
		}
	}
	mux := http.NewServeMux()
	mux.Handle(wire.OpenApp.Pattern(), wire.OpenApp.Handler(func(context.Context, wire.App) (wire.Grant, error) {
		return wire.Grant{Lease: time.Hour, Protocol: wire.Protocol}, nil
	}))
	mux.Handle(wire.RunJob.Pattern(), wire.RunJob.Handler(func(context.Context, wire.Job) (wire.JobStatus, error) {
		return wire.JobStatus{State: wire.Succeeded}, nil
	}))
	mux.Handle(wire.ReleaseApp.Pattern(), wire.ReleaseApp.Handler(func(_ context.Context, r wire.Release) (wire.None, error) {
		pause()
		c.blobs.Release(r)
		return wire.None{}, nil
	}))
	mux.HandleFunc(wire.BlobPath("{app}", "{digest}"), func(w http.ResponseWriter, r *http.Request) {
		app, digest := wire.AppID(r.PathValue("app")), wire.Digest(r.PathValue("digest"))
		_, err := c.blobs.Path(app, digest)
		if r.Method == http.MethodPut {
			pause()
			err = c.blobs.Put(app, digest, r.Body)
		}
		if err != nil {
			http.NotFound(w, r)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	config := configs.Default()
	config.Cluster.JobTrackers = []string{server.URL}
	var err error
	if c.app, err = driver.Open(t.Context(), config, configs.Credentials{}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.check(c.app.Close()) })
	return c
}

func (c *slowCluster) check(err error) {
	if err != nil {
		c.Error(err)
	}
}

// stall starts a call, and holds it up at the job tracker until resume.
func (c *slowCluster) stall(call func()) (resume func()) {
	arrived, resumed, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	c.holds <- func() {
		close(arrived)
		<-resumed
	}
	go func() {
		defer close(ended)
		call()
	}()
	<-arrived
	return sync.OnceFunc(func() {
		close(resumed)
		<-ended
	})
}

// returns fails the test if call doesn't.
func (c *slowCluster) returns(call func()) {
	c.Helper()
	ended := make(chan bool, 1)
	go func() {
		call()
		ended <- true
	}()
	testenv.Eventually(c, "a call has returned while another is stalled", func() bool { return len(ended) > 0 })
}

func (c *slowCluster) ship(content string) *define.Shipment {
	shipment := &define.Shipment{App: c.app}
	_, err := shipment.Add(c.Context(), driver.Bytes([]byte(content)))
	c.check(err)
	return shipment
}

func (c *slowCluster) release(shipment *define.Shipment) {
	c.check(shipment.Release(c.Context(), wire.Release{}))
}

func (c *slowCluster) stored() (contents []string) {
	for _, digest := range c.blobs.List(c.app.ID()) {
		content, err := os.ReadFile(path.Join(c.blobs.Dir(c.app.ID()), string(digest)))
		c.check(err)
		contents = append(contents, string(content))
	}
	return contents
}

func (c *slowCluster) runJob() {
	_, err := c.app.Run(c.Context(), wire.Job{Stages: make([]wire.Stage, 1)})
	c.check(err)
}

func TestASlowUploadHoldsUpNoRelease(t *testing.T) {
	t.Parallel()
	c := startSlowCluster(t)
	small := c.ship("small")
	defer c.stall(func() { c.ship("large") })()
	c.returns(func() { c.release(small) })
}

func TestASlowReleaseHoldsUpOnlyAnUploadOfTheSameBlob(t *testing.T) {
	t.Parallel()
	c := startSlowCluster(t)
	first := c.ship("same")
	resume := c.stall(func() { c.release(first) })
	defer resume()
	c.returns(func() { c.release(c.ship("other")) })

	var again sync.WaitGroup
	opened := make(chan bool, 2)
	again.Go(func() {
		_, err := c.app.Upload(t.Context(), func() (io.ReadCloser, error) {
			opened <- true
			return driver.Bytes([]byte("same"))()
		})
		c.check(err)
	})
	<-opened
	c.returns(func() { c.release(c.ship("another")) })
	resume()
	again.Wait()
	if got := fmt.Sprint(c.stored()); got != "[same]" {
		t.Errorf("the cluster has %s", got)
	}
}

func TestABlobGoesWithItsLastReference(t *testing.T) {
	c := startSlowCluster(t)
	shipments := []*define.Shipment{c.ship("same"), c.ship("same")}
	for i, want := range []string{"[same]", "[]"} {
		c.release(shipments[i])
		if got := fmt.Sprint(c.stored()); got != want {
			t.Errorf("after release %d the cluster has %s", i+1, got)
		}
	}
}

func TestASlowUploadOfFlagsHoldsUpNoOtherJob(t *testing.T) {
	c := startSlowCluster(t)
	defer c.stall(c.runJob)()
	c.returns(c.runJob)
}

func TestOldValuesOfFlagsAreFreed(t *testing.T) {
	c := startSlowCluster(t)
	for *round = range 10 {
		c.runJob()
	}
	if n := len(c.stored()); n != 1 {
		t.Errorf("the cluster has %d blobs", n)
	}
}

func TestASlowCloseHookHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	c := startSlowCluster(t)
	defer c.stall(c.app.AtClose(func() error {
		(<-c.holds)()
		return nil
	}))()
	c.returns(func() { c.app.AtClose(func() error { return nil })() })
}
