package engine

import (
	"cmp"
	"context"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
)

// Run computes some of a step's partitions, and gives yield their rows in the order of the list, with
// their places in it. The batches are yield's to keep. The name is that of the action, for errors.
func (s Steps) Run(ctx context.Context, name string, step *Step, partitions []int, yield func(place int, b columns.Batch) error) error {
	if len(partitions) == 0 {
		return nil
	}
	if s.e.kind == MapReduce {
		return plain(s.asJobs(ctx, []*Step{step}, func(c *chain) error { return c.run(step, partitions, yield) }))
	}
	rows, err := s.e.datasetOf(step)
	if err = cmp.Or(err, s.e.applyLevels(ctx)); err != nil {
		return err
	}
	var stopped error
	_, err = rows.StreamPartitions(s.showing(ctx, step), name, partitions, func(place int, blocks []Block) bool {
		stopped = yieldEach(blocks, Block.batch, func(b columns.Batch) error { return yield(place, b) })
		return stopped == nil
	})
	return plain(cmp.Or(stopped, err))
}

// Write makes a file of each of a step's partitions.
func (s Steps) Write(ctx context.Context, step *Step, to plan.Destination) error {
	if s.e.kind != MapReduce {
		return plain(graphRunner{s.e}.write(ctx, s.e.numbered(step.Scan()), to))
	}
	return plain(s.asJobs(ctx, []*Step{step}, func(c *chain) error {
		last, err := c.inline(step)
		if err != nil {
			return err
		}
		return c.write(ctx, c.nextJob(last.root), to)
	}))
}

// Checkpoint computes a step now, and replaces its lineage with files, which last as long as it does.
// They are in a new folder within dir, or within a scratch folder if that is empty. If none of those
// can be had, the step keeps its lineage, as a local checkpoint must work where trackers share no files.
func (s Steps) Checkpoint(ctx context.Context, step *Step, dir string) error {
	near, err := s.e.firstFile(ctx, s.e.numbered(step.Scan()))
	if err != nil {
		return err
	}
	isLocal := dir == ""
	dir, remove, err := makeScratch(ctx, s.e.app, Settings{ScratchDir: cmp.Or(dir, s.settings.ScratchDir)}, filesys.HDFSRoot(near))
	if err != nil && isLocal {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}
	saved, err := s.save(ctx, step, dir)
	if err != nil {
		remove()
		return plain(err)
	}
	step.mu.Lock()
	parents := step.parents
	step.derivation = derivation{root: saved, query: s.e.numbered(saved)}
	step.cleanup = append(step.cleanup, remove)
	step.mu.Unlock()
	return s.Release(ctx, parents...)
}

// save has the cached engine do it if the step is a dataset there, since later datasets refer to that very one.
func (s Steps) save(ctx context.Context, step *Step, dir string) (saved *plan.Scan, err error) {
	step.mu.Lock()
	isDataset := step.rows != nil
	step.mu.Unlock()
	if s.e.kind == MapReduce && !isDataset {
		err = s.asJobs(ctx, []*Step{step}, func(c *chain) error {
			last, err := c.inline(step)
			if err == nil {
				saved, err = c.saveIn(dir, c.nextJob(last.root), step.Partitions())
			}
			return err
		})
		return saved, err
	}
	rows, err := s.e.datasetOf(step)
	if err = cmp.Or(err, s.e.applyLevels(ctx)); err != nil {
		return nil, err
	}
	if _, err := rows.Checkpoint(s.showing(ctx, step), dir); err != nil {
		return nil, err
	}
	return s.e.scanOfParts(ctx, rows.CheckpointDir(), step.table.Schema, step.Partitions())
}

// Scratch makes a folder that every tracker reaches, for the files of a step.
func (s Steps) Scratch(ctx context.Context) (dir string, remove func(), err error) {
	return makeScratch(ctx, s.e.app, s.settings, "")
}

// FS returns the file systems that the engine reads and writes.
func (s Steps) FS(ctx context.Context) *filesys.FS { return s.e.app.FS().WithContext(ctx) }

// Slots returns how many tasks the cluster runs at once.
func (s Steps) Slots(ctx context.Context) (int, error) { return s.e.app.Slots(ctx) }

// ScanOfFiles returns a node that reads a partition from each of the files' Splits.
func ScanOfFiles(name string, schema columns.Schema, files *plan.Files) *plan.Scan {
	return scanOf(&plan.Table{Name: name, Schema: schema, Files: files, Partitions: len(files.Splits)})
}
