package parse_test

import (
	"strings"
	"testing"

	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/testkit/goldentest"
)

// These files turn on settings that change the grammar.
var otherGrammars = map[string]bool{
	"double-quoted-identifiers-enabled": true, "identifier-clause-legacy": true, "parse-query-correctness-old-behavior": true,
}

func TestWhatSparkRunsParsesOrIsRefused(t *testing.T) {
	jar := goldentest.Open(t)
	var parsed, refused int
	for _, file := range jar.Glob(t, "*", "*/*", "*/*/*") {
		for i, query := range jar.Queries(t, file) {
			_, err := parse.Statement(query.Text)
			switch {
			case otherGrammars[file]:
			case err == nil:
				parsed++
			case sqlerr.Class(err) == "SYNTAX_DISCONTINUED.BANG_EQUALS_NOT": // Spark takes it under a legacy setting.
			case sqlerr.Class(err) == sqlerr.NotImplemented:
				refused++
			case !query.Failed || !strings.Contains(query.Output, "ParseException") && sqlerr.Class(err) != query.Class:
				t.Errorf("%s %d: Spark parses it (%s), but: %v", file, i+1, query.Class, err)
			case query.Class != sqlerr.Class(err) && !strings.HasPrefix(query.Class, "_LEGACY"):
				t.Errorf("%s %d: want %s, got %v", file, i+1, query.Class, err)
			}
		}
	}
	t.Logf("%d statements parse, and %d are refused", parsed, refused)
	if parsed < 15_000 {
		t.Error("too few parse")
	}
}
