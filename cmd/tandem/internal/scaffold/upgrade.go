package scaffold

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"example.com/tandem/internal/base/version"
)

// stagingDir holds the new files until all are written, and then the old ones until
// all are replaced. Go ignores a folder whose name starts with a dot.
const stagingDir = ".tandem-upgrade"

// Upgrade replaces the copy of tandem in a project that Write made, and updates the
// project's go.mod and go.sum to match. If it fails, the project is as it was.
func Upgrade(dir string) error {
	staging := filepath.Join(dir, stagingDir)
	if err := restoreMissing(dir, staging, "go.sum", "go.mod"); err != nil {
		return err
	}
	project, oldLibrary, err := readProject(dir)
	if err != nil {
		return fmt.Errorf("%s can't be upgraded as a project of 'tandem new': %w", dir, err)
	}
	// What the old copy required is stale, unless the user's own libraries might need it.
	if !usesOtherLibraries(dir, project, oldLibrary) {
		clear(project.sums)
		if err := project.drop(oldLibrary.requirements()); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(staging); err != nil { // An upgrade that was killed leaves it behind.
		return err
	}
	if err := stage(filepath.Join(staging, "new"), project); err != nil {
		return errors.Join(err, os.RemoveAll(staging))
	}
	return install(dir, staging, copyDir, "go.sum", "go.mod")
}

// restoreMissing puts back the files that an upgrade had moved out, and not yet replaced, when it was killed.
func restoreMissing(dir, staging string, names ...string) error {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		err := os.Rename(filepath.Join(staging, "old", name), filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// readProject returns the project's module, and that of its copy of tandem.
func readProject(dir string) (project, library *module, err error) {
	project, err = readModule(dir)
	if err != nil {
		return nil, nil, err
	}
	if project.Module == nil || !slices.ContainsFunc(project.Replace, func(r *modfile.Replace) bool {
		return r.Old.Path == version.Module && r.Old.Version == "" && path.Clean(r.New.Path) == copyDir
	}) {
		return nil, nil, fmt.Errorf("its go.mod has no line 'replace %s => ./%s'", version.Module, copyDir)
	}
	copied := filepath.Join(dir, copyDir)
	if _, err := os.Lstat(copied); errors.Is(err, fs.ErrNotExist) {
		return project, &module{File: &modfile.File{}}, nil
	}
	for _, name := range []string{".git", "cmd"} {
		if _, err := os.Lstat(filepath.Join(copied, name)); err == nil {
			return nil, nil, fmt.Errorf("%s holds %s, so it is a checkout and not a copy", copyDir, name)
		}
	}
	library, err = readModule(copied)
	if err == nil && (library.Module == nil || library.Module.Mod.Path != version.Module) {
		err = fmt.Errorf("%s holds another module than tandem", copyDir)
	}
	return project, library, err
}

// usesOtherLibraries reports whether a project requires more than its copy of tandem does,
// or imports what the copy requires. If its files can't be read, it is taken to.
func usesOtherLibraries(dir string, project, library *module) bool {
	inherited := library.requirements()
	for _, r := range project.requirements() {
		if r.Path != version.Module && !slices.Contains(inherited, r) {
			return true
		}
	}
	uses := len(project.Tool) > 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && (name == copyDir || name == stagingDir) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			uses = uses || slices.ContainsFunc(inherited, func(r gomodule.Version) bool { return strings.HasPrefix(imported+"/", r.Path+"/") })
		}
		return nil
	})
	return uses || err != nil
}

// stage writes the new copy, go.mod and go.sum into dir.
func stage(dir string, project *module) error {
	library, err := writeCopy(filepath.Join(dir, copyDir))
	if err != nil {
		return err
	}
	if err := project.require(library); err != nil {
		return err
	}
	return project.write(dir)
}

// rename is a variable so that a test can make it fail.
var rename = os.Rename

// install moves each named file or folder from dir to staging/old, and the one in
// staging/new to dir. After a failure it moves them all back.
func install(dir, staging string, names ...string) error {
	type move struct{ from, to string }
	var moves []move
	for _, name := range names {
		current := filepath.Join(dir, name)
		if _, err := os.Lstat(current); err == nil {
			moves = append(moves, move{current, filepath.Join(staging, "old", name)})
		}
		moves = append(moves, move{filepath.Join(staging, "new", name), current})
	}
	for i, m := range moves {
		err := os.MkdirAll(filepath.Dir(m.to), 0o777)
		if err == nil {
			err = rename(m.from, m.to)
		}
		if err == nil {
			continue
		}
		for _, done := range slices.Backward(moves[:i]) {
			if undoErr := rename(done.to, done.from); undoErr != nil {
				return fmt.Errorf("%w; the old files are in %s: %w", err, filepath.Join(staging, "old"), undoErr)
			}
		}
		return errors.Join(err, os.RemoveAll(staging))
	}
	return os.RemoveAll(staging)
}
