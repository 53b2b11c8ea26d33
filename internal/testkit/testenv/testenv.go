// Package testenv finds what tests need from outside the project.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Missing skips a test that lacks something. In CI, which installs it all, it fails.
func Missing(tb testing.TB, why string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatal(why)
	}
	tb.Skip(why)
}

// Data returns the path of a public test file.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("TANDEM_TESTDATA")
	if dir == "" {
		Missing(tb, "TANDEM_TESTDATA doesn't name the folder of public test files, and this test reads "+name)
	}
	path, err := filepath.Abs(filepath.Join(dir, name))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

// Eventually waits for done to hold, for long enough that only a fault fails it.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting until " + what)
		}
	}
}

// Folder makes a temporary one, with files of the given names and texts.
func Folder(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}
