package filesys

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A stepStore counts every change as a step, even those within a removeAll. It doesn't sync,
// which would take most of these tests' time.
type stepStore struct{ *faultyStore }

func (stepStore) sync(string) error { return nil }

func (s stepStore) create(name string) (w io.WriteCloser, err error) {
	err = s.do(func() error {
		w, err = s.localStore.create(name)
		return err
	})
	return w, err
}

func (s stepStore) removeAll(name string) error {
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		if err := s.removeAll(filepath.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return ignore(s.remove(name), fs.ErrNotExist)
}

// failingAt returns a file system that hands a step to a fault, and tells if it got that far.
// Step 0 never comes.
func failingAt(step int, mishap fault) (f *FS, reached func() bool) {
	s := &faultyStore{n: step, fault: mishap}
	f = New(Options{})
	f.local = stepStore{s}
	return f, func() bool { return step > 0 && s.n <= 0 }
}

// A rerun is an overwrite: the files before it, those that it writes, and the files after it.
type rerun struct {
	how                    Overwrite
	before, written, after map[string]string
}

// oddName isn't UTF-8, as another program's may not be.
const oddName = "part-00001\xff"

var byDayAndHour = []string{"d", "h"}

var reruns = map[string]rerun{
	"all": {
		OverwriteAll,
		map[string]string{"_SUCCESS": "", ".job-first": "", "part-00000": "old", oddName: "old", "_rejects/part-00000": "old"},
		map[string]string{"part-00000": "new", "part-00002": "new", "_rejects/part-00002": "new"},
		map[string]string{"_SUCCESS": "", ".job-job": "", "part-00000": "new", "part-00002": "new", "_rejects/part-00002": "new"},
	},
	"partitions": {
		OverwritePartitions,
		map[string]string{"_SUCCESS": "", "d=1/h=1/part-00000": "old", "d=1/h=1/part-00001": "old", "d=1/h=2/part-00000": "old", "_bad-records/part-00000": "old"},
		map[string]string{"d=1/h=1/part-00000": "new", "d=1/h=3/part-00000": "new", "d=2/h=1/part-00000": "new"},
		map[string]string{
			"_SUCCESS": "", ".job-job": "", "d=1/h=1/part-00000": "new", "d=1/h=2/part-00000": "old", "d=1/h=3/part-00000": "new", "d=2/h=1/part-00000": "new",
		},
	},
	"append": {
		Append,
		map[string]string{"_SUCCESS": "", "d=1/h=1/sales.csv": "old", "d=2/h=1/part-00000": "old"},
		map[string]string{"d=1/h=1/part-00000-a": "new", "d=3/h=1/part-00000-a": "new"},
		map[string]string{"_SUCCESS": "", ".job-job": "", "d=1/h=1/sales.csv": "old", "d=2/h=1/part-00000": "old", "d=1/h=1/part-00000-a": "new", "d=3/h=1/part-00000-a": "new"},
	},
	"a table with no _SUCCESS": {
		OverwritePartitions,
		map[string]string{"d=1/h=1/000000_0": "old", "d=2/h=1/000000_0": "old"},
		map[string]string{"d=1/h=1/part-00000": "new"},
		map[string]string{"_SUCCESS": "", ".job-job": "", "d=1/h=1/part-00000": "new", "d=2/h=1/000000_0": "old"},
	},
}

// fillFolder makes files by their names within dir.
func fillFolder(t *testing.T, f *FS, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		must(t, f.MkdirAll(Dir(Join(dir, name))))
		must(t, f.WriteFile(Join(dir, name), []byte(content)))
	}
}

// published returns the files in dir, but for those in _temporary.
func published(t *testing.T, f *FS, dir string) map[string]string {
	t.Helper()
	all, err := f.withContents(File{Path: dir, Dir: true})
	must(t, err)
	files := map[string]string{}
	for name := range manifestOf(dir, all) {
		if !strings.HasPrefix(name, temporaryName) {
			content, err := f.ReadFile(Join(dir, name))
			must(t, err)
			files[name] = string(content)
		}
	}
	return files
}

// wantOnly checks dir's files, and that no workspace is left.
func wantOnly(t *testing.T, f *FS, dir string, want map[string]string) {
	t.Helper()
	left, err := f.Exists(Join(dir, temporaryName))
	if got := published(t, f, dir); !maps.Equal(got, want) || left || err != nil {
		t.Fatalf("%s holds %q; want %q; %s is left: %v, %v", dir, got, want, temporaryName, left, err)
	}
}

// overwriting claims dir, and has an attempt of each name write that file.
func overwriting(t *testing.T, f *FS, dir, job string, how Overwrite, files map[string]string) (out Output, commit func(*FS) error) {
	t.Helper()
	out, err := f.ClaimToOverwrite(dir, job, how, byDayAndHour)
	must(t, err)
	manifest := Manifest{}
	for name, content := range files {
		w, err := out.Create(f, name, name)
		must(t, err)
		_, err = io.WriteString(w, content)
		must(t, err)
		must(t, w.Close())
		manifest[name] = int64(len(content))
	}
	return out, func(f *FS) error { return out.Commit(f, slices.Sorted(maps.Keys(files)), manifest) }
}

// A scene is a rerun that is ready to commit.
type scene struct {
	rerun
	f      *FS
	out    Output
	commit func(*FS) error
}

// atEveryStep plays each rerun with step 1, 2 and so on, until play says that there is no such step.
func atEveryStep(t *testing.T, play func(t *testing.T, s scene, step int) (reached bool)) {
	for name, r := range reruns {
		t.Run(name, func(t *testing.T) {
			for step := 1; ; step++ {
				if !play(t, r.stage(t), step) {
					if step < 10 {
						t.Fatalf("only %d steps were tried", step)
					}
					return
				}
			}
		})
	}
}

func (r rerun) stage(t *testing.T) scene {
	f, _ := failingAt(0, nil)
	dir := Join(t.TempDir(), "out")
	fillFolder(t, f, dir, r.before)
	out, commit := overwriting(t, f, dir, "job", r.how, r.written)
	return scene{r, f, out, commit}
}

// checkNotMixed fails unless the folder is old or new, or lacks _SUCCESS and is refused by
// readers. It returns the files that an abort must leave.
func (s scene) checkNotMixed(t *testing.T) map[string]string {
	t.Helper()
	files := published(t, s.f, s.out.Dir)
	refusal := s.f.refuseHalfReplaced(Join(s.out.Dir, "d=1", "h=2"))
	_, blessed := files[SuccessName]
	switch {
	case maps.Equal(files, s.after) && refusal == nil:
		return s.after
	case maps.Equal(files, s.before) && (refusal == nil || !blessed):
	case blessed || refusal == nil:
		t.Fatalf("the folder holds %q, and a reader gets %v", files, refusal)
	}
	return s.before
}

func TestAnInterruptedOverwriteIsFinishedByTheNextCommit(t *testing.T) {
	for _, mishap := range []fault{die, loseReply} {
		atEveryStep(t, func(t *testing.T, s scene, step int) bool {
			faulty, reached := failingAt(step, mishap)
			_ = s.commit(faulty)
			s.checkNotMixed(t)
			must(t, s.commit(s.f))
			wantOnly(t, s.f, s.out.Dir, s.after)
			return reached()
		})
	}
}

func TestAnInterruptedOverwriteIsUndoneByTheNextClaim(t *testing.T) {
	atEveryStep(t, func(t *testing.T, s scene, step int) bool {
		faulty, reached := failingAt(step, die)
		_ = s.commit(faulty)
		want := s.checkNotMixed(t)
		next, _ := overwriting(t, s.f, s.out.Dir, "next", s.how, nil)
		if err := s.commit(s.f); (err == nil) != maps.Equal(want, s.after) {
			t.Fatalf("a late commit gave %v, and the folder had %q", err, want)
		}
		must(t, next.Abort(s.f))
		wantOnly(t, s.f, s.out.Dir, want)
		return reached()
	})
}

// crashTwice interrupts a commit, and then its undoing at every step. It reports whether the
// commit had such a step.
func (r rerun) crashTwice(t *testing.T, commitStep int) (reached bool) {
	for step := 1; ; step++ {
		s := r.stage(t)
		committer, commitReached := failingAt(commitStep, die)
		_ = s.commit(committer)
		want := s.checkNotMixed(t)
		if journal, _ := s.f.Exists(Join(s.out.workspace(), journalName)); !journal || maps.Equal(want, s.after) {
			return commitReached() // There is nothing to undo.
		}
		claimant, claimReached := failingAt(step, die)
		_, _ = claimant.ClaimToOverwrite(s.out.Dir, "second", s.how, byDayAndHour)
		s.checkNotMixed(t)
		third, _ := overwriting(t, s.f, s.out.Dir, "third", s.how, nil)
		must(t, third.Abort(s.f))
		wantOnly(t, s.f, s.out.Dir, want)
		must(t, os.RemoveAll(s.out.Dir))
		if !claimReached() {
			return commitReached()
		}
	}
}

func TestACrashInTheRecoveryFromACrash_Long(t *testing.T) {
	step := 1
	for reruns["partitions"].crashTwice(t, step) {
		step++
	}
	if step < 10 {
		t.Errorf("only %d steps were tried", step)
	}
}

func TestAnOverwritePausedAcrossItsOwnRetry_Long(t *testing.T) {
	atEveryStep(t, func(t *testing.T, s scene, step int) bool {
		// The retry gets as far as _SUCCESS, which leaves the most for the paused commit to spoil.
		paused, reached := failingAt(step, func(_ *faultyStore, change func() error) error {
			_ = s.out.swapIn(s.f, slices.Sorted(maps.Keys(s.written)), nil)
			return change()
		})
		must(t, s.commit(paused))
		wantOnly(t, s.f, s.out.Dir, s.after)
		return reached()
	})
}

var newer = map[string]string{"d=1/h=1/part-00000": "newer"}

// takeOver runs a newer job from start to end, and returns the files that it leaves.
func (s scene) takeOver(t *testing.T) map[string]string {
	_, commit := overwriting(t, s.f, s.out.Dir, "newer", s.how, newer)
	must(t, commit(s.f))
	return published(t, s.f, s.out.Dir)
}

func TestAnOverwritePausedAcrossANewerJob_Long(t *testing.T) {
	atEveryStep(t, func(t *testing.T, s scene, step int) bool {
		want, wasDone := s.after, true
		paused, reached := failingAt(step, func(_ *faultyStore, change func() error) error {
			wasDone = maps.Equal(s.checkNotMixed(t), s.after)
			want = s.takeOver(t)
			return change()
		})
		if err := s.commit(paused); !wasDone {
			wantError(t, err, fs.ErrNotExist, "a newer job has taken the folder over")
		}
		must(t, s.out.Abort(s.f))
		wantOnly(t, s.f, s.out.Dir, want)
		return reached()
	})
}

func TestAnUndoingPausedAcrossAnotherAndANewerJob_Long(t *testing.T) {
	for _, withNewerJob := range []bool{false, true} {
		atEveryStep(t, func(t *testing.T, s scene, step int) bool {
			must(t, s.out.swapIn(s.f, slices.Sorted(maps.Keys(s.written)), nil))
			want := s.before
			paused, reached := failingAt(step, func(_ *faultyStore, change func() error) error {
				if withNewerJob {
					want = s.takeOver(t)
				} else if closed, _ := s.f.Exists(s.out.temporary(closedPrefix)); closed {
					must(t, s.out.takeBack(s.f, s.out.temporary(closedPrefix)))
				}
				return change()
			})
			must(t, s.out.Abort(paused))
			wantOnly(t, s.f, s.out.Dir, want)
			return reached()
		})
	}
}

func TestAJournalOfAnotherVersionIsLeftAlone(t *testing.T) {
	s := reruns["all"].stage(t)
	must(t, s.out.swapIn(s.f, slices.Sorted(maps.Keys(s.written)), nil))
	half := published(t, s.f, s.out.Dir)
	for plan, complaint := range map[string]string{
		`{"Version":2}`: "has version 2", `{"Version":1,"Ol`: "is damaged", `{"Version":1,"New":["..%2Fx"]}`: "is damaged",
	} {
		workspace := s.out.workspace()
		if open, _ := s.f.Exists(workspace); !open {
			workspace = s.out.temporary(closedPrefix)
		}
		must(t, s.f.WriteFile(Join(workspace, journalName, planName), []byte(plan)))
		_, err := s.f.ClaimToOverwrite(s.out.Dir, "next", OverwriteAll, nil)
		wantError(t, err, nil, complaint)
		if got := published(t, s.f, s.out.Dir); !maps.Equal(got, half) {
			t.Errorf("the folder now holds %q", got)
		}
	}
}

// A lateStore calls after whenever it has listed a folder.
type lateStore struct {
	localStore
	folder string
	after  func()
}

func (s lateStore) list(name string) ([]File, error) {
	files, err := s.localStore.list(name)
	if name == s.folder {
		s.after()
	}
	return files, err
}

func TestF48AListingThatACommitOvertakesIsMadeAgain(t *testing.T) {
	for _, pattern := range []string{"", "*/*/part-*"} {
		s := reruns["partitions"].stage(t)
		reader := New(Options{})
		reader.local = lateStore{localStore{}, s.out.Dir, sync.OnceFunc(func() { must(t, s.commit(s.f)) })}
		got, err := reader.Expand(Join(s.out.Dir, pattern))
		must(t, err)
		if want, _ := s.f.Expand(s.out.Dir); len(got) != len(want) || len(want) != 4 {
			t.Errorf("the reader found %v; want %v", got, want)
		}
	}
}
