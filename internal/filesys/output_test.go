package filesys

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/internal/testkit/minidfstest"
)

var (
	winners   = []string{"0.1", "1.0", "wrote nothing"}
	committed = []string{"_SUCCESS=", "extra/", "extra/0=0.1", "extra/1=1.0", "part-0=0.1", "part-1=1.0"}
)

// runJob claims dir and runs attempts named task.try, which put their name in two files.
func runJob(t *testing.T, f *FS, dir, job string) Output {
	t.Helper()
	out, err := f.Claim(dir, job)
	must(t, err)
	for _, attempt := range []string{"0.0", "0.1", "1.0", "1.1"} {
		for _, name := range []string{"part-", "extra/"} {
			w, err := out.Create(f, attempt, name+attempt[:1])
			must(t, err)
			_, err = io.WriteString(w, attempt)
			must(t, errors.Join(err, w.Close()))
		}
	}
	return out
}

func TestF7F8F10OnlyWinnersArePublished(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		out := runJob(t, f, Join(dir, "out"), "job:1/a")
		var commits sync.WaitGroup
		for range 3 {
			commits.Go(func() {
				if err := out.Commit(newFS(t, Options{}), winners); err != nil {
					t.Error(err)
				}
			})
		}
		commits.Wait()
		must(t, out.Commit(f, []string{"0.0", "1.1"}))
		must(t, out.Abort(f))
		wantTree(t, f, out.Dir, committed...)
	})
}

func TestF9LateAttemptsCommitsAndAbortsArePowerless(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		old := runJob(t, f, Join(dir, "out"), "old")
		open, err := old.Create(f, "0.2", "part-0")
		must(t, err)
		if claim, found, err := f.Unfinished(old.Dir); !found || claim != old {
			t.Fatalf("Unfinished gives %v, %v, %v", claim, found, err)
		}
		must(t, old.Abort(f))
		_, _ = io.WriteString(open, "late")
		_ = open.Close() // HDFS refuses, and a local file just has no name
		beLate := func() {
			_, err := old.Create(f, "0.3", "extra/0")
			wantError(t, err, fs.ErrNotExist, "the job has ended")
			wantError(t, old.Commit(f, winners), fs.ErrNotExist)
			must(t, old.Abort(f))
		}
		beLate()
		wantTree(t, f, dir)

		must(t, f.Mkdir(old.Dir)) // a user's
		beLate()
		must(t, f.Remove(old.Dir))

		next := runJob(t, f, old.Dir, "next")
		beLate()
		must(t, next.Commit(f, winners))
		_, err = next.Create(f, "0.4", "part-0")
		wantError(t, err, fs.ErrNotExist)
		must(t, old.Abort(f))
		wantTree(t, f, next.Dir, committed...)
		if _, found, err := f.Unfinished(next.Dir); found || err != nil {
			t.Errorf("a finished output is unfinished: %v", err)
		}
	})
}

func TestOneClaimantWins(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		_, err := f.Claim(dir, "job")
		wantError(t, err, fs.ErrExist, dir)
		won := make(chan Output, 8)
		var claimants sync.WaitGroup
		for i := range cap(won) {
			claimants.Go(func() {
				if out, err := newFS(t, Options{}).Claim(Join(dir, "new/out"), fmt.Sprint(i)); err == nil {
					won <- out
				} else if !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		if claimants.Wait(); len(won) != 1 {
			t.Fatalf("%d jobs won", len(won))
		}
		must(t, (<-won).Commit(f, nil))
		wantTree(t, f, dir, "new/", "new/out/", "new/out/_SUCCESS=")
	})
}

func TestNothingIsOverwrittenOrTakenFromOthers(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		out := runJob(t, f, Join(dir, "out"), "job")
		for _, name := range []string{"../escape", "/root", "_SUCCESS", "_temporary/x", ""} {
			_, err := out.Create(f, "0.0", name)
			wantError(t, err, nil, "can't be the name")
		}
		wantError(t, out.Commit(f, []string{"0.0", "0.1"}), nil, "extra/0 would be overwritten")
		put(t, f, Join(out.Dir, "part-1"), []byte("mine"))
		wantError(t, out.Commit(f, []string{"1.0"}), nil, "part-1 would be overwritten")
		must(t, out.Abort(f))
		wantTree(t, f, out.Dir, "part-1=mine")
	})
}

func TestACommitHoldsFilesToTheirManifests(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		out := runJob(t, f, Join(dir, "out"), "job")
		manifest, err := out.Manifest(f, "1.0")
		must(t, err)
		wantError(t, out.Commit(f, winners, manifest, Manifest{"extra/2": 3}), nil, "out/extra/2 is gone")
		wantError(t, out.Commit(f, winners, Manifest{"part-0": 4}), nil, "out/part-0 has 3 bytes, and its task wrote 4")
		must(t, out.Commit(f, winners, manifest))
		wantTree(t, f, out.Dir, committed...)

		// What a user does with a finished output is no concern of a late commit's.
		must(t, f.Remove(Join(out.Dir, "part-1")))
		must(t, out.Commit(f, winners, manifest))
	})
}

// A faultyStore hands its nth change to fault.
type faultyStore struct {
	localStore
	n     int
	fault fault
	dead  bool
}

type fault func(s *faultyStore, change func() error) error

var errInjected = errors.New("injected")

func (s *faultyStore) do(change func() error) error {
	if s.n--; s.dead {
		return errInjected
	} else if s.n == 0 {
		return s.fault(s, change)
	}
	return change()
}

func (s *faultyStore) mkdir(name string, mode fs.FileMode) error {
	return s.do(func() error { return s.localStore.mkdir(name, mode) })
}

func (s *faultyStore) rename(from, to string) error {
	return s.do(func() error { return s.localStore.rename(from, to) })
}

func (s *faultyStore) remove(name string) error {
	return s.do(func() error { return s.localStore.remove(name) })
}

func (s *faultyStore) removeAll(name string) error {
	return s.do(func() error { return s.localStore.removeAll(name) })
}

// atEachStep runs test with the fault at the first change, then the second, until there is none left.
func atEachStep(t *testing.T, test func(f *FS, out Output, faulty func(fault) *FS)) {
	for step := 1; ; step++ {
		f, s := New(Options{}), &faultyStore{n: step}
		test(f, runJob(t, f, Join(t.TempDir(), "out"), "job"), func(fault fault) *FS {
			s.fault = fault
			return &FS{local: s, clusters: f.clusters}
		})
		if s.n > 0 {
			if step < 5 {
				t.Fatalf("only %d steps were tried", step)
			}
			return
		}
	}
}

func die(s *faultyStore, _ func() error) error {
	s.dead = true
	return errInjected
}

func loseReply(_ *faultyStore, change func() error) error {
	_ = change()
	return errInjected
}

func TestF11F12InterruptedCommitIsFinishedByTheNext(t *testing.T) {
	for _, mishap := range []fault{die, loseReply} {
		atEachStep(t, func(f *FS, out Output, faulty func(fault) *FS) {
			_ = out.Commit(faulty(mishap), winners)
			visible := slices.DeleteFunc(tree(t, f, out.Dir), func(entry string) bool { return strings.HasPrefix(entry, temporaryName) })
			if slices.Contains(visible, "_SUCCESS=") && !slices.Equal(visible, committed) {
				t.Fatalf("_SUCCESS stands beside %q", visible)
			}
			must(t, out.Commit(f, winners))
			wantTree(t, f, out.Dir, committed...)
		})
	}
}

func TestF11CommitPausedAcrossAnAbortAndANewClaim(t *testing.T) {
	atEachStep(t, func(f *FS, out Output, faulty func(fault) *FS) {
		want := committed
		err := out.Commit(faulty(func(_ *faultyStore, change func() error) error {
			must(t, out.Abort(f))
			if done, _ := f.Exists(Join(out.Dir, SuccessName)); !done {
				want = tree(t, f, runJob(t, f, out.Dir, "next").Dir)
			}
			return change()
		}), winners)
		if wantTree(t, f, out.Dir, want...); (err == nil) != slices.Equal(want, committed) {
			t.Fatalf("Commit gave %v, and the folder holds %q", err, want)
		}
	})
}

// halfCommitted leaves out with all published but _SUCCESS.
func halfCommitted(t *testing.T, f *FS, out Output) {
	for _, winner := range winners {
		must(t, out.publish(f, out.AttemptDir(winner), out.Dir))
	}
}

func TestAbortPausedAcrossAnotherJob(t *testing.T) {
	atEachStep(t, func(f *FS, out Output, faulty func(fault) *FS) {
		halfCommitted(t, f, out)
		var want []string
		must(t, out.Abort(faulty(func(_ *faultyStore, change func() error) error {
			must(t, errors.Join(out.Abort(f), ignore(f.Remove(out.Dir), fs.ErrNotExist)))
			must(t, runJob(t, f, out.Dir, "next").Commit(f, winners))
			want = tree(t, f, Dir(out.Dir))
			return change()
		})))
		wantTree(t, f, Dir(out.Dir), want...)
	})
}

func TestF12InterruptedAbortIsFinishedByTheNext(t *testing.T) {
	atEachStep(t, func(f *FS, out Output, faulty func(fault) *FS) {
		halfCommitted(t, f, out)
		_ = out.Abort(faulty(loseReply))
		must(t, out.Abort(f))
		wantTree(t, f, Dir(out.Dir))
	})
}

func TestF12CommitOnHDFSWithEveryReplyLost(t *testing.T) {
	cluster, dir, f := minidfstest.Shared(t), minidfstest.Dir(t), newFS(t, Options{})
	out := runJob(t, f, Join(dir, "out"), "job")
	var sent sync.Map
	changes := regexp.MustCompile(`(?s)rename2.*|delete.*`)
	proxy := newLossyProxy(t, cluster.URL, func(request []byte) bool {
		change := changes.Find(request)
		_, again := sent.LoadOrStore(string(change), true)
		return change != nil && !again
	})
	done := make(chan error)
	go func() {
		done <- Output{Dir: strings.Replace(out.Dir, cluster.URL, proxy.url, 1), Job: out.Job}.Commit(f, winners)
	}()
	t.Parallel() // the client pauses for seconds, in which other tests can run
	must(t, <-done)
	wantTree(t, f, out.Dir, committed...)
	if lost := proxy.lost.Load(); lost < 8 {
		t.Errorf("only %d replies were lost", lost)
	}
}
