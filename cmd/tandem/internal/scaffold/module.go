package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	goversion "go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"example.com/tandem/internal/base/version"
)

// A module is a go.mod file and its go.sum.
type module struct {
	*modfile.File
	sums map[gomodule.Version]string
}

func readModule(dir string) (*module, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseModule(name, text, sums)
}

func parseModule(name string, text, sums []byte) (*module, error) {
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return nil, err
	}
	m := &module{file, map[gomodule.Version]string{}}
	for i, line := range strings.Split(string(sums), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 3 {
			m.sums[gomodule.Version{Path: fields[0], Version: fields[1]}] = fields[2]
		} else if len(fields) > 0 {
			return nil, fmt.Errorf("%s:%d: the line isn't a module, a version and a checksum", filepath.Join(filepath.Dir(name), "go.sum"), i+1)
		}
	}
	return m, nil
}

func (m *module) write(dir string) error {
	m.SortBlocks()
	m.Cleanup()
	summed := slices.Collect(maps.Keys(m.sums))
	gomodule.Sort(summed)
	var sums []byte
	for _, v := range summed {
		sums = fmt.Appendln(sums, v.Path, v.Version, m.sums[v])
	}
	return cmp.Or(
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(m.Syntax), 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
}

// commandAndTestRequirements returns what tandem's go.mod lists in a block under a
// comment, which says that no public package needs them.
func (m *module) commandAndTestRequirements() (requirements []gomodule.Version) {
	for _, statement := range m.Syntax.Stmt {
		block, ok := statement.(*modfile.LineBlock)
		if !ok || len(block.Before) == 0 {
			continue
		}
		for _, r := range m.Require {
			if slices.Contains(block.Line, r.Syntax) {
				requirements = append(requirements, r.Mod)
			}
		}
	}
	return requirements
}

// drop removes requirements, and the checksums of their code. The checksum of a
// module's go.mod stays, since Go reads that file if another module names it.
func (m *module) drop(requirements []gomodule.Version) error {
	for _, r := range requirements {
		delete(m.sums, r)
		if err := m.DropRequire(r.Path); err != nil {
			return err
		}
	}
	m.Cleanup()
	return nil
}

// require makes a project require its copy of tandem, and all that the copy requires,
// so that it builds with no `go mod tidy`. It lowers no version but tandem's own.
func (m *module) require(library *module) error {
	if m.Go == nil || goversion.Compare("go"+m.Go.Version, "go"+library.Go.Version) < 0 {
		if err := m.AddGoStmt(library.Go.Version); err != nil {
			return err
		}
	}
	// The version is only a label, since the module is replaced. Canonical removes a "+dirty".
	if err := m.AddRequire(version.Module, cmp.Or(semver.Canonical(version.String()), "v0.0.0")); err != nil {
		return err
	}
	var all []*modfile.Require
	for _, r := range m.Require {
		all = append(all, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
	}
	for _, r := range library.Require {
		i := slices.IndexFunc(all, func(own *modfile.Require) bool { return own.Mod.Path == r.Mod.Path })
		if i < 0 {
			all = append(all, &modfile.Require{Mod: r.Mod, Indirect: true})
		} else if semver.Compare(all[i].Mod.Version, r.Mod.Version) < 0 {
			all[i].Mod = r.Mod
		}
	}
	m.SetRequireSeparateIndirect(all)
	maps.Copy(m.sums, library.sums)
	return nil
}

func (m *module) requirements() (requirements []gomodule.Version) {
	for _, r := range m.Require {
		requirements = append(requirements, r.Mod)
	}
	return requirements
}
