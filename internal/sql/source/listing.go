package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// A table holds a digest of the files that it was opened on. A query lists them again, and fails
// if the digest differs; from there on each split names its files' sizes and times, and reading
// fails if those differ. So no query mixes old files with new ones.

// Digest returns the digest of the files that a table's paths name now, or "" if a path is gone.
func Digest(fs *filesys.FS, table plan.Files) (string, error) {
	listed, err := listFiles(fs, &table)
	if err == nil {
		return digest(listed), nil
	} else if sqlerr.Class(err) == "PATH_NOT_FOUND" {
		return "", nil
	}
	return "", err
}

// listFiles returns a table's files. It resolves the option basePath, for those who have no FS.
func listFiles(from *filesys.FS, table *plan.Files) ([]filesys.File, error) {
	if len(table.Paths) == 0 {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "the table names no files: give it the option path")
	}
	if base, given := table.Options["basepath"]; given {
		resolved, err := from.Resolve(base)
		if err != nil {
			return nil, err
		}
		table.Options = withOption(table.Options, "basepath", resolved)
	}
	listed, err := from.Expand(table.Paths...)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, sqlerr.New("PATH_NOT_FOUND", "%v", err)
	} else if err != nil {
		return nil, err
	}
	return applyPathOptions(listed, table.Options)
}

func applyPathOptions(listed []filesys.File, given map[string]string) (files []filesys.File, _ error) {
	pattern, filtered := given["pathglobfilter"]
	if _, err := path.Match(pattern, ""); err != nil || strings.ContainsAny(pattern, "{!") {
		return nil, sqlerr.Refuse("the pathGlobFilter %s; it may have *, ? and [a-z]", pattern)
	}
	base, based := given["basepath"]
	for _, file := range listed {
		if matches, _ := path.Match(pattern, path.Base(file.Path)); filtered && !matches {
			continue
		}
		if based {
			if !filesys.Within(file.Path, base) {
				return nil, fmt.Errorf("%s isn't within the basePath %s", file.Path, base)
			}
			file.PartitionDepth = strings.Count(file.Path[len(base):], "/") - 1
		}
		files = append(files, file)
	}
	return files, nil
}

func digest(files []filesys.File) string {
	hash := xxh3.New()
	for _, file := range files {
		fmt.Fprintf(hash, "%q %d %d %q\n", file.Path, file.Size, file.ModTime.UnixNano(), file.Version)
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}

// unchanged returns the files of a new listing that aren't empty, if the table was opened on the same.
func unchanged(table *plan.Files, listed []filesys.File) ([]filesys.File, error) {
	files, err := applyPathOptions(listed, table.Options)
	if err == nil && digest(files) != table.Digest {
		err = sqlerr.New("FAILED_READ_FILE.FILE_NOT_EXIST", "the files of %s have changed since the table was opened; run REFRESH TABLE, and then the query again", describe(table))
	}
	return withBytes(files), err
}

func withBytes(files []filesys.File) []filesys.File {
	return slices.DeleteFunc(slices.Clone(files), func(file filesys.File) bool { return file.Size == 0 })
}

func totalSize(files []filesys.File) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}

// spread returns at most n items, evenly spaced, with the first and the last. n is at least 2.
func spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	chosen := make([]T, n)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(n-1)]
	}
	return chosen
}
