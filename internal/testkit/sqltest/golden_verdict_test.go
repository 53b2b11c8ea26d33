package sqltest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/testkit/goldentest"
)

type outcome int

const (
	agreed outcome = iota
	refused
	followed // It differs, since a statement before it was refused.
	ownText  // It is a plan or a function's manual. The columns are Spark's, and the words can't be.
	differed
)

// A verdict is how one query of a golden file went.
type verdict struct {
	query      string
	outcome    outcome
	refusal    string // what the list of refusals says of it
	difference string
}

// A judge runs one golden file, and keeps track of what its refusals have left undone.
type judge struct {
	client
	jar      goldentest.Jar
	fixtures map[string]bool   // those that have been made
	tables   map[string]string // for each table or view that a refused statement would have changed, the refusal
	settings map[string]bool   // those that were refused, and that Spark has on
}

func judgeFile(c client, jar goldentest.Jar, file string) (verdicts []verdict) {
	j := judge{c, jar, map[string]bool{}, map[string]string{}, map[string]bool{}}
	c.must("SET spark.sql.leafNodeDefaultParallelism=2") // Spark's run had two cores.
	for _, setting := range jar.Settings(c.t, file) {
		got := c.ask("SET " + setting)
		if got.err != nil && !got.refused() {
			c.t.Fatal(got.err)
		}
		j.noteSetting(got)
	}
	for _, query := range jar.Queries(c.t, file) {
		got := j.askWithFixtures(query.Text)
		v := j.verdict(query, got)
		if !query.Failed {
			j.noteSetting(got)
			j.noteTable(v)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func (j judge) verdict(query goldentest.Query, got answer) verdict {
	if got.refused() {
		return verdict{query: query.Text, outcome: refused, refusal: whatIsRefused(got.err)}
	}
	want := expectation{columns: oneLine(query.Columns), failed: query.Failed, class: query.Class, ordered: orderBy(got.statement) != nil}
	if !query.Failed {
		want.rows = strings.Split(query.Output, "\n")
	}
	got.rows = asGolden(got.rows, want.ordered || describes(got.statement))
	v := verdict{query: query.Text, difference: want.difference(got)}
	switch cause := j.earlierRefusal(query.Text); {
	case v.difference == "" && cause != "" && got.err != nil && sqlerr.Class(got.err) == missingTable && query.Class != missingTable:
		// Any error passes for one of Spark's that has no lasting class, but this one is only the refusal's.
		v.outcome, v.refusal = followed, "an earlier refusal of "+cause
	case v.difference == "":
	case got.err != nil && sqlerr.Class(got.err) == "":
		v.outcome = differed
	case isProse(got.statement) && got.err == nil && got.schema.String() == query.Columns:
		v.outcome, v.refusal, v.difference = ownText, "the text is tandem's own", ""
	case cause != "":
		v.outcome, v.refusal = followed, "an earlier refusal of "+cause
	default:
		v.outcome = differed
	}
	return v
}

const missingTable = "TABLE_OR_VIEW_NOT_FOUND"

// describes reports whether a statement lists columns, which a golden file has in their own order.
func describes(statement syntax.Statement) bool {
	switch statement.(type) {
	case *syntax.DescribeTable, *syntax.DescribeQuery:
		return true
	}
	return false
}

func isProse(statement syntax.Statement) bool {
	switch statement.(type) {
	case *syntax.Explain, *syntax.DescribeFunction:
		return true
	}
	return false
}

var columnID = regexp.MustCompile(`#\d+`)

// asGolden returns the lines that a golden file would have for some rows.
func asGolden(rows []string, ordered bool) []string {
	if !ordered {
		slices.Sort(rows)
	}
	text := columnID.ReplaceAllString(strings.Join(rows, "\n"), "#x")
	return strings.Split(strings.TrimRight(text, goldentest.Spaces), "\n")
}

var refusalText = regexp.MustCompile(`\[` + sqlerr.NotImplemented + `\] (?:tandem doesn't support )?(.*?)(?:; did you mean.*| \(line \d+, column \d+\))?(?:\n|$)`)

func whatIsRefused(err error) string { return refusalText.FindStringSubmatch(err.Error())[1] }

// earlierRefusal names a refusal that may be why a query differs, or returns "".
func (j judge) earlierRefusal(query string) string {
	for _, word := range words(query) {
		if refusal := j.tables[word]; refusal != "" {
			return refusal
		}
	}
	if len(j.settings) > 0 {
		return "the setting " + strings.Join(slices.Sorted(maps.Keys(j.settings)), " and ")
	}
	return ""
}

var word = regexp.MustCompile(`\w+`)

func words(query string) []string { return word.FindAllString(strings.ToLower(query), -1) }

// noteSetting takes a second SET of a refused setting to put it back, as the golden files do.
func (j judge) noteSetting(got answer) {
	switch s := got.statement.(type) {
	case *syntax.Set:
		if got.refused() && !j.settings[s.Key] {
			j.settings[s.Key] = true
		} else if s.Value != nil {
			delete(j.settings, s.Key)
		}
	case *syntax.Reset:
		maps.DeleteFunc(j.settings, func(key string, _ bool) bool { return s.Key == "" || s.Key == key })
	}
}

// A refused statement may have no tree, so what it changes is read from its text.
var change = regexp.MustCompile(`(?is)^(?:with\b.*?)?(create|declare|insert|alter|truncate|cache)\s+` +
	`(?:(?:or|replace|global|temp|temporary|into|overwrite|lazy|table|view|function|variable|database|if|not|exists)\s+)*(?:\w+\.)*\W?(\w+)`)

func (j judge) noteTable(v verdict) {
	match := change.FindStringSubmatch(strings.ToLower(v.query))
	switch {
	case match == nil:
	case v.outcome == refused || v.outcome == followed:
		j.tables[match[2]] = strings.TrimPrefix(v.refusal, "an earlier refusal of ")
	case match[1] == "create":
		delete(j.tables, match[2])
	}
}
