package builtin_test

import (
	"testing"

	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/resolve"
	"example.com/tandem/internal/sql/sqlerr"
)

// Transcripts can't hold these: the limits are tandem's own, and the recorder sees no class for the rest.
func TestErrorsOfStringsAndCollections(t *testing.T) {
	b := newBench(t)
	for text, class := range map[string]string{
		"repeat('ab', 2000000000)":                                      sqlerr.LimitExceeded,
		"lpad('a', 2000000000, 'é')":                                    sqlerr.LimitExceeded,
		"replace(space(100000), ' ', space(100000))":                    sqlerr.LimitExceeded,
		"format_string('%2000000000d', 1)":                              sqlerr.LimitExceeded,
		"levenshtein(space(100000), space(100000))":                     sqlerr.LimitExceeded,
		"array_repeat(space(100000), 100000)":                           sqlerr.LimitExceeded,
		"array_insert(array(1), -2000000000, 1)":                        sqlerr.LimitExceeded,
		"sequence(-9223372036854775808, 9223372036854775807)":           sqlerr.LimitExceeded,
		"sequence(timestamp'2000', timestamp'2020', interval 1 second)": sqlerr.LimitExceeded,
		"regexp_replace('a', '(?=a)', '')":                              sqlerr.NotImplemented,
		"format_number(1, '0.0E0')":                                     sqlerr.NotImplemented,
		"to_json(array(1), map('pretty', 'true'))":                      sqlerr.NotImplemented,
		"array_sort(array(1, 2), (x, y) -> cast(null AS int))":          "COMPARATOR_RETURNS_NULL",
		`from_json('{"a": "x"}', 'a INT', map('mode', 'failfast'))`:     "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
	} {
		tree, err := parse.Expr(text)
		if err == nil {
			_, err = resolve.Constant(tree, &resolve.Environment{Functions: b.context, IDs: &b.ids})
		}
		if err == nil || sqlerr.Class(err) != class {
			t.Errorf("%s gave %v, and should give %s", text, err, class)
		}
	}
}
