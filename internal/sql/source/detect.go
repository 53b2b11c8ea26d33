package source

import (
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/tandem/internal/data/parquetfile"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/jsonvalue"
)

// jsonStart matches an object, or an array of them, up to the end of the first line if that comes first.
var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?(\{\s*(["}]|$)|$)`)

// namedJSON reports whether a file is meant as JSON. One that doesn't start so is an error, and not CSV.
func namedJSON(name string) bool {
	if filesys.Compressed(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(path.Ext(name)))
}

// detectFormat gives a table the format of its first file: Parquet, JSON, or else CSV whose layout is to be found.
func detectFormat(in *inspection) error {
	if len(in.files) == 0 {
		return noColumns(in.table)
	}
	file := in.files[0]
	head, err := readHead(in.fs, file)
	if err != nil || parquetfile.Starts(head) {
		in.table.Format, in.table.Options = "parquet", withoutOptions(in.table.Options, append(layoutOptions, "encoding"))
		return err
	}
	lines := records.Lines(in.table.Paths).Encoding(in.table.Options["encoding"])
	first, found, err := firstRecord(in, lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if !found || !jsonStart.MatchString(first) && !namedJSON(file.Path) {
		in.table.Format, in.table.Layout = "csv", unknownLayout
		return err
	}
	in.table.Format, in.table.Options = "json", withoutOptions(in.table.Options, layoutOptions)
	if new(jsonvalue.Inference).Add(first) != nil {
		in.table.Options = withOption(in.table.Options, "multiline", "true")
	}
	return nil
}

// layoutOptions are given to all of a command's tables at once, and mean something only for CSV.
var layoutOptions = []string{"separator", "quotes", "decimal", "totals", "header", "comment", "dateorder"}

func withoutOptions(given map[string]string, names []string) map[string]string {
	given = maps.Clone(given)
	maps.DeleteFunc(given, func(name, _ string) bool { return slices.Contains(names, name) })
	return given
}

func readHead(fs *filesys.FS, file filesys.File) ([]byte, error) {
	from, err := fs.OpenRange(filesys.Span{File: file, Length: min(file.Size, parquetfile.HeadSize)}, nil)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	return io.ReadAll(from)
}
