package cachedengine

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
)

// Checkpoint computes the dataset now, saves it in a new folder under dir, and
// forgets how it was made: from then on, what is lost is read back from there. Every
// tracker must reach dir, so on a cluster it is on HDFS. A persisted dataset stays so.
//
// The files are deleted when no dataset can need them, or the application ends.
// To keep records for another program, use [Save].
func (d Dataset[T]) Checkpoint(ctx context.Context, dir string) (Report, error) {
	s, in, err := d.open()
	if err != nil {
		return Report{}, err
	}
	s.mu.Lock()
	done := in.checkpoint != ""
	s.mu.Unlock()
	if done {
		return Report{}, nil
	}
	fs, defined := s.app.FS(), in.builtins.(*builtins[T])
	if dir, err = fs.Resolve(dir); err != nil {
		return Report{}, fmt.Errorf("checkpoint %s: %w", in.name, err)
	}
	dir = hdfsio.Join(dir, fmt.Sprintf("checkpoint-%s-%d", s.app.ID(), s.newID()))
	_, report, err := defined.checkpoint.run(ctx, s, with[T, string]{d, dir})
	if err != nil {
		return report, err
	}
	restored := defined.restore(s, dir)
	s.keepFolder(restored.last(), dir)
	splits, err := checkpointSplits(fs, dir)
	if err != nil {
		return report, fmt.Errorf("checkpoint %s: %w", in.name, err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	source := restored.last()
	if source.layout = in.last().layout; len(splits) != source.Partitions {
		return report, fmt.Errorf("checkpoint %s: %s has %d parts, not %d", in.name, dir, len(splits), source.Partitions)
	}
	source.owner, source.splits = in, splits
	in.provenance = ancestryOf(in).provenance()
	in.call, in.sites, in.pinned, in.checkpoint = restored.call, restored.sites, false, dir
	in.shipment, in.broadcasts, in.totals = nil, nil, nil
	return report, nil
}

func readCheckpoint[T any](dir string) typed[T] {
	s := readSplits("Checkpoint", records.Records[T]([]string{dir}))
	s.detail = dir
	return s
}

// checkpointSplits returns a split for each partition's file.
func checkpointSplits(fs *hdfsio.FS, dir string) ([]records.Split, error) {
	files, err := fs.Expand(dir)
	if err != nil {
		return nil, err
	}
	// By length first, since part-100000 follows part-99999.
	slices.SortStableFunc(files, func(a, b hdfsio.File) int { return len(a.Path) - len(b.Path) })
	return fs.Splits(files, hdfsio.SplitOptions{OneFileEach: true, Whole: func(hdfsio.File) bool { return true }})
}

// keepFolder removes dir when nothing refers to the site that reads it, or at the
// end of the application. A later dataset that is itself stored still refers to it.
func (s *session) keepFolder(reader *site, dir string) {
	remove := s.app.AtClose(func() error { return s.app.FS().RemoveAll(dir) })
	runtime.AddCleanup(reader, func(remove func()) { go remove() }, remove)
}
