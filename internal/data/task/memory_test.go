package task

import (
	"testing"

	"example.com/tandem/internal/base/wire"
)

const mib = 1 << 20

// newHost returns an executor with 96 MiB for its cache, and 24 MiB for each of two attempts.
func newHost(t *testing.T) *Host {
	host := &Host{Slots: 2, Dir: t.TempDir()}
	host.Memory.Store(160 * mib)
	return host
}

func newAttempt(t *testing.T, host *Host) *Context { return New(t.Context(), host, nil, wire.Launch{}) }

// fill grows a reservation until it is refused, and returns what it was granted.
func fill(r *Reservation) (size int64) {
	for r.Grow(size + 1024) {
		size += 1024
	}
	return size
}

func expectMiB(t *testing.T, what string, got int64, want float64) {
	t.Helper()
	if exact := int64(want * mib); got > exact || got < exact-mib/2 {
		t.Errorf("%s was granted %.2f MiB, want %v", what, float64(got)/mib, want)
	}
}

func TestALateOperatorIsNotStarved(t *testing.T) {
	attempt := newAttempt(t, newHost(t))
	first := attempt.Reserve(Buffering)
	expectMiB(t, "the first operator", fill(first), 12)
	for _, want := range []float64{6, 3, 1.5, 1.2, 1} {
		expectMiB(t, "a later operator", fill(attempt.Reserve(Buffering)), want)
	}
	first.Release()
	expectMiB(t, "an operator after the first has ended", fill(attempt.Reserve(Buffering)), (24-12.7)/2)
}

func TestAnOperatorThatNeedsLittleLeavesTheRest(t *testing.T) {
	attempt := newAttempt(t, newHost(t))
	for range 3 {
		attempt.Reserve(Buffering).Grow(100)
	}
	expectMiB(t, "the fourth operator", fill(attempt.Reserve(Buffering)), 12)
}

func TestCombiningIsGrantedTheSameWhateverOthersHold(t *testing.T) {
	idle := fill(newAttempt(t, newHost(t)).Reserve(Combining))
	host := newHost(t)
	attempt := newAttempt(t, host)
	fill(newAttempt(t, host).Reserve(Borrowing))
	host.Cached.Store(host.CacheMemory())
	for _, use := range []Use{Buffering, Borrowing, Combining} {
		fill(attempt.Reserve(use))
	}
	if busy := fill(attempt.Reserve(Combining)); busy != idle || idle != 12*mib {
		t.Errorf("it was granted %d bytes in an idle executor, and %d in a busy one", idle, busy)
	}
}

func TestOnlyWhatTheCacheIsNotUsingIsLent(t *testing.T) {
	host := newHost(t)
	first, second := newAttempt(t, host), newAttempt(t, host)
	borrower, other := first.Reserve(Borrowing), second.Reserve(Borrowing)
	expectMiB(t, "a borrower beside an empty cache", fill(borrower), 12+12)
	borrower.Release()

	host.Cached.Store(86 * mib)
	borrower.Grow(18 * mib)
	expectMiB(t, "a second borrower", fill(other), 12+4)
	other.Release()

	host.Cached.Store(96 * mib)
	if borrower.Grow(19 * mib) {
		t.Error("a loan grew although the cache had taken its room")
	}
	borrower.Release()
	expectMiB(t, "a borrower beside a full cache", fill(borrower), 12)

	host.Cached.Store(86 * mib)
	fill(borrower)
	_, _ = first.Run() // It has no body, so it just ends.
	expectMiB(t, "a borrower after another's attempt has ended", fill(other), 12+10)
}
