package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestAStreamingApplicationIsNamedForItsScriptsAlone(t *testing.T) {
	for args, want := range map[string]string{
		"-input|in|-mapper|python3 tools/map.py hunter2|-reducer|/usr/bin/uniq -c": "streaming map.py uniq",
		"-mapper|python3 job.py --mapper|-reducer|python3 job.py --reducer":        "streaming job.py",
		"-mapper|load hunter2|-reducer|KEY=hunter2 load":                           "streaming load",
	} {
		if got := streamingAppName(&cobra.Command{Use: "streaming"}, strings.Split(args, "|")); got != want {
			t.Errorf("%s is named %q", args, got)
		}
	}
}
