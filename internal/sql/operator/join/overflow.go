package join

import (
	"cmp"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/operator/spill"
)

// An overflow is a join whose build side didn't fit, with both sides in buckets on disk.
type overflow struct {
	*joiner
	depth        int
	build, probe *spill.Buckets
}

func (j *joiner) newOverflow(depth int) *overflow {
	return &overflow{j, depth, spill.NewBuckets(j.t, j.build.keys, depth), spill.NewBuckets(j.t, j.probe.keys, depth)}
}

func (o *overflow) close() {
	o.build.Close()
	o.probe.Close()
}

func (o *overflow) join(probe columns.Stream) error {
	if err := o.build.Flush(); err != nil {
		return err
	}
	if err := cmp.Or(probe(o.probe.Add), o.probe.Flush()); err != nil {
		return err
	}
	var rows int64
	for _, file := range o.build.Files {
		rows += file.Rows()
	}
	for i, build := range o.build.Files {
		var err error
		probe := o.probe.Files[i]
		switch {
		case probe.Rows() == 0 && !o.joiner.build.keepUnmatched:
		case 2*build.Rows() > rows: // Most of the rows have one key, so dividing again wouldn't help.
			err = o.joinByBlocks(build, probe)
		default:
			err = o.run(build.Batches, probe.Batches, o.depth+1)
		}
		if err != nil {
			return err
		}
		build.Close()
		probe.Close()
	}
	return nil
}

// joinByBlocks holds as much of the build side as fits, and passes the whole probe side by it.
// It remembers a bit for each probe row, which is whether it has had a match.
func (j *joiner) joinByBlocks(build, probe *spill.File) error {
	held := j.newBlock()
	defer held.release()
	matched := []columns.Bitmap{}
	err := build.Batches(func(b columns.Batch) error {
		if held.add(b) {
			return nil
		}
		err := j.joinBlock(held, probe.Batches, &matched, false)
		held.release()
		held.add(b)
		return err
	})
	if err != nil {
		return err
	}
	return j.joinBlock(held, probe.Batches, &matched, true)
}
