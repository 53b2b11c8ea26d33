package hadoopconf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Package filesys's tests compare what is read with what Hadoop reads.
func TestBadFileIsRefusedByName(t *testing.T) {
	include := func(href string) string {
		return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="` + href + `"/></configuration>`
	}
	for text, want := range map[string]string{
		"":                              "no <configuration>",
		"<project/>":                    "<project>",
		"<configuration>\n<property>":   "line 2",
		include("absent.xml"):           "absent.xml, which doesn't exist",
		include("site.xml"):             "includes itself",
		include("http://127.0.0.1:1/a"): "only local files",
		`<?xml version="1.0" encoding="runes"?><configuration/>`: "runes",
	} {
		file := filepath.Join(t.TempDir(), "site.xml")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(file); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
			t.Errorf("%q gave the error %v; want %q and the file's name", text, err, want)
		}
	}
}
