package interrupt

import (
	"os"
	"syscall"
	"testing"
	"time"
)

// If it fails, the signal ends the test's process.
func TestASignalThatComesTwiceAtOnceCountsOnce(t *testing.T) {
	ctx, stop := Context()
	defer stop()
	for range 2 {
		if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		<-ctx.Done()
		time.Sleep(echo / 100)
	}
}
