// Package minidfstest gives tests a real HDFS. Without Java or Maven they skip, and in CI fail.
package minidfstest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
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

// SocketVariable names the socket at which the program in ./share serves the shared cluster.
const SocketVariable = "MINIDFSTEST_SOCKET"

var start = sync.OnceValues(func() (*minidfs.Cluster, error) {
	return minidfs.Start(context.Background(), minidfs.Options{Datanodes: 3, BlockSize: SharedBlockSize, Replication: 2,
		Settings: map[string]string{
			"dfs.client.socket-timeout":         fmt.Sprint(SharedTimeout.Milliseconds()),
			"dfs.namenode.lease-hard-limit-sec": "25",
		}})
})

// Serve lends the shared cluster to each test binary that connects, until the listener is closed.
func Serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			if cluster, err := start(); err == nil {
				_ = cluster.Serve(conn) // The test that is waiting for a reply reports the failure.
			}
		}()
	}
}

var shared = sync.OnceValues(func() (*minidfs.Cluster, error) {
	// os.Getenv would make the socket's name, new in each run, part of the key of Go's cached results.
	socket, _ := syscall.Getenv(SocketVariable)
	if socket == "" {
		return start()
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, err
	}
	cluster, err := minidfs.Attach(conn)
	if errors.Is(err, io.EOF) {
		return start() // The server couldn't start a cluster, and this finds out why.
	}
	return cluster, err
})

// Shared returns the cluster that all packages share under `make test`, or else the test binary's
// own: three datanodes, two replicas. A test that stops anything uses Start instead.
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
