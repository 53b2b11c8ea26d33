package engine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/pipeline"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
)

// A jobArgument is what one of a query's jobs is built from, on the driver and in each task.
type jobArgument struct {
	Plan    physical.Plan
	Job     job
	Name    string
	Number  int
	WorkDir string
	To      *plan.Destination // nil if it writes to the work folder

	Measuring pipeline.Measuring
}

var jobDefinition = mapred.Define(definitionName, func(a jobArgument) mapred.Job {
	return (&jobBuilder{a, sourcesOf{Plan: &a.Plan}}).build()
})

type jobBuilder struct {
	jobArgument
	sources sourcesOf
}

// jobDir returns the folder of a job's files.
func jobDir(workDir string, job int) string { return filesys.Join(workDir, fmt.Sprint("job-", job+1)) }

func jobFiles(workDir string, job int) records.Input[Block] {
	return records.Records[Block]([]string{jobDir(workDir, job)})
}

func (b *jobBuilder) build() mapred.Job {
	j := mapred.Job{Name: b.Name, Map: b.runMap}
	for _, in := range b.Job.Inputs {
		j.Inputs = append(j.Inputs, b.input(in))
		if in.Job == noJob {
			j.Blobs = append(j.Blobs, b.Plan.Stages[in.Stage].Blobs...)
		}
		if b.Plan.Stages[in.Stage].To.Kind == physical.ByRange && b.Job.Reduce != nil {
			j.SampleKeys = b.sample
		}
	}
	for _, side := range b.Job.Sides {
		j.SideInputs = append(j.SideInputs, mapred.InputOf(jobFiles(b.WorkDir, side.Job)))
	}
	if b.Job.Reduce != nil {
		j.Reduce, j.Reducers = b.runReduce, b.sources.at(*b.Job.Reduce).Partitions
		j.Blobs = append(j.Blobs, b.Plan.Stages[b.Job.Reduce.Stage].Blobs...)
	}
	if b.To == nil {
		j.Output = jobDir(b.WorkDir, b.Number)
		return j
	}
	out := source.Output(*b.To, resultSchema(&b.Plan))
	terms := out.Terms()
	j.Output, j.Overwrite, j.PartitionBy, j.AllowEmpty, j.Err = out.Dir(), terms.Overwrite, terms.PartitionBy, terms.AllowEmpty, out.Err()
	return j
}

func (b *jobBuilder) input(in mapInput) mapred.Input {
	if in.Job != noJob {
		files := jobFiles(b.WorkDir, in.Job)
		input := mapred.InputOf(files)
		if b.Plan.Stages[in.Stage].To.Kind == physical.Merge { // It merges the partitions that the earlier job made.
			input.Split = func(fs *filesys.FS, options filesys.SplitOptions) ([]records.Split, error) {
				options.OneFileEach, options.Whole = true, func(filesys.File) bool { return true }
				return records.Plan(fs, files, options)
			}
		}
		return input
	}
	from := b.sources.at(in.fragment)
	if from.Scan == nil { // Its tasks make their own rows, or find their splits in the plan.
		var paths []string
		for _, leaf := range from.Leaves {
			if scan, scans := leaf.(*plan.Scan); scans {
				paths = append(paths, scan.Table.Files.Paths...)
			}
		}
		return mapred.Input{Paths: paths, Split: func(*filesys.FS, filesys.SplitOptions) ([]records.Split, error) {
			splits := make([]records.Split, from.Partitions)
			for i := range splits {
				for _, part := range from.Scanned(b.Plan.Stages[in.Stage].Root, i) {
					splits[i].Hosts = append(splits[i].Hosts, part.Node.(*plan.Scan).Table.Files.Splits[part.Partition].Hosts...)
				}
			}
			return splits, nil
		}}
	}
	return mapred.Input{Paths: from.Scan.Table.Files.Paths, Split: func(fs *filesys.FS, options filesys.SplitOptions) ([]records.Split, error) {
		splits, err := records.Plan(fs, inputOf(from.Scan), options)
		if len(splits) == 0 { // A stage runs even on no rows, since it may count them.
			splits = make([]records.Split, 1)
		}
		return splits, err
	}}
}

func (b *jobBuilder) runMap(t *mapred.Task, input int, splits []records.Split) error {
	in, partition := b.Job.Inputs[input], t.Attempt.Task-t.FirstMaps[input]
	rows := b.read(t, in, splits)
	if in.Job == noJob {
		rows = b.run(t, in.fragment, partition, rows)
	}
	if b.Job.Reduce == nil {
		return b.write(t, rows, shuffle.MapOutputRecords)
	}
	route := pipeline.Route{Stage: b.Plan.Stages[in.Stage], Cuts: t.Cuts, Senders: t.FirstMaps[len(b.Job.Inputs)], Compress: t.Compress}
	_, err := pipeline.Send(t.Context, route, t.Attempt.Task, rows)
	return err
}

func (b *jobBuilder) runReduce(t *mapred.Task) error {
	return b.write(t, b.run(t, *b.Job.Reduce, t.Attempt.Task, nil), mapred.ReduceOutputRecords)
}

func (b *jobBuilder) sample(t *mapred.Task, input int, splits []records.Split, limit int64, see func([]byte)) (partial bool, err error) {
	in := b.Job.Inputs[input]
	var rows columns.Stream = func(yield func(columns.Batch) error) (err error) {
		for i := 0; i < len(splits) && err == nil; i++ {
			left := limit
			err = pipeline.Limit(b.read(t, in, splits[i:i+1]), 0, limit)(func(batch columns.Batch) error {
				left -= int64(batch.Len)
				return yield(batch)
			})
			partial = partial || left == 0
		}
		return err
	}
	if in.Job == noJob {
		b.Measuring = pipeline.Measuring{} // The stage will run again, and must count once.
		rows = b.run(t, in.fragment, 0, rows)
	}
	eachKey := pipeline.SortKeys(b.Plan.Stages[in.Stage])
	err = rows(func(batch columns.Batch) error {
		eachKey(batch, see)
		return nil
	})
	return partial, err
}

// read returns what is in a map's files.
func (b *jobBuilder) read(t *mapred.Task, in mapInput, splits []records.Split) columns.Stream {
	if in.Job != noJob {
		return readSplits(t, jobFiles(b.WorkDir, in.Job), splits, Block.batch)
	}
	if scan := b.sources.at(in.fragment).Scan; scan != nil {
		return readSplits(t, inputOf(scan), splits, columns.Batch.Dense)
	}
	return nil
}

func readSplits[T any](t *mapred.Task, in records.Input[T], splits []records.Split, batch func(T) columns.Batch) columns.Stream {
	return func(yield func(columns.Batch) error) (err error) {
		for i := 0; i < len(splits) && err == nil; i++ {
			err = records.Read(t.Context, in, splits[i], nil, func(read []T, _ *records.Origin) error { return yieldEach(read, batch, yield) })
		}
		return err
	}
}

func yieldEach[T any](read []T, batch func(T) columns.Batch, yield func(columns.Batch) error) (err error) {
	for i := 0; i < len(read) && err == nil; i++ {
		err = yield(batch(read[i]))
	}
	return err
}

// run computes one partition of a fragment, given the rows of its scan.
func (b *jobBuilder) run(t *mapred.Task, f fragment, partition int, scanned columns.Stream) columns.Stream {
	open := func(leaf plan.Node, partition int) columns.Stream {
		if receive, ok := leaf.(*physical.Receive); ok {
			return b.receive(t, receive.Stage)
		}
		if scan := leaf.(*plan.Scan); scan.Table.Partitions > 0 {
			return readSplits(t, inputOf(scan), scan.Table.Files.Splits[partition:partition+1], columns.Batch.Dense)
		}
		return scanned
	}
	return pipeline.Task{
		Context: t.Context, Stage: f.Stage, Source: f.Source, Sources: len(b.sources.stage(f.Stage)),
		Partition: partition, Open: open, Measuring: b.Measuring,
	}.Run(b.Plan.Stages[f.Stage].Root)
}

// receive reads a stage's rows from a side input, or from the output of the maps that had them.
func (b *jobBuilder) receive(t *mapred.Task, stage int) columns.Stream {
	if i := slices.IndexFunc(b.Job.Sides, func(side sideInput) bool { return side.Stage == stage }); i >= 0 {
		return readSplits(t, jobFiles(b.WorkDir, b.Job.Sides[i].Job), t.SideInputs[i], Block.batch)
	}
	first := slices.IndexFunc(b.Job.Inputs, func(in mapInput) bool { return in.Stage == stage })
	end := first + len(b.sources.stage(stage))
	return pipeline.Receive(t.Context, func() (*shuffle.RawReader, error) {
		return shuffle.OpenRawFrom(t.Context, t.MapStage, t.FirstMaps[first], t.FirstMaps[end], t.Attempt.Task, shuffle.RawSpec{Compress: t.Compress})
	})
}

// write makes the task's file of the job's output, and counts its rows.
func (b *jobBuilder) write(t *mapred.Task, rows columns.Stream, counter string) error {
	if b.To != nil {
		return writeRows(t, source.Output(*b.To, resultSchema(&b.Plan)), rows, counter, columns.Batch.Dense)
	}
	return writeRows(t, records.RecordsOut[Block](t.Claim.Dir), columns.Coalesce(rows), counter, func(b columns.Batch) Block { return Block{Batch: b} })
}

func writeRows[T any](t *mapred.Task, out records.Output[T], rows columns.Stream, counter string, record func(columns.Batch) T) error {
	w, err := records.NewWriter(t.Context, out, t.Claim, fmt.Sprintf("part-%05d", t.Attempt.Task))
	if err != nil {
		return err
	}
	err = rows(func(b columns.Batch) error {
		t.Meter.Add(counter, int64(b.Len))
		return w.Write([]T{record(b)})
	})
	if err != nil {
		_ = t.Fail(err) // So closing completes no file.
	}
	return cmp.Or(err, w.Close())
}

func resultSchema(p *physical.Plan) columns.Schema {
	return plan.Schema(p.Stages[p.Last()].Root.Output())
}
