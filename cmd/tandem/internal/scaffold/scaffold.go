// Package scaffold writes a user's first project: examples/starter, as a module
// with its own copy of tandem.
package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/tandem"
)

const (
	starter = "examples/starter/"
	library = "third_party/tandem/"

	moduleLine = "module example.com/tandem\n"
	// The project also keeps tandem's own requirements, so it builds with no `go mod tidy`.
	projectModule = "module myjob\n\n" +
		"require example.com/tandem v0.0.0\n\n" +
		"replace example.com/tandem => ./third_party/tandem\n"
)

// Write makes a project in dir, which must be new or have only hidden files, such
// as .git. It replaces no file.
func Write(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("%s already holds %s: name a new or empty folder", dir, entry.Name())
		}
	}
	files, err := project()
	if err != nil {
		return err
	}
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// project returns each file's content by its name.
func project() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(tandem.Source(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tandem.Source(), name)
		if own, ok := strings.CutPrefix(name, starter); ok {
			files[own] = content
		}
		if !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/testdata/") {
			files[library+name] = content
		}
		return err
	})
	files["go.mod"] = bytes.Replace(files[library+"go.mod"], []byte(moduleLine), []byte(projectModule), 1)
	files["go.sum"] = files[library+"go.sum"]
	return files, err
}
