package jobtracker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// A large job's stages are kept in a blob, and the log has only its digest. The leader puts
// the blob on a majority before it logs the job, a new leader fetches it from whichever
// member has it, and each member deletes it when it applies the job's end.

// jobFolderPrefix starts the name of a job's folder among the applications' folders of blobs.
const jobFolderPrefix = "job."

func jobFolder(id wire.JobID) wire.AppID { return jobFolderPrefix + wire.AppID(id) }

// submit admits a job, having offloaded its stages if they are large. That goes on if the
// driver tires of waiting, and its next call waits for it.
func (l *leader) submit(ctx context.Context, job wire.Job) error {
	if !scheduler.ShouldOffload(&job) {
		_, err := l.step(func(s *scheduler.Scheduler) error { return s.Submit(job, "") })
		return err
	}
	done := make(chan struct{})
	defer close(done)
	for {
		if _, underWay := l.offloading.LoadOrStore(job.ID, done); !underWay {
			break
		}
		if err := l.awaitOffload(ctx, job.ID); err != nil {
			return err
		}
	}
	defer l.offloading.Delete(job.ID)
	var isNew bool
	_, err := l.step(func(s *scheduler.Scheduler) (err error) {
		isNew, err = s.Admits(&job)
		return err
	})
	if !isNew {
		return err
	}
	digest, err := l.server.offload(context.WithoutCancel(ctx), &job)
	if err != nil {
		return wire.Refuse(http.StatusServiceUnavailable, "store the stages of job %s: %v", job.ID, err)
	}
	_, err = l.step(func(s *scheduler.Scheduler) error { return s.Submit(job, digest) })
	return err
}

// awaitOffload waits for a submission of the job that is under way, if there is one.
func (l *leader) awaitOffload(ctx context.Context, id wire.JobID) error {
	if done, underWay := l.offloading.Load(id); underWay {
		select {
		case <-done.(chan struct{}):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (s *Server) offload(ctx context.Context, job *wire.Job) (wire.Digest, error) {
	encoded, err := json.Marshal(job.Stages)
	if err != nil {
		return "", err
	}
	folder := jobFolder(job.ID)
	digest, _ := blob.Sum(bytes.NewReader(encoded)) // Reading memory can't fail.
	// This copy is made first, so that a member which is added meanwhile gets one either way.
	if err := s.putBlob(folder, digest, bytes.NewReader(encoded)); err != nil {
		return "", err
	}
	var urls []string
	for _, member := range s.replica.Members() {
		urls = append(urls, member.URL)
	}
	return digest, blob.OnMajority(ctx, urls, func(ctx context.Context, url string) error {
		if url == s.self.URL {
			return nil
		}
		return s.sendBlobTo(ctx, url, folder, digest)
	})
}

// load gives the scheduler a job's offloaded stages. It goes on trying while a member
// that may have them is out of reach.
func (l *leader) load(ctx context.Context, id wire.JobID, digest wire.Digest) {
	for wanted := true; wanted; {
		stages, lost, err := l.server.readStages(ctx, jobFolder(id), digest)
		if err != nil {
			l.server.log.Warn("couldn't read a job's stages", "job", id, "error", err)
		}
		wanted = false
		l.notify(func(s *scheduler.Scheduler) {
			switch {
			case err == nil:
				s.Load(id, stages)
			case lost:
				s.LoadFailed(id, err)
			default:
				wanted = s.Running(id)
			}
		})
		if wanted {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}
}

// readStages leaves a copy of the blob here, for members that are added later. If it
// fails, lost says that every member has answered and none has a whole copy.
func (s *Server) readStages(ctx context.Context, folder wire.AppID, digest wire.Digest) (stages []wire.Stage, lost bool, err error) {
	var failures []error
	lost = true
	encoded, err := s.blobs.Read(folder, digest)
	for _, member := range s.replica.Members() {
		if err == nil || member.Name == s.self.Name {
			continue
		}
		fetchErr := s.blobs.Fetch(ctx, s.peers, member.URL, folder, digest)
		if fetchErr == nil {
			encoded, err = s.blobs.Read(folder, digest)
			continue
		}
		failures = append(failures, fmt.Errorf("%s: %w", member.Name, fetchErr))
		lost = lost && (wire.Refused(fetchErr, http.StatusNotFound) || errors.Is(fetchErr, blob.ErrDamaged))
	}
	if err != nil {
		lost = lost && (errors.Is(err, os.ErrNotExist) || errors.Is(err, blob.ErrDamaged))
		return nil, lost, errors.Join(append(failures, err)...)
	}
	err = json.Unmarshal(encoded, &stages)
	return stages, err != nil, err
}
