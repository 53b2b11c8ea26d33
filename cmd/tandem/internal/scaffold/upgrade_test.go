package scaffold

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/internal/testkit/testenv"
)

// firstRelease is a project as the first release wrote it, in short: its go.mod has all of
// tandem's requirements, and its copy has packages that have since moved.
func firstRelease(own map[string]string) map[string]string {
	const requirements = "\ngo 1.25.0\n\nrequire (\n\tgithub.com/zeebo/xxh3 v1.0.0\n\tpgregory.net/rapid v1.3.0\n)\n"
	const sums = "pgregory.net/rapid v1.3.0 h1:old=\n"
	project := map[string]string{
		"go.mod":                            "module myjob\n\nrequire example.com/tandem v0.0.0\n\nreplace example.com/tandem => ./third_party/tandem\n" + requirements,
		"go.sum":                            sums,
		"main.go":                           "package main\n\nimport _ \"example.com/tandem\"\n",
		"third_party/other/notes.txt":       "mine",
		copyDir + "/go.mod":                 "module example.com/tandem\n" + requirements,
		copyDir + "/go.sum":                 sums,
		copyDir + "/internal/codec/plan.go": "package codec\n",
	}
	for name, text := range own {
		project[name] += text
	}
	return project
}

func TestAnUpgradedProjectIsANewOneWithItsUsersFiles(t *testing.T) {
	old := firstRelease(map[string]string{stagingDir + "/new/go.mod": "from an upgrade that was killed"})
	dir := testenv.Folder(t, old)
	want := files(t, newProject(t))
	maps.DeleteFunc(want, func(name, _ string) bool { return !strings.HasPrefix(name, copyDir) && name != "go.sum" })
	want["main.go"], want["third_party/other/notes.txt"] = old["main.go"], "mine"
	for range 2 {
		must(t, Upgrade(dir))
		got := files(t, dir)
		if text := got["go.mod"]; strings.Contains(text, "rapid") || strings.Contains(text, "xxh3 v1.0.0") || strings.Contains(text, "go 1.25") {
			t.Errorf("go.mod is stale:\n%s", text)
		}
		delete(got, "go.mod")
		if !maps.Equal(got, want) {
			t.Errorf("it has %d files, want %d, or their texts differ", len(got), len(want))
		}
		goTool(t, dir, "list", "-mod=readonly", "-deps", ".")
	}
}

func TestAnUpgradeKeepsWhatItsUserRequires(t *testing.T) {
	for name, c := range map[string]struct{ own, kept map[string]string }{
		"a library of their own": {
			own:  map[string]string{"go.mod": "\nrequire example.org/mine v1.0.0 // for plots\n\nreplace example.org/mine => ../mine\n", "go.sum": "example.org/mine v1.0.0 h1:mine=\n"},
			kept: map[string]string{"example.org/mine v1.0.0 // for plots": "go.mod", "example.org/mine => ../mine": "go.mod", "h1:mine=": "go.sum"},
		},
		"a later version of one of tandem's": {
			own:  map[string]string{"go.mod": "\nrequire golang.org/x/sys v0.999.0\n"},
			kept: map[string]string{"golang.org/x/sys v0.999.0": "go.mod"},
		},
		"one that only the old copy listed": {
			own:  map[string]string{"sub/a_test.go": "package sub\n\nimport _ \"pgregory.net/rapid\"\n"},
			kept: map[string]string{"pgregory.net/rapid v1.3.0": "go.mod", "h1:old=": "go.sum"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Folder(t, firstRelease(c.own))
			must(t, Upgrade(dir))
			got := files(t, dir)
			for text, file := range c.kept {
				if !strings.Contains(got[file], text) {
					t.Errorf("%s has lost %q:\n%s", file, text, got[file])
				}
			}
		})
	}
}

func TestAnUpgradeThatFailsAtAnyStepChangesNothing(t *testing.T) {
	defer func() { rename = os.Rename }()
	old, failure := firstRelease(nil), errors.New("the disk is full")
	dir := testenv.Folder(t, old)
	for failing := range 6 { // Three things are moved out, and three in.
		calls := 0
		rename = func(from, to string) error {
			calls++
			if calls == failing+1 {
				return failure
			}
			return os.Rename(from, to)
		}
		if err := Upgrade(dir); !errors.Is(err, failure) || !maps.Equal(files(t, dir), old) {
			t.Fatalf("step %d: %v, or the project has changed", failing, err)
		}
	}
}

func TestAnUpgradeThatWasKilledLosesNothing(t *testing.T) {
	for _, moved := range []string{"go.mod", "go.sum"} {
		project := firstRelease(map[string]string{"sub/a_test.go": "package sub\n\nimport _ \"pgregory.net/rapid\"\n"})
		project[stagingDir+"/old/"+moved] = project[moved]
		delete(project, moved)
		dir := testenv.Folder(t, project)
		must(t, Upgrade(dir))
		if got := files(t, dir); !strings.Contains(got["go.mod"], "pgregory.net/rapid") || !strings.Contains(got["go.sum"], "h1:old=") {
			t.Errorf("with %s moved out, the user's library is lost", moved)
		}
	}
}

func TestAnUpgradeRestoresAMissingCopy(t *testing.T) {
	dir := newProject(t)
	want := files(t, dir)
	must(t, os.RemoveAll(filepath.Join(dir, "third_party")))
	must(t, Upgrade(dir))
	if got := files(t, dir); !maps.Equal(got, want) {
		t.Errorf("it has %d files, want %d, or their texts differ; go.mod is:\n%s", len(got), len(want), got["go.mod"])
	}
}

func TestOnlyAProjectIsUpgraded(t *testing.T) {
	another := firstRelease(nil)
	another[copyDir+"/go.mod"] = "module example.org/other\n"
	for reason, folder := range map[string]map[string]string{
		"go.mod: no such file":      {"notes.txt": "mine"},
		"has no line 'replace":      {"go.mod": "module mine\n\nreplace example.com/tandem => ../tandem\n", copyDir + "/notes.txt": "mine"},
		"go.mod:13: unknown":        firstRelease(map[string]string{"go.mod": "<<<<<<< HEAD\n"}),
		"go.sum:2: the line isn't":  firstRelease(map[string]string{"go.sum": "<<<<<<< HEAD\n"}),
		"a checkout and not a copy": firstRelease(map[string]string{copyDir + "/.git": "gitdir: elsewhere"}),
		"another module":            another,
	} {
		dir := testenv.Folder(t, folder)
		if err := Upgrade(dir); err == nil || !strings.Contains(err.Error(), reason) || !maps.Equal(files(t, dir), folder) {
			t.Errorf("got %v, or the folder has changed; want %q", err, reason)
		}
	}
}
