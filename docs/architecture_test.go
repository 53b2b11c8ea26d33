package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheArchitecturePageMatchesTheTree(t *testing.T) {
	text, err := os.ReadFile("architecture.md")
	must(t, err)
	for _, file := range regexp.MustCompile("`([a-z_/]+\\.go)`").FindAllStringSubmatch(string(text), -1) {
		if _, err := os.Stat(filepath.Join(root, file[1])); err != nil {
			t.Error(err)
		}
	}
	var boxes []string
	for _, box := range regexp.MustCompile(`[│┤] ([a-z/]+/) `).FindAllStringSubmatch(string(text), -1) {
		boxes = append(boxes, box[1])
		if _, err := os.Stat(filepath.Join(root, box[1])); err != nil {
			t.Error(err)
		}
	}
	for path := range read(t, ".go") {
		path, err := filepath.Rel(root, path)
		must(t, err)
		inBox := filepath.Dir(path) == "."
		for _, box := range boxes {
			inBox = inBox || strings.HasPrefix(path, box) || filepath.Dir(path) == filepath.Dir(filepath.Clean(box))
		}
		if !inBox {
			t.Errorf("%s is in no box of the diagram", path)
		}
	}
}
