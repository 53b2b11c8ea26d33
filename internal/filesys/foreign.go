package filesys

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// What jobs leave in an output folder.
var (
	// Tasks write part-00000 and NAME-r-00000 in Hadoop, Spark and tandem, and 000000_0 in Hive.
	// A name with a date or a serial number, such as 260114_0930.jpg or order-r-12345.pdf, must not pass.
	partName = regexp.MustCompile(`^(part-([mr]-)?\d{5}|.+-[mr]-\d{5}(\.(gz|bz2|deflate|snappy|lz4|lzo|zstd?|avro|parquet|orc|seq))*$|00\d{4}_\d+(_copy_\d+)?(\.(gz|bz2|deflate|snappy|lz4|zst))?$)`)
	// A summary speaks of the whole output, so it is wrong once any of that is replaced.
	summaryName = regexp.MustCompile(`^\.?(_SUCCESS|_metadata|_common_metadata)(\.crc)?$`)
	// Markers are left by committers, file systems and file browsers, and hold no records.
	markerName = regexp.MustCompile(`^(_temporary|_logs|_(started|committed)_\d+|\.(job|tandem|spark-staging)-.*|\.hive-staging.*|\..*\.crc|\.nfs[0-9a-f]+|\.keep|\.DS_Store|.*_\$folder\$)$`)
)

// RefuseForeign fails unless dir is missing, or is a job's output that may be overwritten
// in the given way. _SUCCESS alone is no proof: one gets copied into a home folder easily.
func (f *FS) RefuseForeign(dir string, how Overwrite) error {
	switch how {
	case OverwriteOwn:
		return nil
	case OverwritePartition:
		return f.refuseOtherSpelling(dir)
	}
	folder, err := f.Stat(dir)
	if err != nil {
		if ignore(err, fs.ErrNotExist) == nil {
			return nil
		}
		return fmt.Errorf("output %s: %w", dir, cause(err))
	}
	reason, err := f.whyForeign(folder, how)
	if reason != "" {
		return fmt.Errorf("output %s isn't a job's output, so it won't be overwritten: %s", folder.Path, reason)
	}
	return err
}

// refuseOtherSpelling fails if another folder of the table is read as the same partition as dir,
// or as one that dir lies in. Its rows would outlive an overwrite of dir.
func (f *FS) refuseOtherSpelling(dir string) error {
	for ; isPartition(File{Path: dir, Dir: true}); dir = Dir(dir) {
		siblings, err := f.List(Dir(dir))
		if ignore(err, fs.ErrNotExist) != nil {
			return err
		}
		for _, other := range siblings {
			if name := path.Base(other.Path); name != path.Base(dir) && unescaped(name) == unescaped(path.Base(dir)) {
				return fmt.Errorf("output %s is also spelled %s: overwrite the table's partitions dynamically, or rename that folder", dir, other.Path)
			}
		}
	}
	return nil
}

func (f *FS) whyForeign(folder File, how Overwrite) (reason string, err error) {
	if !folder.Dir {
		return "it is a file", nil
	} else if Dir(folder.Path) == folder.Path {
		return "it is the root of its file system or bucket", nil
	} else if how == Append {
		return "", nil // Nothing of anyone's is replaced.
	}
	top, err := f.List(folder.Path)
	if err != nil {
		return "", err
	}
	finished := slices.ContainsFunc(top, func(file File) bool { return path.Base(file.Path) == SuccessName })
	for _, file := range top {
		name := path.Base(file.Path)
		switch {
		case isPartition(file) && !finished && how == OverwriteAll:
			return "it has the partition " + name + " and no " + SuccessName + ", so it may be a table of many jobs' outputs; replace just its partitions", nil
		case isPartition(file):
		case file.Dir && !finished && !hidden(name) && !partName.MatchString(name):
			return "it holds the folder " + name + " and no " + SuccessName, nil
		default:
			if stray, err := f.findStray(file); path.Base(stray) == SuccessName {
				return "it holds " + strings.TrimPrefix(Dir(stray), folder.Path+"/") + ", which is another job's output", nil
			} else if stray != "" {
				return "it holds " + strings.TrimPrefix(stray, folder.Path+"/") + ", which isn't named as a job's files are", nil
			} else if err != nil {
				return "", err
			}
		}
	}
	return "", nil
}

// findStray returns a path at or under file that the output's job wouldn't have written, if there is one.
func (f *FS) findStray(file File) (string, error) {
	name := path.Base(file.Path)
	if partName.MatchString(name) || summaryName.MatchString(name) || markerName.MatchString(name) {
		return "", nil
	} else if !file.Dir || name[0] == '.' || isLink(file.Path) {
		return file.Path, nil
	}
	inside, err := f.List(file.Path)
	for _, file := range inside {
		if path.Base(file.Path) == SuccessName {
			return file.Path, nil
		}
		if stray, err := f.findStray(file); stray != "" || err != nil {
			return stray, err
		}
	}
	return "", ignore(err, fs.ErrNotExist)
}
