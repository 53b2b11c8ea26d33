package filesys

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsShareOneWaitForANamenodeThatIsGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := new(healthTable).of("gone:8020")
		wait := func(want time.Duration) {
			t.Helper()
			start := time.Now()
			err := h.retry(func() error {
				return h.retry(func() error {
					h.noteDial()
					return &fs.PathError{Op: "stat", Path: "/a", Err: errors.New("no available namenodes: connection refused")}
				})
			})
			wantError(t, err, nil, "the namenode of hdfs://gone:8020 doesn't answer")
			if took := time.Since(start); took < want || took > want+2*time.Second {
				t.Errorf("the call waited for %v; want %v", took, want)
			}
		}
		wait(2 * time.Minute)
		wait(2 * time.Second)
		h.noteReply(rpcReply{})
		wait(2 * time.Minute)
		time.Sleep(time.Hour) // The namenode may have come and gone unseen.
		wait(2 * time.Minute)
	})
}

func TestInterruptEndsTheWaitForANamenodeThatHangs(t *testing.T) {
	t.Parallel()
	mute, err := net.Listen("tcp", "127.0.0.1:0") // The kernel accepts for it.
	must(t, err)
	defer mute.Close()
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	f := NewForTasks(Options{}, 1)[0]
	defer f.Close()
	f.Watch(interrupted)
	_, err = f.Stat(hdfsScheme + mute.Addr().String())
	// Had it waited for the connection to time out, the error would say so.
	wantError(t, err, nil, "doesn't answer", "closed network connection")
}
