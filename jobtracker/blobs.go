package jobtracker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/jobtracker/internal/ledger"
)

// orphanAge is how long blobs stay that belong to no application or running job, as when
// a driver died before it opened one, or this member was down when it ended.
const orphanAge = time.Hour

func (s *Server) serveBlob(w http.ResponseWriter, r *http.Request) {
	app, digest := wire.AppID(r.PathValue("app")), wire.Digest(r.PathValue("digest"))
	switch r.Method {
	case http.MethodPut:
		if s.secret.Admit(w, r, operators...) {
			if err := s.putBlob(app, digest, r.Body); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
		}
	case http.MethodGet, http.MethodHead:
		if s.secret.Admit(w, r, wire.Daemon, wire.Operator, wire.AppRole(app)) {
			s.getBlob(w, r, app, digest)
		}
	default:
		http.Error(w, "a blob is put or got", http.StatusMethodNotAllowed)
	}
}

// putBlob stores a blob. A job's stages are as durable as the log that they are left out of.
func (s *Server) putBlob(folder wire.AppID, digest wire.Digest, content io.Reader) error {
	err := s.blobs.Put(folder, digest, content)
	if err == nil && s.durable && strings.HasPrefix(string(folder), jobFolderPrefix) {
		return s.blobs.Sync(folder, digest)
	}
	return err
}

func (s *Server) getBlob(w http.ResponseWriter, r *http.Request, app wire.AppID, digest wire.Digest) {
	path, err := s.blobs.Path(app, digest)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		http.Error(w, s.self.Name+" has no such blob", http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		http.ServeFile(w, r, path)
	}
}

func (s *Server) sendBlobTo(ctx context.Context, url string, folder wire.AppID, digest wire.Digest) error {
	return blob.Send(ctx, s.peers, url, folder, digest, func() (io.ReadCloser, error) {
		return os.Open(filepath.Join(s.blobs.Dir(folder), string(digest)))
	})
}

// copyBlobs gives a member the blobs of running applications and jobs, which would
// otherwise be lost as the members that have them are replaced.
func (s *Server) copyBlobs(ctx context.Context, to wire.Member) error {
	stored, _ := fs.Glob(os.DirFS(string(s.blobs)), "*/[0-9a-f]*") // The pattern is well formed.
	for _, name := range stored {
		folder, digest, _ := strings.Cut(name, "/")
		err := s.sendBlobTo(ctx, to.URL, wire.AppID(folder), wire.Digest(digest))
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // It may have been released meanwhile.
			return fmt.Errorf("%s lacks files of %s: %w", to.Name, folder, err)
		}
	}
	return nil
}

// dropBlobs removes the blobs that a logged entry makes useless.
func (s *Server) dropBlobs(entry ledger.Entry) {
	switch {
	case entry.Release != nil:
		s.blobs.Release(*entry.Release)
	case entry.End != "" && entry.Offloaded != nil:
		_ = s.blobs.End(jobFolder(entry.End)) // What stays is swept later.
	case entry.Retire != "":
		_ = s.blobs.End(entry.Retire) // What stays is swept later.
	}
}

func (s *Server) sweepBlobs() {
	for {
		select {
		case <-s.stop:
			return
		case <-time.After(orphanAge / 4):
		}
		if s.replica.Leader().Name == "" {
			continue // This member's ledger may be far behind.
		}
		folders, _ := os.ReadDir(string(s.blobs)) // The folder may not exist yet.
		for _, folder := range folders {
			app := wire.AppID(folder.Name())
			if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > orphanAge && !s.inUse(app) {
				_ = s.blobs.End(app)
			}
		}
	}
}

func (s *Server) inUse(folder wire.AppID) (used bool) {
	s.replica.View(func(l *ledger.Ledger) {
		id, isJob := strings.CutPrefix(string(folder), jobFolderPrefix)
		job := l.Jobs[wire.JobID(id)]
		used = l.Apps[folder] != nil || isJob && job != nil && job.State == wire.Running
	})
	return used
}
