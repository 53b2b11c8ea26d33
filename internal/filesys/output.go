package filesys

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"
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
	movedName     = "moved"   // holds an empty folder for each name that Commit has published
	abortedName   = "aborted" // what the unpublished _SUCCESS becomes
)

// An Output is a folder that one job has claimed. It is plain data.
//
// Until the end all is in the job's workspace, Dir/_temporary/job-JOB, even
// _SUCCESS. Every change to Dir is a rename out of or into the workspace, and
// nothing makes a workspace again. So once it is gone, late attempts, commits
// and aborts are powerless, even if another job has claimed Dir since.
type Output struct {
	Dir string // resolved
	Job string // different for each claim
	// Files are the driver's settings, which tasks put above their own.
	Files FileSettings `json:",omitzero"`
}

// Claim makes dir, and its parents, for job's output. If dir exists the error
// matches fs.ErrExist. Of several jobs that claim it at once, one succeeds.
func (f *FS) Claim(dir, job string) (Output, error) {
	dir, err := f.Resolve(dir)
	if err != nil {
		return Output{}, err
	}
	if err := f.refuseExisting(dir); err != nil {
		return Output{}, err
	}
	settings, err := f.settingsAt(dir)
	if err != nil {
		return Output{}, err
	}
	// HDFS has no exclusive mkdir, but it won't rename onto a folder that holds
	// something. This way, too, dir never exists without naming its job.
	err = f.viaDraft(dir, func(draft string) error {
		workspace := Output{Dir: draft, Job: job}.workspace()
		if err := f.MkdirAll(Dir(dir)); err != nil {
			return err
		}
		// These are made one by one, since MkdirAll would sync each.
		for _, folder := range []string{draft, Dir(workspace), workspace, Join(workspace, movedName)} {
			if err := f.Mkdir(folder); err != nil {
				return err
			}
		}
		return f.createWith(Join(workspace, SuccessName), func(io.Writer) error { return nil })
	})
	if err != nil {
		if err := f.refuseExisting(dir); err != nil {
			return Output{}, err
		}
		return Output{}, fmt.Errorf("output %s: %w", dir, cause(err))
	}
	return Output{dir, job, settings}, nil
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
	return "output " + string(e) + " already exists: name a new folder, or remove this one"
}

// Unfinished returns the claim on dir of a job that is running, or was killed
// before it had cleaned up. A caller that knows the job for its own and dead
// can Abort it, which keeps the output if it had been committed.
func (f *FS) Unfinished(dir string) (claim Output, found bool, err error) {
	workspaces, err := f.List(Join(dir, temporaryName))
	for _, workspace := range workspaces {
		for _, prefix := range []string{openPrefix, closedPrefix} {
			escaped, ok := strings.CutPrefix(path.Base(workspace.Path), prefix)
			if job, err := url.QueryUnescape(escaped); ok && err == nil {
				return Output{Dir: Dir(Dir(workspace.Path)), Job: job}, true, nil
			}
		}
	}
	return Output{}, false, ignore(err, fs.ErrNotExist)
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
	elems := strings.Split(name, "/")
	if !fs.ValidPath(name) || name == "." || elems[0] == temporaryName || elems[0] == SuccessName {
		return nil, fmt.Errorf("%q can't be the name of a file in the output %s", name, o.Dir)
	}
	f = f.with(o.Files)
	target := o.AttemptDir(attempt)
	for _, elem := range elems {
		if err := ignore(f.Mkdir(target), fs.ErrExist); err != nil {
			return nil, o.explain(err)
		}
		target = Join(target, elem)
	}
	w, err := f.Create(target)
	return w, o.explain(err)
}

func (o Output) explain(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("output %s is not open to this job: the job has ended, or the folder was removed, "+
			"or this machine doesn't share it: %w", o.Dir, fs.ErrNotExist)
	}
	return err
}
