// Package rawjob is the seam between package mapreduce and package streaming, whose
// tasks talk to other programs and so can't be put together from Go functions.
package rawjob

import (
	"io"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
)

// A Job brings its own task bodies. Package mapreduce plans, ships, commits and
// chains it like any other.
type Job struct {
	Name   string // as pages and errors show it
	Input  records.Input[string]
	Output string
	// FileSettings are Hadoop's, as hdfsio.FS.With takes them.
	FileSettings map[string]string

	// Tune returns the settings that this job runs with, given the application's.
	Tune func(configs.Job) configs.Job
	// Split divides the input's files. It is given the options that other jobs use.
	Split func(files *hdfsio.FS, options hdfsio.SplitOptions) ([]hdfsio.Split, error)

	// SideFiles are sent to the task trackers, as Pack gives them.
	SideFiles []string
	Pack      func(files *hdfsio.FS, i int) (io.ReadCloser, error)

	Map    func(t Task, splits []hdfsio.Split) error
	Reduce func(t Task) error // nil if the job is map-only
}

// A Task is an attempt, with what the driver has settled about its job.
type Task struct {
	*task.Context
	Claim     hdfsio.Output
	Maps      wire.StageID
	Reducers  int
	Timeout   time.Duration // without progress; 0 is none
	Compress  bool          // the map output
	SideFiles []wire.Digest // in the order of the Job's
	Count     func(name string, n int64)
}
