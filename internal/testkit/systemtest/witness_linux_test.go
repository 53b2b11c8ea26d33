package systemtest

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

// A moment is a point in a task's code at which it shows itself to the test.
type moment string

const (
	mapping   moment = "a map starts"
	reducing  moment = "a reduce starts"
	reduced   moment = "a reduce ends" // so the commit is near
	parsing   moment = "a partition is being cached"
	iterating moment = "a cached round starts"
	merging   moment = "a cached round shuffles"
)

var moments = []moment{mapping, reducing, reduced, parsing, iterating, merging}

// A sighting is a task's own word that it is running. It owes nothing to the trackers' records.
type sighting struct {
	Moment            moment
	Attempt           string // of a MapReduce task
	FirstLine         string // of a map's input
	Executor, Tracker int    // process ids
	At                time.Time
}

// A witness gathers sightings, at a socket in the file system that all machines share.
type witness struct {
	socket string

	mu      sync.Mutex
	seen    []sighting
	arrived chan struct{} // closed, and replaced, at each sighting
}

func newWitness(tb testing.TB) *witness {
	dir, err := os.MkdirTemp("", "") // a test's own folder has too long a path for a socket
	must(tb, err)
	w := &witness{socket: filepath.Join(dir, "witness"), arrived: make(chan struct{})}
	conn, err := net.ListenPacket("unixgram", w.socket)
	must(tb, err)
	tb.Cleanup(func() { must(tb, conn.Close()) })
	go func() {
		for message := make([]byte, 4<<10); ; {
			var s sighting
			if n, _, err := conn.ReadFrom(message); err != nil || json.Unmarshal(message[:n], &s) != nil {
				return
			}
			w.mu.Lock()
			w.seen = append(w.seen, s)
			close(w.arrived)
			w.arrived = make(chan struct{})
			w.mu.Unlock()
		}
	}()
	return w
}

// show is called by a task.
func (s sighting) show(socket string) error {
	conn, err := net.Dial("unixgram", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	s.Executor, s.Tracker, s.At = os.Getpid(), os.Getppid(), time.Now()
	return json.NewEncoder(conn).Encode(s)
}

// next waits for a task to reach a moment.
func (w *witness) next(ctx context.Context, wanted moment) (sighting, error) {
	for from := len(w.since(0)); ; {
		w.mu.Lock()
		seen, arrived := w.seen[from:], w.arrived
		w.mu.Unlock()
		if i := slices.IndexFunc(seen, func(s sighting) bool { return s.Moment == wanted }); i >= 0 {
			return seen[i], nil
		}
		from += len(seen)
		select {
		case <-arrived:
		case <-ctx.Done():
			return sighting{}, context.Cause(ctx)
		}
	}
}

// since returns all sightings but the first n.
func (w *witness) since(n int) []sighting {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen[n:]
}
