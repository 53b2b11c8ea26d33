package prose

import (
	"regexp"
	"slices"
	"strings"
)

// longestCause is the most characters in a Cause.
const longestCause = 240

var (
	// A traceback's frames are indented, and the exception follows them.
	pythonError = regexp.MustCompile(`Traceback \(most recent call last\):\n(?:[ \t].*\n|\n)*(\S.*)`)
	goCrash     = regexp.MustCompile(`(?m)(?:^|: )((?:panic|fatal error): .*)`)
)

// Cause returns the line of a failure that says what went wrong: a Python traceback's
// exception, a Go panic's message, the last words of a program whose output follows a colon,
// or else the first line. A long one loses its middle, since a wrapped error ends with its cause.
func Cause(failure string) string {
	cause := []rune(strings.TrimSpace(causeLine(strings.ReplaceAll(failure, "\r\n", "\n"))))
	if len(cause) > longestCause {
		cause = slices.Concat(cause[:longestCause/2-1], []rune(" … "), cause[len(cause)-longestCause/2+2:])
	}
	return strings.ReplaceAll(string(cause), "\t", " ")
}

func causeLine(failure string) string {
	if chain := pythonError.FindAllStringSubmatch(failure, -1); chain != nil {
		return chain[len(chain)-1][1]
	}
	if crash := goCrash.FindStringSubmatch(failure); crash != nil {
		return crash[1]
	}
	lines := strings.Split(strings.TrimSpace(failure), "\n")
	if strings.HasSuffix(lines[0], ":") {
		return lines[len(lines)-1]
	}
	return lines[0]
}
