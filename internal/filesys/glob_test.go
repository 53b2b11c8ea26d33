package filesys

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
)

// wantExpansions takes patterns, and the files that they give, relative to dir.
func wantExpansions(t *testing.T, f *FS, dir string, cases map[string]string) {
	t.Helper()
	for pattern, want := range cases {
		files, err := f.Expand(strings.ReplaceAll(pattern, "@", dir))
		var got []string
		for _, file := range files {
			got = append(got, file.Path[len(dir)+1:])
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, %v; want %s", pattern, got, err, want)
		}
	}
}

func TestAWildcardGivesEachFileOnceWhateverLinksLeadToIt(t *testing.T) {
	f, dir := New(Options{}), t.TempDir()
	for _, name := range []string{"loop/a.txt", "loop/sub/b.txt", "days/real/part", "flat/real", "archive/old"} {
		put(t, f, Join(dir, name), nil)
	}
	for link, target := range map[string]string{
		"loop/self": ".", "loop/again": ".", "loop/sub/up": "..",
		"days/latest": "real", "days/moved": "../archive", "flat/latest": "real", "linked": "flat",
	} {
		must(t, os.Symlink(target, Join(dir, link)))
	}
	wantExpansions(t, f, dir, map[string]string{
		"@/loop/**/*.txt":       "loop/a.txt loop/sub/b.txt",
		"@/loop/**":             "loop/a.txt loop/sub/b.txt",
		"@/days/*":              "days/moved/old days/real/part",
		"@/days/*/*":            "days/moved/old days/real/part",
		"@/days/**":             "days/moved/old days/real/part",
		"@/days/**/latest/*":    "days/latest/part",
		"@/days/{latest,real}":  "days/real/part",
		"@/days/l*":             "days/latest/part",
		"@/flat":                "flat/real",
		"@/linked/*":            "linked/real",
		"@/{flat,linked}/real":  "flat/real",
		"@/flat/real,@/linked/": "flat/real linked/real",
	})

	// One who lists or removes names wants the link too.
	if matches, err := f.Glob(Join(dir, "flat/*")); len(matches) != 2 || err != nil {
		t.Errorf("got %v, %v", matches, err)
	}
}

func TestHadoopsGlobsHideOnlyTheLastName(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		for _, name := range []string{"_old/part-0", ".older/part-0", "new/part-0", "new/_SUCCESS"} {
			put(t, f, Join(dir, name), nil)
		}
		draft := newDraft(dir)
		put(t, f, Join(draft, "part-0"), nil)
		wantExpansions(t, f, dir, map[string]string{"@/*/part-*": "new/part-0", "@/{_old,new}/*": "_old/part-0 new/part-0"})
		wantExpansions(t, f.WithHadoopGlobs(), dir, map[string]string{
			"@/*/part-*":  ".older/part-0 _old/part-0 new/part-0",
			"@/*/*":       ".older/part-0 _old/part-0 new/part-0",
			"@/*":         "new/part-0",
			"@/*/":        "new/part-0",
			"@/**/part-*": "new/part-0",
		})
	})
}

// A watchedStore reports each listing.
type watchedStore struct {
	localStore
	listed func()
}

func (s watchedStore) list(name string) ([]File, error) {
	s.listed()
	return s.localStore.list(name)
}

func TestAWildcardCanBeInterrupted(t *testing.T) {
	f, dir := New(Options{}), t.TempDir()
	put(t, f, Join(dir, "a/b/c/d/file"), nil)
	ctx, interrupt := context.WithCancel(t.Context())
	listings := 0
	f.local = watchedStore{listed: func() {
		if listings++; listings == 2 {
			interrupt()
		}
	}}
	if _, err := f.WithContext(ctx).Expand(Join(dir, "**")); !errors.Is(err, context.Canceled) || listings != 2 {
		t.Errorf("got %v after %d listings", err, listings)
	}
}

func TestBracesHaveALimit(t *testing.T) {
	_, err := New(Options{}).Expand(Join(t.TempDir(), strings.Repeat("{a,b}", 60)))
	wantError(t, err, nil, "more than 100000 alternatives")
}
