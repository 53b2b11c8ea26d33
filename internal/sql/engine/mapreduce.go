package engine

import (
	"cmp"
	"context"
	"fmt"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
)

// A jobRunner runs a query as MapReduce jobs, one after another.
type jobRunner struct{ *engine }

func (r jobRunner) stream(ctx context.Context, q *query) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		jobs := layOut(&q.Plan)
		dir, remove, err := r.workDir(ctx, q, "")
		if err != nil {
			return err
		}
		defer remove()
		if err := r.runJobs(ctx, q, jobs, dir, nil); err != nil {
			return err
		}
		return records.Scan(ctx, r.app.FS(), jobFiles(dir, len(jobs)-1), func(blocks []Block) error { return yieldEach(blocks, Block.batch, yield) })
	}
}

func (r jobRunner) write(ctx context.Context, q *query, to plan.Destination) error {
	jobs := layOut(&q.Plan)
	if len(jobs) == 1 {
		return r.runJobs(ctx, q, jobs, "", &to)
	}
	dir, remove, err := r.workDir(ctx, q, to.Dir)
	if err != nil {
		return err
	}
	defer remove()
	return r.runJobs(ctx, q, jobs, dir, &to)
}

// runJobs has the last job write to a destination, unless that is nil.
func (r jobRunner) runJobs(ctx context.Context, q *query, jobs []job, workDir string, to *plan.Destination) error {
	return r.withStepsAsFiles(ctx, q, func(q *query) error { return r.runEach(ctx, q, jobs, workDir, to) })
}

func (r jobRunner) runEach(ctx context.Context, q *query, jobs []job, workDir string, to *plan.Destination) error {
	asked := requestOf(ctx)
	q.earlierJobs = asked.jobsSoFar()
	shown := r.showPlan(r, q, "")
	for i, j := range jobs {
		name, ctx := r.showingJob(ctx, asked, q, shown, i)
		argument := jobArgument{Plan: q.Plan, Job: j, Name: name, Number: i, WorkDir: workDir, Measuring: q.measuring}
		if i == len(jobs)-1 {
			argument.To = to
		}
		built, err := jobDefinition.Plan(r.app, argument)
		if err == nil {
			_, err = built.Run(ctx, built.Output())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// workDir makes the folder for the files between jobs, near the query's first input or else its output.
func (e *engine) workDir(ctx context.Context, q *query, output string) (dir string, remove func(), err error) {
	input, err := e.firstFile(ctx, q)
	if err != nil {
		return "", nil, err
	}
	return makeScratch(ctx, e.app, q.Settings, cmp.Or(input, output))
}

// firstFile returns the path of the first file that a query reads, or "".
func (e *engine) firstFile(ctx context.Context, q *query) (string, error) {
	scans := e.fileScans(&q.Plan)
	if len(scans) == 0 {
		return "", nil
	}
	files, err := inputOf(scans[0]).Files(e.app.FS().WithContext(ctx))
	if err != nil || len(files) == 0 {
		return "", err
	}
	return files[0].Path, nil
}

func makeScratch(ctx context.Context, app *driver.App, settings Settings, near string) (dir string, remove func(), err error) {
	if dir, remove, err = mapred.MakeWorkDir(ctx, app, settings.ScratchDir, near); err != nil {
		return "", nil, fmt.Errorf("make a scratch folder (spark.tandem.scratch.dir chooses its place): %w", err)
	}
	return dir, remove, nil
}

func (jobRunner) summary(p *physical.Plan) string {
	return fmt.Sprintf("MapReduce runs this as %s, and keeps nothing in memory between jobs or queries.", plural(len(layOut(p)), "job"))
}

func (q *query) jobNumber(index int) int { return q.earlierJobs + index + 1 }

func (jobRunner) describe(x *explainer) {
	jobs, sources := layOut(&x.Plan), sourcesOf{Plan: &x.Plan}
	for i, j := range jobs {
		x.part(wire.PlanPart{Title: fmt.Sprint("Job ", x.jobNumber(i)), Job: x.jobNumber(i)})
		for _, side := range j.Sides {
			x.line(0, "Side input: the files of job %d, which hold the rows of stage %d", x.jobNumber(side.Job), side.Stage+1)
		}
		for _, in := range j.Inputs {
			describeMap(x, in, sources.at(in.fragment), j.Reduce != nil)
		}
		if f := j.Reduce; f != nil {
			x.line(0, "Reduce, stage %d: %s", f.Stage+1, x.tasks(sources.at(*f)))
			x.operators(1, f.Stage, sources.at(*f))
		}
		if i < len(jobs)-1 {
			x.line(0, "Write the rows as files, for a later job")
		} else {
			x.line(0, "Write the result as files, which the driver reads")
		}
	}
}

func describeMap(x *explainer, in mapInput, from physical.Source, sends bool) {
	depth := 1
	if in.Job == noJob {
		x.line(0, "Map, stage %d: %s", in.Stage+1, x.tasks(from))
	} else {
		x.line(0, "Map: a task for each split of the files of job %d", x.jobNumber(in.Job))
	}
	if sends {
		x.line(depth, "%s", x.exchange(in.Stage))
		depth++
	}
	if in.Job == noJob {
		x.operators(depth, in.Stage, from)
	} else {
		x.line(depth, "Read the rows of stage %d from those files", in.Stage+1)
	}
}
