package jobtracker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

// orphanAge is how long blobs stay that belong to no application, as when a driver
// died before it opened one, or this member was down when it ended.
const orphanAge = time.Hour

func (s *Server) serveBlob(w http.ResponseWriter, r *http.Request) {
	app, digest := wire.AppID(r.PathValue("app")), wire.Digest(r.PathValue("digest"))
	switch r.Method {
	case http.MethodPut:
		if s.secret.Admit(w, r, operators...) {
			if err := s.blobs.Put(app, digest, r.Body); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
		}
	case http.MethodGet, http.MethodHead:
		if s.secret.Admit(w, r, wire.Daemon, wire.Operator, wire.AppRole(app)) {
			s.sendBlob(w, r, app, digest)
		}
	default:
		http.Error(w, "a blob is put or got", http.StatusMethodNotAllowed)
	}
}

func (s *Server) sendBlob(w http.ResponseWriter, r *http.Request, app wire.AppID, digest wire.Digest) {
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

// copyBlobs gives a new member the blobs of running applications, which would
// otherwise be lost as the old members are replaced.
func (s *Server) copyBlobs(ctx context.Context, to wire.Member) error {
	defer s.peers.Close()
	stored, _ := fs.Glob(os.DirFS(string(s.blobs)), "*/[0-9a-f]*") // the pattern is well formed
	for _, name := range stored {
		app, digest, _ := strings.Cut(name, "/")
		url := to.URL + wire.BlobPath(wire.AppID(app), wire.Digest(digest))
		answer, err := s.peers.Do(ctx, http.MethodHead, url, nil)
		if wire.Refused(err, http.StatusNotFound) {
			var file *os.File
			if file, err = os.Open(filepath.Join(string(s.blobs), name)); err == nil {
				answer, err = s.peers.Do(ctx, http.MethodPut, url, file) // which closes it
			}
		}
		if err == nil {
			_ = answer.Close()
		} else if !errors.Is(err, fs.ErrNotExist) { // released meanwhile
			return fmt.Errorf("%s is a member, but lacks files of application %s, so add it again: %w", to.Name, app, err)
		}
	}
	return nil
}

// dropBlobs removes the blobs that a logged entry makes useless.
func (s *Server) dropBlobs(entry ledger.Entry) {
	switch {
	case entry.Release != nil:
		s.blobs.Release(*entry.Release)
	case entry.Retire != "":
		_ = s.blobs.End(entry.Retire) // what stays is swept later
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
			continue // its ledger may be far behind
		}
		folders, _ := os.ReadDir(string(s.blobs)) // there may be none yet
		for _, folder := range folders {
			app := wire.AppID(folder.Name())
			if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > orphanAge && !s.replica.HasApp(app) {
				_ = s.blobs.End(app)
			}
		}
	}
}
