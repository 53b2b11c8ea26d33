package prose

import (
	"strings"
	"testing"
)

func TestCause(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"f.py\", line 3, in f\n    raise Bad(\"panic: no\")\n    ^^^^^\n"
	for _, c := range []struct{ failure, want string }{
		{"", ""},
		{"timed out", "timed out"},
		{"no room\nIts unfinished output may remain: gone", "no room"},
		{"f failed:\n" + traceback + "KeyError: 'rice'\n", "KeyError: 'rice'"},
		{"f failed:\r\n" + traceback + "ValueError: two\nlines\n", "ValueError: two"},
		{traceback + "KeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\n" + traceback + "OSError: 2", "OSError: 2"},
		{"task 1 of map failed 4 times, last on a: in.csv: panic: boom\n\tmain.f\n\t\tmain.go:3", "panic: boom"},
		{"the executor on task tracker a ended (exit status 2):\nfatal error: out of memory\n\ngoroutine 1", "fatal error: out of memory"},
		{"the mapper (m.sh) exited with status 3; its standard error ends:\nstarting\nno\tsuch crop\n", "no such crop"},
		{strings.Repeat("é", 500) + ": denied", strings.Repeat("é", 119) + " … " + strings.Repeat("é", 110) + ": denied"},
	} {
		if got := Cause(c.failure); got != c.want {
			t.Errorf("the cause of %q is %q, want %q", c.failure, got, c.want)
		}
	}
}
