package filesys

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
)

// An uploadStore stands for an object store: it can't rename, and a file is written as an
// upload that nobody sees until it is completed.
type uploadStore struct {
	localStore
	uploads map[[2]string]*upload // by attempt and name
}

type upload struct{ bytes.Buffer }

func (*upload) Close() error { return nil }

func (uploadStore) rename(string, string) error { return errors.ErrUnsupported }

func (uploadStore) claim(f *FS, o Output) error { return f.MkdirAll(o.workspace()) }

func (s uploadStore) createPending(f *FS, o Output, attempt, name string) (io.WriteCloser, error) {
	_, err := f.Stat(o.workspace())
	s.uploads[[2]string{attempt, name}] = new(upload)
	return s.uploads[[2]string{attempt, name}], err
}

func (s uploadStore) commit(f *FS, o Output, winners []string, manifests []Manifest) error {
	found := Manifest{}
	for key, u := range s.uploads {
		if slices.Contains(winners, key[0]) {
			found[key[1]] = int64(u.Len())
			if err := os.WriteFile(Join(o.Dir, key[1]), u.Bytes(), 0o600); err != nil {
				return err
			}
		}
	}
	return errors.Join(o.checkSizes(found, manifests), os.WriteFile(Join(o.Dir, SuccessName), nil, 0o600), s.abort(f, o))
}

func (s uploadStore) abort(f *FS, o Output) error {
	clear(s.uploads)
	return f.RemoveAll(Dir(o.workspace()))
}

func TestAStoreThatCannotRenameCommitsInItsOwnWay(t *testing.T) {
	f := newFS(t, Options{})
	f.local = uploadStore{uploads: map[[2]string]*upload{}}
	out, err := f.Claim(Join(t.TempDir(), "out"), "job")
	must(t, err)
	for _, attempt := range []string{"winner", "loser"} {
		w, err := out.Create(f, attempt, "part")
		must(t, err)
		_, err = io.WriteString(w, attempt)
		must(t, errors.Join(err, w.Close()))
	}
	if unfinished, _, err := f.Unfinished(out.Dir); unfinished != out {
		t.Errorf("the claim was found as %v, %v", unfinished, err)
	}
	must(t, out.Commit(f, []string{"winner"}, Manifest{"part": 6}))
	must(t, out.Abort(f))
	wantTree(t, f, out.Dir, SuccessName+"=", "part=winner")
	_, err = out.Create(f, "late", "part")
	wantError(t, err, nil, "is not open to this job")
}
