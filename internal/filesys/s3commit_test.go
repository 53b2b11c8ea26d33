package filesys

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/tandem/internal/testkit/s3test"
)

// s3Files are the contents of an output's files, by name.
type s3Files map[string]string

// An s3Job has a winner that has written its files, and a loser.
type s3Job struct {
	Output
	manifest Manifest
}

func attemptWrites(f *FS, out Output, attempt, name, text string) error {
	w, err := out.Create(f, attempt, name)
	if err != nil {
		return err
	}
	return errors.Join(writing([]byte(text))(w), w.Close())
}

func startOnS3(t *testing.T, f *FS, dir, job string, how Overwrite, files s3Files) s3Job {
	t.Helper()
	j := s3Job{manifest: Manifest{}}
	var err error
	if how == NoOverwrite {
		j.Output, err = f.Claim(dir, job)
	} else {
		j.Output, err = f.ClaimToOverwrite(dir, job, how, []string{"d"})
	}
	must(t, err)
	names := slices.Sorted(maps.Keys(files))
	must(t, inParallel(names, func(_ int, name string) error { return attemptWrites(f, j.Output, "winner", name, files[name]) }))
	must(t, attemptWrites(f, j.Output, "loser", names[len(names)-1], "lost"))
	for name, text := range files {
		j.manifest[name] = int64(len(text))
	}
	return j
}

func (j s3Job) commit(f *FS) error { return j.Commit(f, []string{"winner", "idle"}, j.manifest) }

// visible returns what is outside _temporary, and whether _SUCCESS is among that.
func visible(t *testing.T, f *FS, dir string) (files s3Files, success bool) {
	t.Helper()
	files = s3Files{}
	for _, name := range s3test.Objects(t, dir) {
		if name == SuccessName {
			success = true
		} else if !strings.HasPrefix(name, temporaryName+"/") {
			text, err := f.ReadFile(Join(dir, name))
			must(t, err)
			files[name] = string(text)
		}
	}
	return files, success
}

// wantFinished wants just these files, _SUCCESS, and no trace of a job.
func wantFinished(t *testing.T, f *FS, dir string, want s3Files) {
	t.Helper()
	wantObjects(t, dir, slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(want)), SuccessName)))...)
	if got, _ := visible(t, f, dir); !maps.Equal(got, want) {
		t.Fatalf("%s holds %q; want %q", dir, got, want)
	}
}

func TestOnS3OnlyWinnersArePublishedAndNotBeforeTheCommit_Long(t *testing.T) {
	f, dir, proxy := onS3(t)
	loseEveryOtherReply(proxy)
	files := s3Files{"empty": "", "_bad-records/part-0": "bad", "_bad-records/none": ""}
	for _, name := range oddNames {
		files[name+"/part"] = name
	}
	job := startOnS3(t, f, dir, "job/1", NoOverwrite, files)
	wantError(t, attemptWrites(f, job.Output, "winner", "empty", "again"), fs.ErrExist)
	wantContent(t, f, Join(job.AttemptDir("winner"), "_bad-records/part-0"), []byte("bad"))
	files["by-a-script"] = "script"
	s3test.Put(t, Join(job.AttemptDir("winner"), "by-a-script"), "script")
	s3test.Put(t, Join(job.AttemptDir("loser"), "by-a-loser"), "lost")
	if early, success := visible(t, f, dir); len(early) > 0 || success {
		t.Fatalf("%q is seen before the commit", early)
	}
	if claim, _, err := f.Unfinished(dir); claim != job.Output {
		t.Errorf("the claim was found as %v, %v", claim, err)
	}
	must(t, job.commit(f))
	wantFinished(t, f, dir, files)
	proxy.Intercept(nil)
	must(t, errors.Join(job.commit(f), job.Abort(f)))
	wantFinished(t, f, dir, files)
}

func TestOnS3OneClaimantWins(t *testing.T) {
	f, dir, proxy := onS3(t)
	// Both find the folder missing, and then take turns, which the server is quicker at.
	var arrived sync.WaitGroup
	var turn sync.Mutex
	arrived.Add(2)
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, journalName) && r.ContentLength == 0 {
			arrived.Done()
			arrived.Wait()
		}
		turn.Lock()
		defer turn.Unlock()
		server.ServeHTTP(w, r)
	})
	outs, errs := make([]Output, 2), make([]error, 2)
	must(t, inParallel(outs, func(i int, _ Output) error {
		outs[i], errs[i] = f.Claim(dir, fmt.Sprint(i))
		return nil
	}))
	winner := slices.Index(errs, nil)
	if winner < 0 {
		t.Fatal(errs)
	}
	wantError(t, errs[1-winner], fs.ErrExist)
	must(t, outs[winner].Commit(f, nil))
	wantFinished(t, f, dir, s3Files{})
}

func TestOnS3LateAttemptsCommitsAndAbortsArePowerless(t *testing.T) {
	f, dir, _ := onS3(t)
	old := startOnS3(t, f, dir, "old", NoOverwrite, s3Files{"part-00000": "old"})
	late, err := old.Create(f, "late", "part-00000")
	must(t, err)
	lateHidden, err := old.Create(f, "late", "_extra/part-00000")
	must(t, err)
	latest, err := old.Create(f, "latest", "part-00007")
	must(t, errors.Join(err, old.Abort(f)))
	wantError(t, late.Close(), fs.ErrNotExist, "is not open to this job")
	wantError(t, lateHidden.Close(), fs.ErrNotExist, "is not open to this job")
	wantObjects(t, dir)

	files := s3Files{"part-00000": "new"}
	newer := startOnS3(t, f, dir, "new", NoOverwrite, files)
	wantError(t, latest.Close(), fs.ErrNotExist, "is not open to this job")
	wantError(t, attemptWrites(f, old.Output, "later", "part-00000", "x"), fs.ErrNotExist, "is not open to this job")
	must(t, errors.Join(old.Abort(f), newer.commit(f)))
	wantError(t, old.commit(f), fs.ErrNotExist, "is not open to this job")
	wantFinished(t, f, dir, files)
}

func TestOnS3ACommitLeavesTheUploadsOfOthers(t *testing.T) {
	f, dir, _ := onS3(t)
	table := startOnS3(t, f, dir, "table", OverwritePartitions, s3Files{"d=1/part-00000": "1"})
	day := startOnS3(t, f, dir+"/d=2", "day", NoOverwrite, s3Files{"part-00000": "2"})
	must(t, errors.Join(table.commit(f), day.commit(f)))
	wantObjects(t, dir, SuccessName, "d=1/part-00000", "d=2/"+SuccessName, "d=2/part-00000")
}

func TestOnS3ACommitThatCannotBeWholeChangesNothing_Long(t *testing.T) {
	f, dir, _ := onS3(t)
	old, files := s3Files{"part-00000": "old"}, s3Files{"part-00000": "new", "part-00001": "new"}
	must(t, startOnS3(t, f, dir, "old", NoOverwrite, old).commit(f))
	for complaint, spoil := range map[string]func(s3Job){
		"has 3 bytes":        func(j s3Job) { j.manifest["part-00000"] = 4 },
		"part-00002 is gone": func(j s3Job) { j.manifest["part-00002"] = 3 },
		"two tasks wrote":    func(j s3Job) { must(t, attemptWrites(f, j.Output, "idle", "part-00000", "new")) },
		"aborted its upload": func(s3Job) {
			bucket, key := s3test.Key(dir + "/part-00000")
			must(t, s3test.Client(t).RemoveIncompleteUpload(context.Background(), bucket, key))
		},
	} {
		job := startOnS3(t, f, dir, complaint, OverwriteAll, files)
		spoil(job)
		wantError(t, job.commit(f), nil, complaint)
		must(t, job.Abort(f))
		wantFinished(t, f, dir, old)
	}
}

func TestOnS3ANewFolderIsTakenBackIfItsCommitCannotFinish(t *testing.T) {
	f, dir, proxy := onS3(t)
	job := startOnS3(t, f, dir, "job", NoOverwrite, s3Files{"part-00000": "0", "part-00001": "1"})
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "part-00001") {
			s3test.Refuse(w, http.StatusForbidden, "AccessDenied")
		} else {
			server.ServeHTTP(w, r)
		}
	})
	wantError(t, job.commit(f), fs.ErrPermission, "part-00001")
	must(t, job.Abort(f))
	wantObjects(t, dir)
}

func TestOnS3AKilledOverwriteWhoseUploadHasExpiredIsNotBlessed(t *testing.T) {
	f, dir, proxy := onS3(t)
	job := startOnS3(t, f, dir, "job", OverwritePartitions, s3Files{"d=1/part-00000": "1"})
	restore := cutOffAt(proxy, 0, func(r *http.Request) bool { return r.Method == http.MethodPost && r.URL.Query().Has("uploadId") })
	wantError(t, job.commit(f), nil, "Killed")
	restore()
	bucket, key := s3test.Key(dir + "/d=1/part-00000")
	must(t, s3test.Client(t).RemoveIncompleteUpload(context.Background(), bucket, key))
	_, err := f.ClaimToOverwrite(dir, "other", OverwritePartitions, []string{"d"})
	wantError(t, err, nil, "can't be made whole", "d=1/part-00000")
	_, err = f.Expand(dir)
	wantError(t, err, nil, "half replaced")
}

func TestRemovingAKilledJobsFolderFromS3AbortsItsUploads(t *testing.T) {
	f, dir, _ := onS3(t)
	startOnS3(t, f, dir, "job", NoOverwrite, s3Files{"d=a%2Fb/part-00000": "0"})
	must(t, f.RemoveAll(dir))
	wantObjects(t, dir)
}

func TestOnS3AJournalOfAnotherVersionIsLeftAlone(t *testing.T) {
	f, dir, _ := onS3(t)
	s3test.Put(t, dir+"/_temporary/job-future/journal", `{"Version": 2}`)
	_, err := f.ClaimToOverwrite(dir, "job", OverwriteAll, nil)
	wantError(t, err, nil, "a newer tandem")
	wantObjects(t, dir, "_temporary/job-future/journal")
}

func TestOnS3AnAppendReplacesNoFile_Long(t *testing.T) {
	f, dir, _ := onS3(t)
	must(t, startOnS3(t, f, dir, "first", Append, s3Files{"d=1/part-00000-a": "old"}).commit(f))
	clash := startOnS3(t, f, dir, "clash", Append, s3Files{"d=1/part-00000-a": "new", "d=2/part-00000-a": "new"})
	wantError(t, clash.commit(f), nil, "would be overwritten")
	must(t, clash.Abort(f))
	must(t, startOnS3(t, f, dir, "second", Append, s3Files{"d=1/part-00000-b": "new"}).commit(f))
	wantFinished(t, f, dir, s3Files{"d=1/part-00000-a": "old", "d=1/part-00000-b": "new"})
}

// An s3Rerun replaces some of a table.
type s3Rerun struct {
	how           Overwrite
	written, want s3Files
}

var (
	s3Table  = s3Files{"d=1/part-00000": "old", "d=1/part-00001": "old", "d=2/part-00000": "old"}
	s3Reruns = []s3Rerun{
		{OverwriteAll, s3Files{"d=1/part-00000": "new", "d=3/part-00000": "new"}, s3Files{"d=1/part-00000": "new", "d=3/part-00000": "new"}},
		{OverwritePartitions, s3Files{"d=1/part-00000": "new", "d=3/part-00000": "new"},
			s3Files{"d=1/part-00000": "new", "d=2/part-00000": "old", "d=3/part-00000": "new"}},
	}
)

var everyRequest = flag.Bool("every-request", false, "stop a commit on S3 at each of its requests, and not just at some that change something")

// isStep reports whether a commit may be stopped at a request.
func isStep(r *http.Request) bool {
	return *everyRequest || r.Method == http.MethodPost || r.Method == http.MethodDelete || r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, journalName)
}

// atEveryRequest plays a rerun again and again, with a mishap at each next step of its commit.
func atEveryRequest(t *testing.T, play func(t *testing.T, f *FS, r s3Rerun, job s3Job, proxy *s3test.Proxy, step int) (reached bool)) {
	for _, r := range s3Reruns {
		t.Run(string(r.how), func(t *testing.T) {
			t.Parallel()
			for step, reached := 0, true; reached && !t.Failed(); step++ {
				t.Run(fmt.Sprint(step), func(t *testing.T) {
					f, dir, proxy := onS3(t)
					for name, text := range s3Table {
						s3test.Put(t, Join(dir, name), text)
					}
					s3test.Put(t, Join(dir, SuccessName), "")
					reached = play(t, f, r, startOnS3(t, f, dir, "job", r.how, r.written), proxy, step)
				})
			}
		})
	}
}

func TestOnS3AKilledOverwriteIsNeverSeenOrBlessedHalfDone_Long(t *testing.T) {
	atEveryRequest(t, func(t *testing.T, f *FS, r s3Rerun, job s3Job, proxy *s3test.Proxy, step int) bool {
		restore := cutOffAt(proxy, step, isStep)
		err := job.commit(f)
		reached := restore()
		if !reached {
			must(t, err)
		}
		left, success := visible(t, f, job.Dir)
		if success && !maps.Equal(left, s3Table) && !maps.Equal(left, r.want) {
			t.Fatalf("_SUCCESS is beside %q", left)
		} else if !success {
			_, err := f.Expand(job.Dir + "/*/*")
			wantError(t, err, nil, "half replaced")
		}
		if step%2 == 0 {
			must(t, job.commit(f))
			wantFinished(t, f, job.Dir, r.want)
			return reached
		}
		other := startOnS3(t, f, job.Dir, "other", OverwritePartitions, s3Files{"d=9/part-00000": "other"})
		want := maps.Clone(r.want)
		if got, _ := visible(t, f, job.Dir); success && maps.Equal(got, s3Table) {
			want = got
		}
		want["d=9/part-00000"] = "other"
		must(t, other.commit(f))
		wantFinished(t, f, job.Dir, want)
		return reached
	})
}

// pausedAt holds a commit back, from one of its requests on, while meanwhile runs.
func pausedAt(f *FS, job s3Job, proxy *s3test.Proxy, step int, meanwhile func()) (reached bool, err error) {
	var count atomic.Int64
	paused, resume, done := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	release := sync.OnceFunc(func() { close(resume) })
	defer release()
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if isStep(r) && count.Add(1) == int64(step)+1 {
			close(paused)
		}
		if count.Load() > int64(step) {
			<-resume
		}
		server.ServeHTTP(w, r)
	})
	go func() { done <- job.commit(f) }()
	select {
	case <-paused:
		proxy.Intercept(nil)
		meanwhile()
		release()
		return true, <-done
	case err := <-done:
		return false, err
	}
}

func TestOnS3AnOverwritePausedAcrossItsRetryOrANewerJobIsPowerless_Long(t *testing.T) {
	atEveryRequest(t, func(t *testing.T, f *FS, r s3Rerun, job s3Job, proxy *s3test.Proxy, step int) bool {
		want := r.want
		reached, err := pausedAt(f, job, proxy, step, func() {
			if r.how == OverwritePartitions {
				must(t, job.commit(f))
				return
			}
			want = s3Files{"d=1/part-00000": "newer", "d=1/part-00001": "newer", "d=2/part-00000": "newer"}
			must(t, startOnS3(t, f, job.Dir, "newer", OverwriteAll, want).commit(f))
		})
		if err != nil && r.how == OverwriteAll {
			wantError(t, err, fs.ErrNotExist, "is not open to this job")
		} else {
			must(t, err)
		}
		wantFinished(t, f, job.Dir, want)
		return reached
	})
}

// Its objects were uploaded in parts, which gives them another kind of ETag.
func TestOnS3AJobsOutputIsReadReplacedAndMoved(t *testing.T) {
	f, dir, proxy := onS3(t)
	text := string(noise(3000))
	must(t, startOnS3(t, f, dir+"/a", "old", NoOverwrite, s3Files{"part-00000": "old", "part-00001": "old"}).commit(f))
	must(t, startOnS3(t, f, dir+"/a", "new", OverwriteAll, s3Files{"part-00000": text}).commit(f))
	must(t, f.Move(t.Context(), File{Path: dir + "/a", Dir: true}, dir+"/b", false))
	wantObjects(t, dir, "b/"+SuccessName, "b/part-00000")
	must(t, startOnS3(t, f, dir+"/b", "newer", OverwriteAll, s3Files{"part-00002": text}).commit(f))
	breakStreams(proxy, 1000)
	wantFinished(t, f, dir+"/b", s3Files{"part-00002": text})
}

func TestOnS3ACopiedJournalIsNotCarriedOut(t *testing.T) {
	f, dir, proxy := onS3(t)
	old := s3Files{"part-00000": "old"}
	must(t, startOnS3(t, f, dir+"/a", "old", NoOverwrite, old).commit(f))
	killed := startOnS3(t, f, dir+"/a", "killed", OverwriteAll, s3Files{"part-00001": "new"})
	restore := cutOffAt(proxy, 0, func(r *http.Request) bool { return r.Method == http.MethodDelete })
	if err := killed.commit(f); !restore() || err == nil {
		t.Fatalf("the commit gave %v", err)
	}
	must(t, f.Copy(t.Context(), File{Path: dir + "/a", Dir: true}, dir+"/copy", false))
	_, err := f.ClaimToOverwrite(dir+"/copy", "next", OverwriteAll, nil)
	wantError(t, err, nil, "was copied or moved here")
	if got, success := visible(t, f, dir+"/a"); !success || !maps.Equal(got, old) {
		t.Errorf("a job in the copy has changed the original to %q", got)
	}
	must(t, killed.Abort(f))
}

func BenchmarkCommitOf2000FilesOnS3(b *testing.B) {
	f := newFS(b, Options{})
	for b.Loop() {
		b.StopTimer()
		out, err := f.Claim(s3test.Dir(b), "job")
		must(b, err)
		must(b, inParallel(make([]struct{}, 2000), func(i int, _ struct{}) error {
			return attemptWrites(f, out, "winner", fmt.Sprintf("part-%05d", i), "text")
		}))
		b.StartTimer()
		must(b, out.Commit(f, []string{"winner"}))
	}
}
