package engine

import (
	"context"
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/optimize"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
)

// checkpointFormat is that of the files between jobs, which hold columns of every type as they are.
const checkpointFormat = "checkpoint"

type graphToSave struct {
	Graph graph
	Dir   string
}

var saveDefinition = lineage.DefineAction(definitionName+".Save", func(s graphToSave) lineage.Action[int64] {
	return lineage.Save(s.Graph.blocks(), records.RecordsOut[Block](s.Dir))
}).Titled("checkpoint")

func (e *engine) Checkpoint(ctx context.Context, node plan.Node, ids *plan.IDs, settings Settings) (_ *plan.Table, remove func(), err error) {
	q, err := e.divide(ctx, node, ids, settings, false)
	if err != nil {
		return nil, nil, err
	}
	input, err := e.firstFile(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	// It may share its input's HDFS, but never its folder, which may be replaced or removed first.
	workDir, remove, err := makeScratch(ctx, e.app, settings, filesys.HDFSRoot(input))
	if err != nil {
		return nil, nil, err
	}
	table := &plan.Table{Name: checkpointFormat, Schema: plan.Schema(node.Output())}
	dir, err := e.cluster().save(ctx, q, workDir)
	if err == nil {
		table.Files = &plan.Files{Format: checkpointFormat, Paths: []string{dir}}
		table.Statistics, err = savedSize(e.app.FS().WithContext(ctx), dir, optimize.Estimate(node))
	}
	if err != nil {
		remove()
		return nil, nil, plain(err)
	}
	return table, remove, nil
}

func (r graphRunner) save(ctx context.Context, q *query, workDir string) (dir string, err error) {
	g, err := r.graphOf(ctx, q)
	if err != nil {
		return "", err
	}
	ctx, dir, g.Keep = r.showing(ctx, q), jobDir(workDir, 0), true
	if _, _, err = saveDefinition.Run(ctx, r.app, graphToSave{g, dir}); err == nil {
		r.measureFilled(ctx, g)
	}
	return dir, err
}

func (r jobRunner) save(ctx context.Context, q *query, workDir string) (dir string, err error) {
	jobs := layOut(&q.Plan)
	err = r.runJobs(ctx, q, jobs, workDir, nil)
	for i := 0; i < len(jobs)-1 && err == nil; i++ {
		err = r.app.FS().WithContext(ctx).RemoveAll(jobDir(workDir, i))
	}
	return jobDir(workDir, len(jobs)-1), err
}

// savedSize goes by the files, so that errors of estimate don't pile up over the rounds of a loop.
func savedSize(fs *filesys.FS, dir string, estimate optimize.Size) (size plan.Statistics, err error) {
	files, err := records.Records[Block]([]string{dir}).Files(fs)
	for _, file := range files {
		size.Bytes += float64(file.Size)
	}
	size.Rows = size.Bytes / max(1, estimate.Bytes/max(1, estimate.Rows))
	return size, err
}

// inputOf reads a scan's columns from its table's files.
func inputOf(scan *plan.Scan) records.Input[columns.Batch] {
	files := scan.Table.Files
	in, areBlocks := source.BlocksInput(files)
	if files.Format == checkpointFormat {
		name := fmt.Sprint("columns ", scan.Fields)
		in = records.Parse(records.Records[Block](files.Paths), name, func(b Block) (columns.Batch, error) { return b.Pick(scan.Fields), nil })
	} else if !areBlocks {
		return source.Input(scan)
	}
	if files.Splits == nil {
		return in
	}
	return in.Listing(func(*filesys.FS) (listed []filesys.File, _ error) {
		for _, split := range files.Splits {
			for _, span := range split.Spans {
				listed = append(listed, span.File)
			}
		}
		return slices.Compact(listed), nil
	})
}
