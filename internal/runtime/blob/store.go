// Package blob keeps the files that a driver ships to its tasks: its binary, side
// files and broadcast values. Each is named by its digest.
package blob

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/base/wire"
)

// Sum returns the digest of what r holds. Every driver sums its own binary as it
// starts, for which SHA-256 would take up to 0.2 s. The digest need only catch
// accidents: whoever may store a blob may already run any code on the trackers.
func Sum(r io.Reader) (wire.Digest, error) {
	hash := xxh3.New128()
	_, err := io.Copy(hash, r)
	return wire.Digest(hex.EncodeToString(hash.Sum(nil))), err
}

// A Binary is a program's file.
type Binary struct {
	Path   string
	Digest wire.Digest
}

// Self returns the running program.
var Self = sync.OnceValues(func() (Binary, error) {
	path, err := os.Executable()
	if runtime.GOOS == "linux" {
		// This stays the running program when a rebuild replaces its file.
		path, err = fmt.Sprintf("/proc/%d/exe", os.Getpid()), nil
	}
	if err != nil {
		return Binary{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Binary{}, err
	}
	defer file.Close()
	digest, err := Sum(file)
	return Binary{path, digest}, err
})

// A Store is a folder with a folder of blobs for each application.
type Store string

// Dir returns the folder of an application's blobs.
func (s Store) Dir(app wire.AppID) string { return filepath.Join(string(s), string(app)) }

// Path returns a blob's file, or an error that is fs.ErrNotExist. Every store
// has the running program, so an embedded cluster copies no binary.
func (s Store) Path(app wire.AppID, digest wire.Digest) (string, error) {
	if !wire.ValidName(app) || !wire.ValidName(digest) {
		return "", fmt.Errorf("blob %q of %q: %w", digest, app, os.ErrNotExist)
	}
	path := filepath.Join(s.Dir(app), string(digest))
	_, err := os.Stat(path)
	if err != nil {
		if self, selfErr := Self(); selfErr == nil && self.Digest == digest {
			return self.Path, nil
		}
	}
	return path, err
}

// partial starts the name of a blob that is still arriving.
const partial = ".partial-"

// List returns the blobs that are stored for an application.
func (s Store) List(app wire.AppID) (digests []wire.Digest) {
	entries, _ := os.ReadDir(s.Dir(app)) // The folder may not exist.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), partial) {
			digests = append(digests, wire.Digest(entry.Name()))
		}
	}
	return digests
}

// ErrDamaged says that a blob's content doesn't have its digest.
var ErrDamaged = errors.New("is damaged")

// Read returns a blob's content, having checked it.
func (s Store) Read(app wire.AppID, digest wire.Digest) ([]byte, error) {
	path, err := s.Path(app, digest)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if got, _ := Sum(bytes.NewReader(content)); got != digest { // Reading memory can't fail.
		return nil, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return content, nil
}

// Sync makes a stored blob survive a power cut.
func (s Store) Sync(app wire.AppID, digest wire.Digest) error {
	for _, path := range []string{filepath.Join(s.Dir(app), string(digest)), s.Dir(app), string(s), filepath.Dir(string(s))} {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Put stores a blob, if r's content has that digest.
func (s Store) Put(app wire.AppID, digest wire.Digest, r io.Reader) error {
	if !wire.ValidName(app) {
		return fmt.Errorf("%q is not an application's id", app)
	}
	if err := os.MkdirAll(s.Dir(app), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.Dir(app), partial)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	got, err := Sum(io.TeeReader(io.LimitReader(r, wire.MaxBlob), file))
	if err := errors.Join(err, file.Chmod(0o500), file.Close()); err != nil {
		return err
	}
	if got != digest {
		return fmt.Errorf("blob %q %w: it arrived with digest %s", digest, ErrDamaged, got)
	}
	return os.Rename(file.Name(), filepath.Join(s.Dir(app), string(got)))
}

// Release removes the blobs that r names.
func (s Store) Release(r wire.Release) {
	for _, digest := range r.Blobs {
		if wire.ValidName(r.App) && wire.ValidName(digest) {
			_ = os.Remove(filepath.Join(s.Dir(r.App), string(digest))) // The blob may never have come here.
		}
	}
}

// End removes an application's blobs.
func (s Store) End(app wire.AppID) error {
	if !wire.ValidName(app) {
		return nil
	}
	return os.RemoveAll(s.Dir(app))
}
