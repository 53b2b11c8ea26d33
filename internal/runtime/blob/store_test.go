package blob

import (
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
)

// As xxh128sum prints it.
const abc wire.Digest = "06b05ab6733a618578af5f94892f3950"

func TestABlobIsKeptOnlyUnderItsOwnDigest(t *testing.T) {
	store := Store(t.TempDir())
	if err := store.Put("app", abc, strings.NewReader("ab")); err == nil {
		t.Error("a truncated blob was stored")
	}
	if left, _ := os.ReadDir(store.Dir("app")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	if err := store.Put("app", abc, strings.NewReader("abc")); err != nil {
		t.Fatal(err)
	}
	path, _ := store.Path("app", abc)
	if text, err := os.ReadFile(path); string(text) != "abc" {
		t.Errorf("got %q, %v", text, err)
	}
	for app, digest := range map[wire.AppID]wire.Digest{"other": abc, "elsewhere": "../app/" + abc} {
		if _, err := store.Path(app, digest); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%s reached %s: %v", app, digest, err)
		}
	}
}
