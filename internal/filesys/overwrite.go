package filesys

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// An overwriting commit is the same on every store. It writes a journal in its workspace,
// takes _SUCCESS away, swaps the files, and puts _SUCCESS back. So a folder with a journal
// and no _SUCCESS is half replaced, and aborting its job makes it whole.

// An Overwrite says what a job's output may replace.
type Overwrite string

// The ways in which an output meets an earlier job's.
const (
	NoOverwrite         Overwrite = ""
	OverwriteAll        Overwrite = "all"
	OverwritePartitions Overwrite = "partitions" // Only the partitions that the job writes are replaced.
	OverwriteOwn        Overwrite = "own"        // This is OverwriteAll for a caller that knows all in the folder to be its own.
	OverwritePartition  Overwrite = "partition"  // This is OverwriteAll for a folder that is one of a table's partitions.
	Append              Overwrite = "append"     // Only the markers are replaced, so the job's files need new names.
)

// keepsFiles reports whether some of an earlier job's records may stay.
func (how Overwrite) keepsFiles() bool { return how == OverwritePartitions || how == Append }

const (
	journalName   = "journal" // in a workspace
	receiptPrefix = ".job-"   // in the output

	// badRecordsName is a report on the last job to write the output, whichever partitions that wrote.
	badRecordsName = "_bad-records"
)

// ClaimToOverwrite is Claim for a folder that may hold an earlier job's output, which stays as
// it is until Commit. columns are those that the job partitions by. Any other job that has
// claimed dir, dead or alive, is aborted. Of two that claim it at once, both may be.
func (f *FS) ClaimToOverwrite(dir, job string, how Overwrite, columns []string) (Output, error) {
	o, c, err := f.newOutput(dir, job)
	if err != nil {
		return Output{}, err
	}
	o.Overwrite = how
	older, err := f.claims(o.Dir)
	if err == nil && len(older) == 0 {
		if err := o.refuseUnfit(f, columns); err != nil {
			return Output{}, err
		}
		o.Existed, err = f.Exists(o.Dir)
	}
	if err == nil {
		err = c.claim(f, o)
	}
	if err != nil {
		return Output{}, errors.Join(fmt.Errorf("output %s: %w", o.Dir, cause(err)), o.abortIfClaimed(f))
	}
	// The others are looked for only now, so that of two claimants one is sure to see the other.
	tookOver, err := o.abortOthers(f)
	if err == nil && (tookOver || len(older) > 0) {
		err = o.refuseUnfit(f, columns)
	}
	if err == nil {
		o.HasData, err = f.holdsData(o.Dir)
	}
	if err != nil {
		return Output{}, errors.Join(err, o.Abort(f))
	}
	return o, nil
}

func (o Output) abortIfClaimed(f *FS) error {
	if claimed, _ := f.Exists(o.workspace()); !claimed {
		return nil
	}
	return o.Abort(f)
}

func (o Output) abortOthers(f *FS) (found bool, err error) {
	claims, err := f.claims(o.Dir)
	for _, other := range claims {
		if other.Job == o.Job {
			continue
		}
		if err := other.Abort(f); err != nil {
			return true, fmt.Errorf("output %s: clean up after the job %s: %w", o.Dir, other.Job, err)
		}
		found = true
	}
	return found, err
}

func (o Output) refuseUnfit(f *FS, columns []string) error {
	if err := f.RefuseForeign(o.Dir, o.Overwrite); err != nil || !o.Overwrite.keepsFiles() {
		return err
	}
	_, err := o.oldPartitions(f, columns, nil)
	return err
}

// holdsData reports whether a job that read dir would find a byte in it.
func (f *FS) holdsData(dir string) (bool, error) {
	files, err := f.List(dir)
	for _, file := range files {
		if hidden(file.Path) && !isPartition(file) {
			continue
		}
		found := file.Size > 0
		if file.Dir && !isLink(file.Path) {
			found, err = f.holdsData(file.Path)
		}
		if found || err != nil {
			return found, err
		}
	}
	return false, err
}

// receipt is an empty file that tells whose _SUCCESS is. A commit that is run again can't
// otherwise know whether it had finished or another job has taken the folder.
func (o Output) receipt() string { return Join(o.Dir, receiptPrefix+url.QueryEscape(o.Job)) }

func isReceipt(file File) bool { return strings.HasPrefix(path.Base(file.Path), receiptPrefix) }

// outcome is the result of a commit that finds its workspace closed: nil if the job's
// output had been published by then.
func (o Output) outcome(f *FS) error {
	// _SUCCESS is looked for first, since an undone commit loses its receipt before that returns.
	done, err := f.Exists(Join(o.Dir, SuccessName))
	if done && o.Overwrite != NoOverwrite {
		done, err = f.Exists(o.receipt())
	} else if done {
		var files []File
		files, err = f.List(o.Dir)
		done = !slices.ContainsFunc(files, isReceipt)
	}
	if err == nil && !done {
		err = fs.ErrNotExist
	}
	return o.explain(err)
}

// replaced returns the names in Dir, of files and of whole folders, that must make way
// for the files that a job has written. _SUCCESS is the first, if it is there.
func (o Output) replaced(f *FS, written Manifest) ([]string, error) {
	if err := f.RefuseForeign(o.Dir, o.Overwrite); err != nil {
		return nil, err
	}
	top, err := f.List(o.Dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, file := range top {
		switch name := path.Base(file.Path); {
		case name == SuccessName:
			names = slices.Insert(names, 0, name)
		case name == temporaryName:
		case !o.Overwrite.keepsFiles() || isReceipt(file) || name == badRecordsName || summaryName.MatchString(name):
			names = append(names, name)
		}
	}
	if o.Overwrite != OverwritePartitions {
		return names, nil
	}
	folders, err := o.replacedFolders(f, written)
	return append(names, folders...), err
}

// replacedFolders returns the old partitions in whose place the job has written files. Each of
// its named outputs is a table of its own.
func (o Output) replacedFolders(f *FS, written Manifest) (names []string, err error) {
	type table struct {
		columns    []string
		partitions map[string]bool
	}
	tables := map[string]table{}
	for name := range written {
		top, within, _ := strings.Cut(name, "/")
		if !hidden(top) || strings.Contains(top, "=") {
			top, within = "", name
		}
		switch partition := path.Dir(within); {
		case top == badRecordsName:
		case partition == "." && hidden(name):
			// A marker takes the place of just its namesake.
			if there, err := f.Exists(Join(o.Dir, name)); err != nil {
				return nil, err
			} else if there {
				names = append(names, name)
			}
		case partition == ".":
			return nil, fmt.Errorf("output %s: only partitions may be replaced, and the job wrote %s outside them", o.Dir, name)
		default:
			if _, known := tables[top]; !known {
				tables[top] = table{columnsOf(partition), map[string]bool{}}
			}
			tables[top].partitions[unescaped(partition)] = true
		}
	}
	for top, t := range tables {
		old, err := Output{Dir: Join(o.Dir, top)}.oldPartitions(f, t.columns, t.partitions)
		if err != nil {
			return nil, err
		}
		for _, name := range old {
			names = append(names, path.Join(top, name))
		}
	}
	slices.Sort(names)
	return names, nil
}

// oldPartitions returns those partitions in Dir that are wanted, by their unescaped names. It
// refuses a folder that isn't partitioned by columns. A table may have very many partitions,
// so at each depth it looks into just the first, and those that lead to a wanted one.
func (o Output) oldPartitions(f *FS, columns []string, wanted map[string]bool) ([]string, error) {
	leads := map[string]bool{}
	for name := range wanted {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], 0) {
			leads[name[:end]] = true
		}
	}
	folders := []string{""}
	for depth := 0; ; depth++ {
		listings := make([][]File, len(folders))
		err := inParallel(folders, func(i int, folder string) (err error) {
			listings[i], err = f.List(Join(o.Dir, folder))
			return ignore(err, fs.ErrNotExist)
		})
		if err != nil {
			return nil, err
		}
		var below []string
		for _, file := range slices.Concat(listings...) {
			switch name, base := strings.TrimPrefix(file.Path, o.Dir+"/"), path.Base(file.Path); {
			case depth < len(columns) && isPartition(file) && columnsOf(base)[0] == columns[depth]:
				if len(below) == 0 || leads[unescaped(name)] {
					below = append(below, name)
				}
			case isPartition(file), !hidden(base) && !markerName.MatchString(base) && depth < len(columns):
				return nil, fmt.Errorf("output %s holds %s, and the job partitions by %s: replace all of the output to change its layout",
					o.Dir, name, strings.Join(columns, ", "))
			}
		}
		if depth == len(columns) {
			return slices.DeleteFunc(folders, func(name string) bool { return !wanted[unescaped(name)] }), nil
		}
		folders = below
	}
}

func isPartition(file File) bool {
	_, named := parsePartition(path.Base(file.Path))
	return file.Dir && named
}

func columnsOf(partition string) (columns []string) {
	for folder := range strings.SplitSeq(partition, "/") {
		value, _ := parsePartition(folder)
		columns = append(columns, cmp.Or(value.Column, folder))
	}
	return columns
}

// unescaped is the same for every spelling of a partition that readers take for the same values.
func unescaped(partition string) string {
	folders := strings.Split(partition, "/")
	for i, folder := range folders {
		if value, named := parsePartition(folder); named {
			folders[i] = value.Column + "=" + value.Text
		}
	}
	return strings.Join(folders, "\x00")
}

// parallelChecks hides the round trips to a remote store.
const parallelChecks = 16

// refuseHalfReplaced fails if a commit has begun to replace one of the folders, or a folder
// above them, and has not ended.
func (f *FS) refuseHalfReplaced(folders ...string) error {
	seen, ways := map[string]bool{}, routes{}
	for _, folder := range folders {
		for _, dir := range []string{folder, ways.to(folder).target} {
			for ; !seen[dir] && Dir(dir) != dir; dir = Dir(dir) {
				seen[dir] = true
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelChecks)
	for dir := range seen {
		group.Go(func() error { return f.refuseJournal(dir) })
	}
	return group.Wait()
}

func (f *FS) refuseJournal(dir string) error {
	claims, err := f.claims(dir)
	begun := false
	for _, claim := range claims {
		for _, prefix := range []string{openPrefix, closedPrefix} {
			if err == nil && !begun {
				var journal File
				journal, err = f.Stat(Join(claim.temporary(prefix), journalName))
				begun, err = journal.Dir || journal.Size > 0, ignore(err, fs.ErrNotExist) // An empty one is only a lock.
			}
		}
	}
	if !begun {
		// A reader need not be allowed into the folders above its input.
		return ignore(err, fs.ErrNotExist, syscall.ENOTDIR, fs.ErrPermission, errors.ErrUnsupported)
	}
	if whole, err := f.Exists(Join(dir, SuccessName)); whole || err != nil {
		return err
	}
	return fmt.Errorf("%s is half replaced: a job is overwriting it now, or was killed while it did; if so, run that job again", dir)
}

// FindWithin returns one of files that lies in a resolved folder, by whatever name it is reached.
func (f *FS) FindWithin(dir string, files []File) (_ File, found bool) {
	holds := f.remoteHolder(dir)
	if root, _ := cutRoot(dir); root == "" {
		holds = localHolder(dir)
	}
	for _, file := range files {
		if Within(file.Path, dir) || holds(file) {
			return file, true
		}
	}
	return File{}, false
}

// remoteHolder knows a file in dir even by another address of its store.
func (f *FS) remoteHolder(dir string) func(File) bool {
	root, folder := cutRoot(dir)
	return func(file File) bool {
		itsRoot, name := cutRoot(file.Path)
		if itsRoot == "" || !Within(name, folder) {
			return false
		}
		twin, err := f.Stat(root + name)
		return err == nil && twin.Size == file.Size && twin.ModTime.Equal(file.ModTime)
	}
}

// localHolder knows a file in dir even through a link or a second mount.
func localHolder(dir string) func(File) bool {
	folder, missing := os.Stat(dir)
	seen, ways := map[string]bool{}, routes{}
	return func(file File) bool {
		if root, _ := cutRoot(file.Path); root != "" || missing != nil {
			return false
		}
		for _, name := range []string{file.Path, ways.to(file.Path).target} {
			for name = Dir(name); !seen[name]; name = Dir(name) {
				seen[name] = true
				if info, err := os.Stat(name); err == nil && os.SameFile(info, folder) {
					return true
				}
			}
		}
		return false
	}
}
