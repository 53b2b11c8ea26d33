package filesys

import "golang.org/x/sync/errgroup"

// What tandem publishes on a local disk survives a power cut: the content is synced, then
// it is renamed into place, and then the folder that names it is synced. Writers only
// start the write-back, so that a task never waits for the disk and little is left to sync.

// A syncer is a store whose changes wait in memory. HDFS isn't one: a namenode logs each
// change before it answers, and a file is on several machines.
type syncer interface {
	sync(name string) error
}

// parallelSyncs lets a disk serve many syncs with one flush.
const parallelSyncs = 16

// sync puts files, or the names that folders hold, on the disk.
func (f *FS) sync(paths ...string) error {
	var group errgroup.Group
	group.SetLimit(parallelSyncs)
	for _, path := range paths {
		group.Go(func() error {
			return f.change(path, func(s store, name string) error {
				if disk, ok := s.(syncer); ok {
					return disk.sync(name)
				}
				return nil
			})
		})
	}
	return group.Wait()
}

// syncable returns the paths of those files that hold something: an empty one is only a
// name in its folder.
func syncable(files []File) []string {
	var paths []string
	for _, file := range files {
		if file.Dir || file.Size > 0 {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// syncTree syncs a file, or a folder with all in it.
func (f *FS) syncTree(path string) error {
	if _, _, remote := cutHDFS(path); remote {
		return nil
	}
	top, err := f.Stat(path)
	if err != nil {
		return err
	}
	files, err := f.withContents(top)
	if err != nil {
		return err
	}
	return f.sync(syncable(files)...)
}

// withContents returns files and, at any depth, all that the folders among them hold. It
// doesn't follow a link to a folder.
func (f *FS) withContents(files ...File) ([]File, error) {
	for i := 0; i < len(files); i++ {
		if files[i].Dir && !isLink(files[i].Path) {
			inside, err := f.List(files[i].Path)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		}
	}
	return files, nil
}
