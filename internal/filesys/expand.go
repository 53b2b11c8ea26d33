package filesys

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Expand returns the files that patterns name, as Hadoop finds a job's input.
// A pattern is a file, a folder of files, a glob, or a comma list of those; one
// that is the name of something is taken literally. Folders and wildcards leave
// out names that start with _ or a dot, and give a file once however many links
// lead to it. A pattern that matches nothing is an error that matches fs.ErrNotExist.
func (f *FS) Expand(patterns ...string) ([]File, error) {
	var files []File
	for _, list := range patterns {
		for _, pattern := range f.itemsOf(list) {
			found, err := f.expand(pattern)
			if err != nil {
				return nil, err
			}
			files = append(files, found...)
		}
	}
	for _, file := range files {
		if file.Dir {
			return nil, fmt.Errorf("input %s holds the folder %s: name the files to read, or all at any depth with '%s'",
				Dir(file.Path), path.Base(file.Path), Join(Dir(file.Path), "**"))
		}
		if file.Size < 0 {
			return nil, fmt.Errorf("input %s is a pipe, a device or a broken link: a job needs files, which it can read again", file.Path)
		}
	}
	return files, nil
}

func (f *FS) expand(pattern string) ([]File, error) {
	matches, err := f.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("input %w", err)
	}
	var files []File
	for _, match := range matches {
		if !match.Dir {
			files = append(files, match)
			continue
		}
		inside, err := f.List(match.Path)
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(inside, func(file File) bool { return hidden(file.Path) || f.onlyClaimed(file) })...)
	}
	return distinct(files), nil
}

// onlyClaimed reports whether file is an output folder with nothing published in it
// yet, as a job's own is when it lies within the job's input.
func (f *FS) onlyClaimed(file File) bool {
	if !file.Dir {
		return false
	}
	inside, _ := f.List(file.Path) // one that can't be listed is refused as any folder is
	return len(inside) == 1 && path.Base(inside[0].Path) == temporaryName
}

// itemsOf takes a comma list apart, unless it is the name of something.
func (f *FS) itemsOf(list string) []string {
	items := splitList(list)
	if len(items) > 1 {
		if _, err := f.Stat(list); err == nil {
			return []string{list}
		}
	}
	for i, item := range items {
		if !strings.Contains(item, "{") {
			items[i] = strings.ReplaceAll(item, `\,`, ",")
		}
	}
	return items
}

// splitList cuts at the commas that are outside braces and not escaped.
func splitList(list string) []string {
	var items []string
	start, depth := 0, 0
	for i := 0; i < len(list); i++ {
		switch list[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		case ',':
			if depth <= 0 {
				items, start = append(items, list[start:i]), i+1
			}
		}
	}
	return append(items, list[start:])
}
