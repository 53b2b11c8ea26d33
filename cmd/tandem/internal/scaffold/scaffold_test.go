package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Package docs builds and runs a project. This covers the packages that it doesn't import.
func TestEveryPublicPackageCanBeImported(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir); err != nil {
		t.Fatal(err)
	}
	var public []string
	for name := range strings.FieldsSeq(goList(t, "../../../..", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")) {
		if !strings.Contains(name, "/internal/") && !strings.Contains(name, "/bench") {
			public = append(public, name)
		}
	}
	goList(t, dir, append([]string{"-deps", "-mod=readonly"}, public...)...)
}

func goList(t *testing.T, dir string, args ...string) string {
	var failure strings.Builder
	list := exec.Command("go", append([]string{"list"}, args...)...)
	list.Dir, list.Stderr = dir, &failure
	text, err := list.Output()
	if err != nil || len(text) == 0 {
		t.Fatalf("%v: %s\nDoes source.go list every package?", err, &failure)
	}
	return string(text)
}

func TestAFolderInUseIsLeftAlone(t *testing.T) {
	for name, refused := range map[string]bool{"main.go": true, ".gitignore": false} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Write(dir)
		kept, _ := os.ReadFile(filepath.Join(dir, name))
		if (err != nil) != refused || string(kept) != "mine" {
			t.Errorf("beside %s: %v, and it holds %q", name, err, kept)
		}
	}
}
