package mapreduce

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tandem/configs"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/base/flags"
	"example.com/tandem/internal/runtime/define"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/mapreduce/internal/chainstate"
)

// A built is a definition with its argument, on the driver. It has touched no file yet.
type built struct {
	app  *driver.App
	call define.Call
	job  job
	dir  string // of the output, resolved
}

func build(app *driver.App, call define.Call) (*built, error) {
	j, err := definitions.Build(call)
	if err != nil {
		return nil, err
	}
	if err := j.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", call.Name, err)
	}
	dir, err := app.FS().Resolve(j.dir)
	if err != nil {
		return nil, fmt.Errorf("%s: its output: %w", call.Name, err)
	}
	return &built{app, call, j, dir}, nil
}

// config returns the settings that the job runs with.
func (b *built) config() configs.Job {
	if b.job.tune != nil {
		return b.job.tune(b.app.Config().Job)
	}
	return b.app.Config().Job
}

func (b *built) run(ctx context.Context, dir string) (totals, error) {
	s := b.newSubmission()
	defer s.release(ctx)
	err := s.prepare(ctx, dir)
	var result *driver.Result
	if err == nil {
		result, err = b.app.Run(ctx, s.wire)
	}
	if err != nil {
		return totals{}, s.abandon(err)
	}
	return total(result), nil
}

// detach leaves the job's blobs and map output to go with the application.
func (b *built) detach(ctx context.Context) (id string, err error) {
	s := b.newSubmission()
	if err = s.prepare(ctx, b.dir); err == nil {
		err = b.app.Detach(ctx, s.wire)
	}
	if err != nil {
		s.release(ctx)
		return "", s.abandon(err)
	}
	return string(s.wire.ID), nil
}

// abandon removes the output of a job that failed with err. The job's own clean-up
// does the same, but there may have been no tracker to run it.
func (s *submission) abandon(err error) error {
	if s.spec.Claim.Dir == "" {
		return err
	}
	if abortErr := s.spec.Claim.Abort(s.app.FS()); abortErr != nil {
		return errors.Join(err, fmt.Errorf("remove the unfinished output: %w", abortErr))
	}
	return err
}

func (b *built) inputFS(ctx context.Context) *hdfsio.FS {
	if b.job.hadoopGlobs {
		return b.app.FS().WithContext(ctx).WithHadoopGlobs()
	}
	return b.app.FS().WithContext(ctx)
}

func (b *built) paths() (inputs []string, output string) {
	for _, in := range slices.Concat(b.job.inputs, b.job.sideInputs) {
		inputs = append(inputs, in.paths...)
	}
	for _, path := range b.job.sideFiles {
		inputs = append(inputs, filesUnder(b.app.FS(), path)...)
	}
	return inputs, b.dir
}

// filesUnder returns all the files in a folder, even those that an input would leave
// out, or else the path itself.
func filesUnder(files *hdfsio.FS, path string) []string {
	inside, _ := files.List(path) // it may be a file, or not be made yet
	if len(inside) == 0 {
		return []string{path}
	}
	var paths []string
	for _, file := range inside {
		if file.Dir {
			paths = append(paths, filesUnder(files, file.Path)...)
		} else {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (b *built) recipe() chainstate.Recipe {
	// An executor would refuse an outline that differs for any reason but the
	// argument, and a reused step must not get round that.
	argument := append(slices.Clip(b.call.Argument), strings.Join(b.job.outline, "\n")...)
	recipe := chainstate.Recipe{Job: b.call.Name, Code: string(b.app.Binary()), Argument: fmt.Sprintf("%x", sha256.Sum256(argument))}
	if values := flags.Capture(); values != nil {
		recipe.Flags = fmt.Sprintf("%x", sha256.Sum256(values))
	}
	if b.job.runReduce != nil && b.job.reducers == 0 {
		recipe.Settings = fmt.Sprint("reducers=", b.config().Reducers)
	}
	return recipe
}
