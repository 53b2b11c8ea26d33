package hdfsio

import (
	"io"

	"example.com/tandem/internal/filesys"
)

// A Compression is a way to compress output.
type Compression = filesys.Compression

// The compressions that tandem writes. It reads bzip2 as well.
const (
	None = filesys.None
	Gzip = filesys.Gzip
	Zstd = filesys.Zstd
	// Deflate is zlib's format, which Hadoop writes unless it is told otherwise.
	Deflate = filesys.Deflate
)

// An Output is a folder that one job has claimed. Its field Dir is the folder's resolved
// path. Nothing is seen there until Commit.
type Output filesys.Output

// Claim makes dir, and its parents, for job's output. If dir exists the error
// matches fs.ErrExist. Of several jobs that claim it at once, one succeeds.
func (f *FS) Claim(dir, job string) (Output, error) {
	o, err := f.inner().Claim(dir, job)
	return Output(o), err
}

// Create makes a file of one attempt, which will be Dir/name if the attempt
// wins. name may have folders in it, as in "rejects/part-00003".
func (o Output) Create(f *FS, attempt, name string) (io.WriteCloser, error) {
	return filesys.Output(o).Create(f.inner(), attempt, name)
}

// Commit publishes the files of the winning attempts, then _SUCCESS, and drops all
// else. It may be repeated with the same winners.
func (o Output) Commit(f *FS, winners []string) error {
	return filesys.Output(o).Commit(f.inner(), winners)
}

// Abort removes all that the job wrote, and Dir if that leaves it empty. A
// committed output stays.
func (o Output) Abort(f *FS) error { return filesys.Output(o).Abort(f.inner()) }
