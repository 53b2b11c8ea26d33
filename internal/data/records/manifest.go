package records

import (
	"io"
	"net/url"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// noteFile tells the commit of a file that the attempt has written. The first word on a
// file stands. Its name is escaped, since the job tracker's log holds only UTF-8.
func noteFile(t *task.Context, name string, size int64) {
	if t.Files == nil {
		t.Files = wire.Files{}
	}
	escaped := url.PathEscape(name)
	if _, noted := t.Files[escaped]; !noted {
		t.Files[escaped] = size
	}
}

// NoteOtherFiles tells the commit of the files that something other than a Writer has
// left in the attempt's folder.
func NoteOtherFiles(t *task.Context, claim filesys.Output) error {
	manifest, err := claim.Manifest(t.FS, t.Attempt.String())
	for name, size := range manifest {
		noteFile(t, name, size)
	}
	return err
}

// Manifest returns what the winners noted, for their commit.
func Manifest(winners ...wire.Files) filesys.Manifest {
	manifest := filesys.Manifest{}
	for _, files := range winners {
		for escaped, size := range files {
			name, _ := url.PathUnescape(escaped) // noteFile escaped it.
			manifest[name] = size
		}
	}
	return manifest
}

// A countedFile knows its size even if the file has been removed or cut.
type countedFile struct {
	io.WriteCloser
	size int64
}

func (f *countedFile) Write(p []byte) (int, error) {
	n, err := f.WriteCloser.Write(p)
	f.size += int64(n)
	return n, err
}
