package chainstate

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/tandem/internal/filesys"
)

const draftPrefix = ".tandem-draft-"

// DraftBeside returns an unused hidden name from which a rename reaches dir.
func DraftBeside(dir string) string { return filesys.Join(filesys.Dir(dir), draftPrefix+rand.Text()) }

// DiscardDraft removes the step's draft, if it is there.
func (r Record) DiscardDraft(files *filesys.FS) error {
	if !strings.HasPrefix(path.Base(r.Draft), draftPrefix) {
		return nil
	}
	// A job can outlive its driver. Aborting its claim stops it from writing.
	claim, open, err := files.Unfinished(r.Draft)
	if open {
		err = claim.Abort(files)
	}
	if err != nil {
		return err
	}
	return files.RemoveAll(r.Draft)
}

// Stamps lists all that is under dir, each folder before what it holds.
func Stamps(files *filesys.FS, dir string) ([]Stamp, error) { return stampsUnder(files, dir, "") }

func stampsUnder(files *filesys.FS, root, folder string) ([]Stamp, error) {
	entries, err := files.List(filesys.Join(root, folder))
	if err != nil {
		return nil, err
	}
	var stamps []Stamp
	for _, entry := range entries {
		entry.Path = path.Join(folder, path.Base(entry.Path))
		if !entry.Dir {
			stamps = append(stamps, StampOf(entry))
			continue
		}
		inside, err := stampsUnder(files, root, entry.Path)
		if err != nil {
			return nil, err
		}
		stamps = append(append(stamps, Stamp{Path: entry.Path + "/"}), inside...)
	}
	return stamps, nil
}

// Intact reports whether the output is as the step left it. A dot file, such as a
// file browser leaves, is no change.
func (r Record) Intact(files *filesys.FS) bool {
	found, err := Stamps(files, r.Output)
	found = slices.DeleteFunc(found, func(s Stamp) bool { return strings.HasPrefix(path.Base(s.Path), ".") })
	return err == nil && r.Done != nil && slices.Equal(found, r.Done.Files)
}

// Owned lists what is in the output folder now. It refuses, with an error that
// matches fs.ErrExist, unless the step made all of it.
func (r Record) Owned(files *filesys.FS) ([]Stamp, error) {
	if exists, err := files.Exists(r.Output); !exists {
		return nil, err
	}
	if r.Done == nil {
		return nil, foreignError(fmt.Sprintf("output %s already exists, and this chain didn't make it: name a new folder, or remove this one", r.Output))
	}
	found, err := Stamps(files, r.Output)
	if file, foreign := firstNotIn(found, r.Done.Files); foreign {
		return nil, foreignError(fmt.Sprintf("%s was added or changed since the chain made %s: move it away, or remove the folder",
			filesys.Join(r.Output, file.Path), r.Output))
	}
	return found, err
}

// Clear removes the output folder, if it is Owned.
func (r Record) Clear(files *filesys.FS) error {
	found, err := r.Owned(files)
	if err != nil || r.Done == nil {
		return err
	}
	doomed := []string{filesys.SuccessName} // first, so that it never stands beside a part of the output
	for _, file := range slices.Backward(found) {
		doomed = append(doomed, file.Path)
	}
	for _, name := range append(doomed, "") {
		if err := files.Remove(filesys.Join(r.Output, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

type foreignError string

func (e foreignError) Error() string { return string(e) }
func (foreignError) Unwrap() error   { return fs.ErrExist }
