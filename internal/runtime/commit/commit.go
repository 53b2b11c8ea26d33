// Package commit gives a job its output folder, in the same way for both engines: the
// folder ends up whole, with _SUCCESS, or not there at all.
//
// A driver takes the folder with [Claim], and ships [Output.Folder] to the tasks, which
// write there through package records. It then calls either [Output.AddStages], to commit
// within the job, or [Output.AddCleanup] and later [Output.CommitWinners]. It passes any
// error through [Output.Abandon]. How files are published is up to the folder's file system.
package commit

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// An Output is a driver's claim on a folder.
type Output struct {
	Folder filesys.Output
	app    *driver.App
}

// Claim makes dir for a job's output. files is the application's file system, or a view
// of it with the job's settings for new files. If dir exists the error matches fs.ErrExist.
func Claim(app *driver.App, files *filesys.FS, dir string, job wire.JobID) (*Output, error) {
	folder, err := files.Claim(dir, string(job))
	if err != nil {
		return nil, err
	}
	return &Output{folder, app}, nil
}

// AddStages ends a job with a stage that publishes what the winners of the writers' stages
// wrote, and gives it its clean-up. Such a job needs no more from its driver.
func (o *Output) AddStages(job *wire.Job, writers []wire.StageID) {
	stage := commitStage(o.app.NewStage(), spec{Folder: o.Folder})
	stage.Needs = writers
	job.Stages = append(job.Stages, stage)
	o.AddCleanup(job)
}

// AddCleanup makes a job give the folder up if it fails or is killed.
func (o *Output) AddCleanup(job *wire.Job) {
	job.Cleanup = new(newStage(o.app.NewStage(), abortKind, spec{Folder: o.Folder}))
}

// CommitWinners runs a job of the given name, which publishes what the winners of an
// earlier job wrote.
func (o *Output) CommitWinners(ctx context.Context, name string, winners []wire.Outcome) error {
	s := spec{Folder: o.Folder}
	for _, winner := range winners {
		s.Winners, s.Files = append(s.Winners, winner.Attempt.String()), append(s.Files, winner.Files)
	}
	job := o.app.NewJob(name)
	job.Stages = []wire.Stage{commitStage(o.app.NewStage(), s)}
	o.AddCleanup(&job)
	_, err := o.app.Run(ctx, job)
	return err
}

// Abandon removes the unfinished output if err isn't nil, and returns err. A job's clean-up
// does the same, but the job may not have been submitted, or had a tracker to run that on.
// A nil Output has nothing to remove.
func (o *Output) Abandon(err error) error {
	if o == nil || err == nil {
		return err
	}
	if abortErr := o.Folder.Abort(o.app.FS()); abortErr != nil {
		return errors.Join(err, fmt.Errorf("remove the unfinished output: %w", abortErr))
	}
	return err
}
