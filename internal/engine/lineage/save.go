package lineage

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/commit"
)

// Save writes each partition of the parent as a file in the output's folder, and returns
// how many records it wrote. If it fails, it leaves the folder as it was.
func Save[T any](parent *Operator, out records.Output[T]) Action[int64] {
	op := Finish("Save", parent, func(p Partition) (written int64) {
		w, err := records.NewWriter(p.Attempt(), out, p.run.stage.Claim, fmt.Sprintf("part-%05d", p.Index))
		if p.Failed(err) {
			return 0
		}
		defer w.Close()
		for batch := range Batches[T](p) {
			written += int64(len(batch))
			if p.Failed(w.Write(batch)) {
				break
			}
		}
		p.Failed(w.Close())
		return written
	})
	op.Detail, op.output = out.String(), &fileOutput{out.Dir(), out.Terms()}
	op.Refuse(out.Err())
	op.Refuse(out.Terms().Err())
	if out.Dir() == "" {
		op.Refuse(errors.New("the output has no folder"))
	}
	return Action[int64]{op, func(ctx context.Context, x *Execution) (int64, error) { return x.save(ctx, out.Dir(), out.Terms()) }}
}

func (x *Execution) save(ctx context.Context, dir string, terms records.Terms) (written int64, err error) {
	err = x.replanWhileMissing(ctx, func(recompute int) (err error) {
		written, err = x.writeAndCommit(ctx, dir, terms, recompute)
		return err
	})
	if err != nil {
		return 0, err
	}
	return written, nil
}

// writeAndCommit commits in a job of its own, since only the driver can tell whether the
// parts were all made from the same data.
func (x *Execution) writeAndCommit(ctx context.Context, dir string, terms records.Terms, recompute int) (count int64, err error) {
	g, writing := x.resultGoal(), x.newJob()
	var inputs []commit.Input
	if terms.Overwrite != filesys.NoOverwrite {
		x.mu.Lock()
		_, inputs = sourcesOf(x.action)
		x.mu.Unlock()
	}
	output, err := commit.Claim(x.app, x.app.FS(), dir, writing.ID, terms, inputs)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", writing.Name, err)
	}
	defer output.Announce()
	defer func() { err = output.Abandon(err) }()
	g.claim = output.Folder
	output.AddCleanup(&writing)
	values := map[int][]byte{}
	written, err := x.runJob(ctx, writing, g, between(0, g.partitions()), recompute, values)
	if err == nil {
		err = x.rerunUnreportedMaps(ctx)
	}
	if err != nil {
		return 0, err
	}
	counts, err := decodeValues[int64](values, 0, g.partitions())
	if err != nil {
		return 0, err
	}
	for _, n := range counts {
		count += n
	}
	if err := output.CheckRecords(count); err != nil {
		return 0, fmt.Errorf("%s: %w", writing.Name, err)
	}
	skipped, err := x.saveBadRecords(ctx, output)
	if err != nil {
		return 0, err
	}
	x.report.Jobs++
	return count, output.CommitWinners(ctx, writing.Name, append(lastWinners(written), skipped...))
}
