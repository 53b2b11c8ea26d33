package filesys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Manifest gives the size of each file that attempts wrote, by its name within the output.
type Manifest map[string]int64

// Manifest describes what is in an attempt's folder now.
func (o Output) Manifest(f *FS, attempt string) (Manifest, error) {
	dir := o.AttemptDir(attempt)
	files, err := f.withContents(File{Path: dir, Dir: true})
	return manifestOf(dir, files), o.explain(err)
}

func manifestOf(dir string, files []File) Manifest {
	manifest := Manifest{}
	for _, file := range files {
		if !file.Dir {
			manifest[strings.TrimPrefix(file.Path, dir+"/")] = file.Size
		}
	}
	return manifest
}

// checkSizes fails unless all that the tasks wrote has been found, with the same sizes.
func (o Output) checkSizes(found Manifest, manifests []Manifest) error {
	const advice = "something changed the job's files under " + temporaryName + " before they were committed, so run it again"
	for _, written := range manifests {
		for _, name := range slices.Sorted(maps.Keys(written)) {
			size, there := found[name]
			if !there {
				return fmt.Errorf("%s is gone: %s", Join(o.Dir, name), advice)
			} else if size != written[name] {
				return fmt.Errorf("%s has %d bytes, and its task wrote %d: %s", Join(o.Dir, name), size, written[name], advice)
			}
		}
	}
	return nil
}
