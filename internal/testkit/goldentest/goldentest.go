// Package goldentest reads the golden files of Spark's own SQL tests, from the jar in which Maven has them.
package goldentest

import (
	"archive/zip"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/testenv"
)

const (
	version = "4.1.3"
	results = "sql-tests/results/"
	suffix  = ".sql.out"
)

// A Jar has the golden files. Each is named by its path among the results, without .sql.out.
type Jar struct{ files fs.FS }

// Open returns the jar, which Maven fetches the first time.
func Open(tb testing.TB) Jar {
	tb.Helper()
	dir, err := minidfs.Jars(tb.Context(), nil, "org.apache.spark:spark-sql_2.13:"+version+":tests")
	if errors.Is(err, minidfs.ErrNotInstalled) {
		testenv.Missing(tb, err.Error())
	}
	if err != nil {
		tb.Fatal(err)
	}
	archive, err := zip.OpenReader(filepath.Join(dir, "spark-sql_2.13-"+version+"-tests.jar"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = archive.Close() })
	return Jar{archive}
}

// Read returns any file of the jar, by its whole path.
func (j Jar) Read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := fs.ReadFile(j.files, path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// Glob returns the names of the golden files that match any of the patterns.
func (j Jar) Glob(tb testing.TB, patterns ...string) (names []string) {
	tb.Helper()
	for _, pattern := range patterns {
		paths, err := fs.Glob(j.files, results+pattern+suffix)
		if err != nil || len(paths) == 0 {
			tb.Fatalf("no golden file matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			names = append(names, strings.TrimSuffix(strings.TrimPrefix(path, results), suffix))
		}
	}
	return names
}

// A Query is a statement with what Spark made of it.
type Query struct {
	Text    string
	Columns string // as in a:int,b:string
	Output  string // its rows, a line each, or its error; with no spaces at the end
	Failed  bool
	Class   string // of the error; one from Java has none
}

// Spaces are what is cut from the end of an Output.
const Spaces = " \t\n\v\f\r"

var (
	heading    = regexp.MustCompile(`-- !query.*\n`)
	errorClass = regexp.MustCompile(`"errorClass" : "([^"]+)"`)
	setting    = regexp.MustCompile(`(?m)^--SET (.*)$`)
)

// Queries returns the statements of a golden file, in order.
func (j Jar) Queries(tb testing.TB, name string) (queries []Query) {
	tb.Helper()
	for parts := heading.Split(j.Read(tb, results+name+suffix), -1)[1:]; len(parts) >= 3; parts = parts[3:] {
		columns := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(parts[1]), "struct<"), ">")
		query := Query{Text: strings.TrimSpace(parts[0]), Columns: columns, Output: strings.TrimRight(parts[2], Spaces)}
		query.Failed = columns == "" && query.Output != ""
		if match := errorClass.FindStringSubmatch(query.Output); query.Failed && match != nil {
			query.Class = match[1]
		}
		queries = append(queries, query)
	}
	return queries
}

// Settings returns the key=value pairs under which Spark ran a golden file.
func (j Jar) Settings(tb testing.TB, name string) []string {
	tb.Helper()
	settings := []string{"spark.sql.session.timeZone=America/Los_Angeles"}
	switch folder, file, _ := strings.Cut(name, "/"); folder {
	case "nonansi":
		settings = append(settings, "spark.sql.ansi.enabled=false")
	case "postgreSQL":
		// The whole folder has this on. Naming it for the rest would excuse their other differences.
		if file == "date" || file == "timestamp" || file == "interval" {
			settings = append(settings, "spark.sql.legacy.interval.enabled=true")
		}
	case "timestampNTZ":
		settings = append(settings, "spark.sql.timestampType=TIMESTAMP_NTZ")
	}
	for _, match := range setting.FindAllStringSubmatch(j.Read(tb, "sql-tests/inputs/"+name+".sql"), -1) {
		settings = append(settings, strings.Split(match[1], ",")...)
	}
	return settings
}
