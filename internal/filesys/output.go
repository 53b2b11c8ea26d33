package filesys

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"syscall"
)

// Names in an output folder, as Hadoop has them.
const (
	SuccessName   = "_SUCCESS"
	temporaryName = "_temporary"
)

// Names under _temporary.
const (
	openPrefix    = "job-"    // the workspace, while the job may write and commit
	closedPrefix  = "closed-" // the same, once it may not
	attemptPrefix = "attempt-"
)

// An Output is a folder that one job has claimed. It is plain data.
//
// Until the end nothing is seen in Dir but the job's workspace, Dir/_temporary/job-JOB.
// Nothing makes a workspace again. So once it is gone, late attempts, commits and aborts
// are powerless, even if another job has claimed Dir since.
type Output struct {
	Dir string // resolved
	Job string // different for each claim
	// Overwrite says what of an earlier job's output in Dir the commit replaces.
	Overwrite Overwrite `json:",omitzero"`
	// Existed says that Dir was there before a claim to overwrite, so Abort leaves it.
	Existed bool `json:",omitzero"`
	// HasData says that Dir then held records that could be lost.
	HasData bool `json:",omitzero"`
	// Files are the driver's settings, which tasks put above their own.
	Files FileSettings `json:",omitzero"`
}

// A committer is a store's way of publishing output. Its methods keep the promises of
// those that call them. Each may run in another process, so its state is in the workspace.
//
// The files that createPending makes needn't be readable before commit, so they may be uploads
// that commit completes. Those with a hidden name, such as _bad-records/part-00000, are
// the exception: later tasks read them in the attempt's folder. commit also publishes any
// file that was put in a winner's folder by other means, as Streaming's scripts do.
type committer interface {
	claim(f *FS, o Output) error
	createPending(f *FS, o Output, attempt, name string) (io.WriteCloser, error)
	commit(f *FS, o Output, winners []string, manifests []Manifest) error
	abort(f *FS, o Output) error
}

// committerAt returns the committer for a path. A store that can't rename is its own.
func (f *FS) committerAt(path string) (committer, error) {
	return query(f, path, func(s store, _ string) (committer, error) {
		if own, ok := s.(committer); ok {
			return own, nil
		}
		return renameCommitter{}, nil
	})
}

// Claim makes dir, and its parents, for job's output. If dir exists the error
// matches fs.ErrExist. Of several jobs that claim it at once, one succeeds.
func (f *FS) Claim(dir, job string) (Output, error) {
	o, c, err := f.newOutput(dir, job)
	if err == nil {
		err = f.refuseExisting(o.Dir)
	}
	if err != nil {
		return Output{}, err
	}
	if err := c.claim(f, o); err != nil {
		return Output{}, cmp.Or(f.refuseExisting(o.Dir), fmt.Errorf("output %s: %w", o.Dir, cause(err)))
	}
	return o, nil
}

func (f *FS) newOutput(dir, job string) (o Output, c committer, err error) {
	o.Job = job
	if o.Dir, err = f.Resolve(dir); err != nil {
		return o, nil, err
	}
	if o.Files, err = f.settingsAt(o.Dir); err != nil {
		return o, nil, err
	}
	if c, err = f.committerAt(o.Dir); err != nil {
		return o, nil, fmt.Errorf("output %s: %w", o.Dir, cause(err))
	}
	if isPartition(File{Path: o.Dir, Dir: true}) {
		// The table's recovery would put an old partition in this one's place.
		err = f.refuseHalfReplaced(Dir(o.Dir))
	}
	return o, c, err
}

func (f *FS) refuseExisting(dir string) error {
	exists, err := f.Exists(dir)
	if exists {
		return existsError(dir)
	} else if err != nil {
		return fmt.Errorf("output %s: %w", dir, cause(err))
	}
	return nil
}

type existsError string

func (existsError) Unwrap() error { return fs.ErrExist }
func (e existsError) Error() string {
	return "output " + string(e) + " already exists: name a new folder, or remove this one, or overwrite it (--overwrite for run and compare, INSERT OVERWRITE in SQL, or the output's Overwrite method)"
}

// Unfinished returns the claim on dir of a job that is running, or was killed
// before it had cleaned up. A caller that knows the job for its own and dead
// can Abort it, which keeps the output if it had been committed.
func (f *FS) Unfinished(dir string) (claim Output, found bool, err error) {
	claims, err := f.claims(dir)
	if len(claims) == 0 {
		return Output{}, false, err
	}
	return claims[0], true, nil
}

// claims returns the jobs that have a workspace in dir.
func (f *FS) claims(dir string) (claims []Output, err error) {
	// A listing may miss a workspace that is being closed, which happens to each only once.
	for range 2 {
		workspaces, err := f.List(Join(dir, temporaryName))
		if err != nil {
			return claims, ignore(err, fs.ErrNotExist, syscall.ENOTDIR)
		}
		for _, workspace := range workspaces {
			for _, prefix := range []string{openPrefix, closedPrefix} {
				escaped, ok := strings.CutPrefix(path.Base(workspace.Path), prefix)
				job, err := url.QueryUnescape(escaped)
				claim := Output{Dir: Dir(Dir(workspace.Path)), Job: job}
				if ok && err == nil && !slices.Contains(claims, claim) {
					claims = append(claims, claim)
				}
			}
		}
	}
	return claims, nil
}

func (o Output) temporary(prefix string) string {
	return Join(o.Dir, temporaryName, prefix+url.QueryEscape(o.Job))
}

func (o Output) workspace() string { return o.temporary(openPrefix) }

// AttemptDir returns the folder in which an attempt's files wait for Commit.
func (o Output) AttemptDir(attempt string) string {
	return Join(o.workspace(), attemptPrefix+url.QueryEscape(attempt))
}

// Create makes a file of one attempt, which will be Dir/name if the attempt
// wins. name may have folders in it, as in "rejects/part-00003".
func (o Output) Create(f *FS, attempt, name string) (io.WriteCloser, error) {
	top, _, _ := strings.Cut(name, "/")
	if !fs.ValidPath(name) || name == "." || top == temporaryName || top == SuccessName {
		return nil, fmt.Errorf("%q can't be the name of a file in the output %s", name, o.Dir)
	}
	c, err := f.committerAt(o.Dir)
	if err != nil {
		return nil, err
	}
	w, err := c.createPending(f.with(o.Files), o, attempt, name)
	return w, o.explain(err)
}

// Commit publishes the files of the winning attempts, then _SUCCESS, and drops
// all else. It fails if a file of the manifests is missing or has another size.
// It may be repeated, even while it runs, with the same winners. A winner need
// not have made a file. Once Abort has taken hold, Commit fails.
func (o Output) Commit(f *FS, winners []string, manifests ...Manifest) error {
	c, err := f.committerAt(o.Dir)
	if err != nil {
		return err
	}
	return c.commit(f, o, winners, manifests)
}

// Abort removes all that the job wrote, and Dir if that leaves it empty. A
// committed output stays, and so does anything of another job's or a user's. A half
// replaced output is made whole: the old one or, on a store that can't rename, the new.
// It may be repeated, and may run beside Commit: one of the two takes effect.
func (o Output) Abort(f *FS) error {
	c, err := f.committerAt(o.Dir)
	if err != nil {
		return err
	}
	return c.abort(f, o)
}

func (o Output) explain(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("output %s is not open to this job: the job has ended, or a newer job has taken the folder over, "+
			"or it was removed, or this machine doesn't share it: %w", o.Dir, fs.ErrNotExist)
	}
	return err
}
