package commit

import (
	"fmt"
	"slices"
	"sync"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// An Input is files that a job reads, which its output must not replace.
type Input struct {
	Name  string
	Files []filesys.File
	// MayBeEmpty is for a side input, which has no records to give the output.
	MayBeEmpty bool
}

// InputOf returns the input whose files are cut into splits.
func InputOf(name string, splits []records.Split) Input {
	in := Input{Name: name}
	for _, split := range splits {
		for _, span := range split.Spans {
			in.Files = append(in.Files, span.File)
		}
	}
	return in
}

func (in Input) empty() bool {
	return !in.MayBeEmpty && !slices.ContainsFunc(in.Files, func(file filesys.File) bool { return file.Size > 0 })
}

func (o *Output) claimToOverwrite(files *filesys.FS, dir string, job wire.JobID, terms records.Terms, inputs []Input) (err error) {
	if dir, err = files.Resolve(dir); err != nil {
		return err
	}
	// This comes first, since a home folder is better told that it is no job's output.
	if _, claimed, _ := files.Unfinished(dir); !claimed {
		if err := files.RefuseForeign(dir, terms.Overwrite); err != nil {
			return err
		}
	}
	if terms.Overwrite == filesys.Append {
		inputs = nil // An append replaces no file, so the job may read the folder.
	}
	for _, in := range inputs {
		if file, found := files.FindWithin(dir, in.Files); found {
			return fmt.Errorf("output %s holds the job's own input %s, which overwriting could destroy: write to another folder", dir, file.Path)
		}
	}
	if o.Folder, err = files.ClaimToOverwrite(dir, string(job), terms.Overwrite, terms.PartitionBy); err != nil {
		return err
	}
	o.needsRecords = o.Folder.HasData && !terms.AllowEmpty
	if i := slices.IndexFunc(inputs, Input.empty); i >= 0 && o.needsRecords {
		return o.Abandon(emptyError(dir, "the input "+inputs[i].Name+" is empty"))
	}
	return nil
}

func emptyError(dir, cause string) error {
	return fmt.Errorf("%s, so the earlier output in %s has been kept: if it is right to be empty, use --allow-empty or the output's AllowEmpty method", cause, dir)
}

const noRecords = "the job wrote no records"

// CheckRecords refuses to replace earlier records with none, unless the terms allow it.
func (o *Output) CheckRecords(written int64) error {
	if o.needsRecords && written == 0 {
		return emptyError(o.Folder.Dir, noRecords)
	}
	return nil
}

// CountRecordsIn has the commit make the check of CheckRecords, on the winners' total of a counter.
func (o *Output) CountRecordsIn(counter string) {
	if o.needsRecords {
		o.counter = counter
	}
}

// watchers are told of the folders that an application overwrites.
type watchers struct {
	mu    sync.Mutex
	calls []func(dir string)
}

// OnOverwrite has call told of each folder that the application may have overwritten.
func OnOverwrite(app *driver.App, call func(dir string)) {
	w := driver.State[watchers](app)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls = append(w.calls, call)
}

// Announce tells the application that the job has ended, and its folder may hold other files
// than before. A nil Output has nothing to tell.
func (o *Output) Announce() {
	if o == nil || o.Folder.Overwrite == filesys.NoOverwrite {
		return
	}
	w := driver.State[watchers](o.app)
	w.mu.Lock()
	calls := w.calls
	w.mu.Unlock()
	for _, call := range calls {
		call(o.Folder.Dir)
	}
}
