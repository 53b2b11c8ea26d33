// Package minidfstest gives tests a real HDFS. Without Java or Maven they skip, and in CI fail.
package minidfstest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/testenv"
)

// SharedBlockSize is small, so that a small file has many blocks.
const SharedBlockSize = 256 << 10

// SharedTimeout is how long the shared cluster's datanodes wait for a silent writer,
// whose lease ends sooner still. The client's heartbeats come every 30 s.
const SharedTimeout = 34 * time.Second

var shared = sync.OnceValues(func() (*minidfs.Cluster, error) {
	return minidfs.Start(context.Background(), minidfs.Options{Datanodes: 3, BlockSize: SharedBlockSize, Replication: 2,
		Settings: map[string]string{
			"dfs.client.socket-timeout":         fmt.Sprint(SharedTimeout.Milliseconds()),
			"dfs.namenode.lease-hard-limit-sec": "25",
		}})
})

// Shared returns the test binary's one cluster, which ends with it: three
// datanodes, two replicas. A test that stops anything uses Start instead.
func Shared(tb testing.TB) *minidfs.Cluster {
	tb.Helper()
	cluster, err := shared()
	Check(tb, err)
	return cluster
}

// Dir returns the hdfs:// path of a new, empty folder on the shared cluster.
func Dir(tb testing.TB) string {
	tb.Helper()
	cluster, name := Shared(tb), "/test-"+rand.Text()
	_, err := cluster.Hadoop("-mkdir", name)
	Check(tb, err)
	return cluster.URL + name
}

// Start returns a cluster of the test's own, which takes a few seconds.
func Start(tb testing.TB, options minidfs.Options) *minidfs.Cluster {
	tb.Helper()
	cluster, err := minidfs.Start(tb.Context(), options)
	Check(tb, err)
	tb.Cleanup(func() { Check(tb, cluster.Close()) })
	return cluster
}

// Check ends a test whose cluster failed, as a skip if Java or Maven is what it lacks.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, minidfs.ErrNotInstalled) {
		testenv.Missing(tb, err.Error())
	} else if err != nil {
		tb.Fatal(err)
	}
}
