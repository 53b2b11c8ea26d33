package minidfs_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

func TestFolderIsKeptAndNotShared_Long(t *testing.T) {
	options := minidfs.Options{Dir: t.TempDir()}
	first := minidfstest.Start(t, options)
	if _, err := first.Hadoop("-put", "-d", filepath.Join(first.ConfDir, "core-site.xml"), "/kept"); err != nil {
		t.Fatal(err)
	}
	if _, err := minidfs.Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), "another MiniDFS") {
		t.Errorf("a second cluster in the folder gave %v", err)
	}
	if _, err := minidfs.Start(t.Context(), minidfs.Options{Dir: first.ConfDir}); err == nil || !strings.Contains(err.Error(), "didn't make") {
		t.Errorf("a cluster in a folder of other files gave %v", err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	second := minidfstest.Start(t, options)
	if kept, err := second.Hadoop("-cat", "/kept"); !strings.Contains(string(kept), first.URL) {
		t.Errorf("after a restart the file holds %q, %v", kept, err)
	}
	if _, err := second.Hadoop("-cat", "/none"); err == nil || !strings.Contains(err.Error(), "No such file") {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestSaysWhatToInstall(t *testing.T) {
	empty := t.TempDir()
	for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, empty)
	}
	for _, missing := range []string{"java", "mvn"} {
		_, err := minidfs.Start(t.Context(), minidfs.Options{})
		if !errors.Is(err, minidfs.ErrNotInstalled) || !strings.Contains(err.Error(), "find "+missing) {
			t.Errorf("without %s: %v", missing, err)
		}
		if err := os.WriteFile(filepath.Join(empty, missing), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
}
