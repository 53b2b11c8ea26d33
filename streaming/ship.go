package streaming

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// packedRoot is the name of a file or a folder within the tar that it travels in.
const packedRoot = "content"

// pack returns what is sent of the file: an archive as it is, and anything else as a tar.
func (s shippedFile) pack(files *filesys.FS) (io.ReadCloser, error) {
	file, err := files.Stat(s.Path)
	if err != nil {
		return nil, err
	}
	if s.Archive != "" {
		return files.Open(file.Path, 0)
	}
	r, w := io.Pipe()
	go func() {
		archive := tar.NewWriter(w)
		w.CloseWithError(cmp.Or(addToTar(archive, files, file, packedRoot), archive.Close()))
	}()
	return r, nil
}

func addToTar(archive *tar.Writer, files *filesys.FS, file filesys.File, name string) error {
	if file.Dir {
		inside, err := files.List(file.Path)
		err = cmp.Or(err, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name}))
		for i := 0; err == nil && i < len(inside); i++ {
			err = addToTar(archive, files, inside[i], path.Join(name, path.Base(inside[i].Path)))
		}
		return err
	}
	if file.Size < 0 {
		return fmt.Errorf("%s is a pipe, a device or a broken link", file.Path)
	}
	content, err := files.Open(file.Path, 0)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: file.Size}); err != nil {
		return err
	}
	_, err = io.Copy(archive, content)
	return err
}

// linkFiles fills the working folder.
func (a *attempt) linkFiles() error {
	for i, file := range a.Files {
		digest := a.t.SideFiles[i]
		dir := filepath.Join(a.t.Host.Dir, "shipped", string(digest))
		if err := unpackOnce(a.t.Context, a.t.Blob(digest), cmp.Or(file.Archive, ".tar"), dir); err != nil {
			return fmt.Errorf("unpack %s: %w", file.Path, err)
		}
		if file.Archive == "" {
			dir = filepath.Join(dir, packedRoot)
		}
		// Python and Node follow a symbolic link, and then seek a script's modules beside
		// its target. So only folders get one.
		link := os.Link
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			link = os.Symlink
		}
		if err := link(dir, filepath.Join(a.dir, file.Link)); err != nil {
			return err
		}
	}
	return nil
}

// unpackOnce makes dir, whole, for all of an executor's attempts.
func unpackOnce(t *task.Context, archive, extension, dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	draft := filepath.Join(t.Dir, "unpacking")
	defer os.RemoveAll(draft)
	if err := errors.Join(os.Mkdir(draft, 0o700), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	err := unpack(archive, extension, draft, func() error {
		t.Meter.Tick()
		return t.Err()
	})
	if err != nil {
		return err
	}
	if err := os.Rename(draft, dir); !errors.Is(err, os.ErrExist) && !errors.Is(err, syscall.ENOTEMPTY) {
		return err
	}
	return nil // another attempt was quicker
}
