package tasktracker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/executor"
)

// An app is what a tracker holds for one application. Tracker.mu guards it.
type app struct {
	wire.App
	executor *runningExecutor              // nil until an attempt needs one
	fetching map[wire.Digest]chan struct{} // closed when that blob's fetch ends, so that it comes once
	busy     sync.WaitGroup                // whatever may yet write in its folders
}

func (t *Tracker) appDir(id wire.AppID) string {
	return filepath.Join(t.scratch.Path, "apps", string(id))
}

func (t *Tracker) outputs(id wire.AppID) task.OutputDir {
	return task.OutputDir(filepath.Join(t.appDir(id), "outputs"))
}

// fetch returns the file of a blob, which any job tracker may have.
func (t *Tracker) fetch(ctx context.Context, a *app, digest wire.Digest) (string, error) {
	if path, err := t.blobs.Path(a.ID, digest); err == nil {
		return path, nil
	}
	t.mu.Lock()
	for a.fetching[digest] != nil {
		fetched := a.fetching[digest]
		t.mu.Unlock()
		select {
		case <-fetched:
		case <-ctx.Done():
			return "", ctx.Err()
		}
		t.mu.Lock()
	}
	a.fetching[digest] = make(chan struct{})
	t.mu.Unlock()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		close(a.fetching[digest])
		delete(a.fetching, digest)
	}()
	var failures []error
	for _, url := range t.cluster.Ordered() {
		if _, err := t.blobs.Path(a.ID, digest); err == nil {
			break
		}
		failures = append(failures, t.blobs.Fetch(ctx, t.cluster.Client, url, a.ID, digest))
	}
	path, err := t.blobs.Path(a.ID, digest)
	if err != nil {
		return "", fmt.Errorf("fetch the application's files: %w", errors.Join(failures...))
	}
	return path, nil
}

// files lists what a release could free of an application's files.
func (t *Tracker) files(a *app) wire.Release {
	held := wire.Release{App: a.ID}
	stages, _ := os.ReadDir(string(t.outputs(a.ID))) // The folder may not exist.
	for _, entry := range stages {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			held.Stages = append(held.Stages, wire.StageID(id))
		}
	}
	held.Blobs = slices.DeleteFunc(t.blobs.List(a.ID), func(digest wire.Digest) bool { return digest == a.Binary })
	return held
}

func (t *Tracker) release(a *app, release wire.Release) {
	for _, stage := range release.Stages {
		t.discard(t.outputs(a.ID).Stage(stage))
	}
	t.blobs.Release(release)
	if a.executor != nil {
		a.executor.Send(executor.Command{Release: &release})
	}
}

// discard frees a name at once, and what it named in the background: deleting
// gigabytes takes a while, and the next order may want the name again.
func (t *Tracker) discard(path string) {
	t.discarded++
	trash := filepath.Join(t.scratch.Path, fmt.Sprint("trash-", t.discarded))
	if os.Rename(path, trash) == nil {
		t.background.Go(func() { t.logIfFailed("remove scratch files", os.RemoveAll(trash)) })
	}
}

func (t *Tracker) end(a *app) {
	delete(t.apps, a.ID)
	for _, at := range t.running {
		if at.app == a {
			at.cancel()
		}
	}
	if a.executor != nil {
		a.executor.stop("its application ended")
	}
	t.background.Go(func() {
		a.busy.Wait()
		t.logIfFailed("remove an application's files", errors.Join(os.RemoveAll(t.appDir(a.ID)), t.blobs.End(a.ID)))
	})
}

func (t *Tracker) logIfFailed(what string, err error) {
	if err != nil {
		t.options.Log.Warn("could not "+what, "error", err)
	}
}
