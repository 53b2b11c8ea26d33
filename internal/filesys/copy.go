package filesys

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// Copy copies a file, or a folder with all in it, between any two paths. The
// copy appears whole or not at all. If to exists the error is fs.ErrExist,
// unless replace lets a file take the place of a file.
func (f *FS) Copy(ctx context.Context, from File, to string, replace bool) error {
	return f.build(to, replace && !from.Dir, func(draft string) error {
		if strings.HasPrefix(draft, strings.TrimSuffix(from.Path, "/")+"/") {
			return fmt.Errorf("can't copy %s into itself", from.Path)
		}
		return f.copyTree(ctx, from, draft)
	})
}

// CopyFrom is Copy for a file whose content is a stream.
func (f *FS) CopyFrom(ctx context.Context, from io.Reader, to string, replace bool) error {
	return f.build(to, replace, func(draft string) error {
		return f.createWith(draft, func(w io.Writer) error { return pump(ctx, from, w) })
	})
}

// CopyTo writes a file to a stream, as it is stored or decompressed.
func (f *FS) CopyTo(ctx context.Context, from File, to io.Writer, decompress bool) (err error) {
	var r io.ReadCloser
	if decompress {
		r, err = f.OpenSpan(Whole(from), nil)
	} else {
		r, err = f.Open(from.Path, 0)
	}
	if err != nil {
		return err
	}
	defer r.Close()
	return pump(ctx, r, to)
}

func (f *FS) build(to string, replace bool, fill func(draft string) error) error {
	to, err := f.Resolve(to)
	if err != nil {
		return err
	}
	vacant := func() error {
		there, err := f.Stat(to)
		if err == nil && (!replace || there.Dir || there.Size < 0) {
			return &fs.PathError{Op: "copy to", Path: to, Err: fs.ErrExist}
		}
		return ignore(err, fs.ErrNotExist)
	}
	if err := vacant(); err != nil {
		return err
	}
	if err := f.MkdirAll(Dir(to)); err != nil {
		return err
	}
	return f.viaSyncedDraft(to, fill, vacant) // Copying may take long enough for the name to be taken.
}

func (f *FS) copyTree(ctx context.Context, from File, to string) error {
	if from.Size < 0 {
		return fmt.Errorf("%s is a pipe, a device or a broken link", from.Path)
	}
	if !from.Dir {
		return f.createWith(to, func(w io.Writer) error { return f.CopyTo(ctx, from, w, false) })
	}
	files, err := f.List(from.Path)
	if err == nil {
		err = f.Mkdir(to)
	}
	for i := 0; i < len(files) && err == nil; i++ {
		err = f.copyTree(ctx, files[i], Join(to, path.Base(files[i].Path)))
	}
	return err
}

func pump(ctx context.Context, from io.Reader, to io.Writer) error {
	for ctx.Err() == nil {
		if _, err := io.CopyN(to, from, 4<<20); err == io.EOF { //nolint:errorlint // only a bare EOF is the end
			break
		} else if err != nil {
			return err
		}
	}
	return ctx.Err() // Ctrl-C also ends a pipe's writer, and that looks like the end
}
