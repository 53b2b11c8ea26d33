package calendar

import (
	"slices"
	"strings"

	"example.com/tandem/internal/sql/sqlerr"
)

// check returns the error for a pattern that has been read, or nil.
func (c *compiler) check(pattern string) error {
	class, why := c.problem()
	switch {
	case class == "" && strings.ContainsAny(c.letters, "gv"):
		return sqlerr.Refuse("the datetime pattern letters g and v")
	case class == "":
		return nil
	case validInSpark2(pattern, c.letters):
		class = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"
	}
	return sqlerr.New(class, "%q is no datetime pattern: %s", pattern, why)
}

func (c *compiler) problem() (class, why string) {
	tooLong := []string{"GGGGG", "MMMMM", "LLLLL", "EEEEE", "QQQQQ", "qqqqq", "yyyyyyy"}
	switch {
	case strings.ContainsAny(c.letters, "YWwuec"):
		return "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN",
			"Y, W, w, u, e and c count by weeks; write y for the year, or use extract"
	case strings.ContainsAny(c.letters, "ABnNp"):
		return "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "A, B, n, N and p must be in quotes"
	case c.parsing && strings.ContainsAny(c.letters, "EFQq"):
		return "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "E, F, Q and q are only for formatting"
	case slices.ContainsFunc(tooLong, func(run string) bool { return strings.Contains(c.letters, run) }):
		return "INVALID_DATETIME_PATTERN.LENGTH", "a letter is repeated too often"
	case !c.done() && !strings.ContainsAny(c.letters, "gv"):
		return "INVALID_DATETIME_PATTERN.WITH_SUGGESTION",
			"it has an unknown letter, a letter repeated too often, an unmatched quote or ], or one of # { } outside quotes"
	}
	return "", ""
}

// validInSpark2 reports whether Java's older formatter takes a pattern, for which Spark's error has a class of its own.
func validInSpark2(pattern, letters string) bool {
	unknown := func(r rune) bool {
		return r < 0x80 && isLetter(byte(r)) && !strings.ContainsRune("GyMdkHmsSEDFwWahKzZYuXL", r)
	}
	return strings.Count(pattern, "'")%2 == 0 && !strings.Contains(letters, "XXXX") && !strings.ContainsFunc(letters, unknown)
}

// unquoted returns a pattern with a space for each quoted part.
func unquoted(pattern string) string {
	parts := strings.Split(pattern, "'")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = " "
	}
	return strings.Join(parts, "")
}

func nesting(letters string) (deepest int) {
	depth := 0
	for _, b := range []byte(letters) {
		switch b {
		case '[':
			depth++
		case ']':
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}
