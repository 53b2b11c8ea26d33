// Package streaming runs Hadoop Streaming jobs, whose mappers and reducers are
// programs that read lines and print lines.
//
// [Parse] takes the arguments of `hadoop jar hadoop-streaming.jar`. The job then runs
// by itself, or as a step of a chain beside jobs written in Go, and writes the part
// files that Hadoop would. docs/streaming.md is the manual.
package streaming

import (
	"context"
	"errors"
	"slices"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/mapreduce"
)

// A Job is a streaming job whose options have been checked.
type Job struct {
	spec  spec
	notes []string
}

// Parse reads Hadoop Streaming's arguments. It refuses, by name, an option that would
// change the result and isn't supported.
func Parse(args ...string) (*Job, error) {
	o, err := readOptions(args)
	if err != nil {
		return nil, err
	}
	s, notes, err := o.spec()
	if err != nil {
		return nil, err
	}
	return &Job{s, notes}, nil
}

// Notes tells of the options that are ignored, because they only tune Hadoop.
func (j *Job) Notes() []string { return slices.Clone(j.notes) }

// Run runs the job to its end. If it fails, or ctx ends first, it leaves no output.
// A script's counters are in the result as GROUP.NAME.
func (j *Job) Run(ctx context.Context, app *tandem.App) (mapreduce.Result[string], error) {
	for _, file := range j.spec.Files {
		if _, err := app.FS().Stat(file.Path); err != nil {
			return mapreduce.Result[string]{}, usageError{err}
		}
	}
	return definition.Run(ctx, app, j.spec)
}

// Start adds the job to a chain, as [mapreduce.Definition.Start] does. The step runs
// again if its arguments, its input or a file that it ships has changed.
func (j *Job) Start(c *mapreduce.Chain) *mapreduce.Step[string] { return definition.Start(c, j.spec) }

// A usageError is a mistake that Hadoop finds before it tries to launch the job.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// ExitStatus returns the status with which Hadoop Streaming would exit, given an
// error from [Job.Run].
func ExitStatus(err error) int {
	_, failed := errors.AsType[*wire.Failure](err)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return 6
	case failed || misused:
		return 1
	}
	return 5
}

// definition has package mapreduce's type, so that its jobs can be steps of that package's chains.
var definition = (*mapreduce.Definition[spec, string])(mapred.Define("streaming job", func(s spec) mapred.Job {
	job := mapred.Job{
		Name: s.Name, Inputs: []mapred.Input{{Paths: s.Inputs, Split: s.split}}, HadoopGlobs: true,
		Output: s.Output, FileSettings: s.FileSettings, Configure: s.configure,
		Map: s.mapTask, MapsWriteFiles: true, // scripts may write to mapreduce.task.output.dir
	}
	for _, file := range s.Files {
		job.SideFiles = append(job.SideFiles, mapred.SideFile{Path: file.Path, Open: file.pack})
	}
	if s.Reducers != 0 {
		job.Reduce = s.reduceTask
	}
	return job
}))

func (s *spec) configure(config configs.Job) configs.Job {
	config.Reducers = max(config.Reducers, 1)
	if s.Reducers != unset {
		config.Reducers = s.Reducers
	}
	if s.Attempts != unset {
		config.MaxAttempts = s.Attempts
	}
	if s.Timeout != unset {
		config.TaskTimeout = s.Timeout
	}
	config.Backups = config.Backups && s.Backups
	config.CompressMapOutput = config.CompressMapOutput || s.CompressMapOutput
	return config
}
