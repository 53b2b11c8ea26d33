package parse

import (
	"regexp"
	"strings"

	"example.com/tandem/internal/sql/syntax"
)

// This file has the statements that show or set the state of a session.

var showKinds = map[string]syntax.ShowKind{
	"TABLES": syntax.ShowTables, "VIEWS": syntax.ShowViews, "COLUMNS": syntax.ShowColumns, "FUNCTIONS": syntax.ShowFunctions,
	"PARTITIONS": syntax.ShowPartitions, "DATABASES": syntax.ShowDatabases, "SCHEMAS": syntax.ShowDatabases, "NAMESPACES": syntax.ShowDatabases,
}

func (p *parser) show() syntax.Statement {
	p.refuseAt("SHOW TABLE EXTENDED", "TABLE", "EXTENDED")
	p.refuseAt("SHOW CREATE TABLE", "CREATE")
	p.refuseObjects("SHOW", "TBLPROPERTIES CURRENT CATALOGS PROCEDURES COLLATIONS GRANT ROLE ROLES PRINCIPALS INDEXES LOCKS COMPACTIONS TRANSACTIONS")
	scope := p.acceptAny("USER", "SYSTEM", "ALL")
	if scope != "" && !p.sees("FUNCTIONS") {
		p.expected("FUNCTIONS")
	}
	show := &syntax.Show{Kind: showKinds[p.expectAny("TABLES", "VIEWS", "COLUMNS", "FUNCTIONS", "PARTITIONS", "DATABASES", "SCHEMAS", "NAMESPACES")]}
	switch {
	case scope == "USER":
		show.Kind = syntax.ShowUserFunctions
	case show.Kind == syntax.ShowPartitions:
		show.Table, show.Partition = p.tableName(), p.partition()
		return show
	case show.Kind == syntax.ShowColumns:
		p.expectAny("FROM", "IN")
		show.Table = p.tableName()
	}
	if p.acceptAny("FROM", "IN") != "" {
		show.Database = p.qualifiedName()
	}
	if show.Kind != syntax.ShowColumns && (p.accept("LIKE") || !p.atStatementEnd()) {
		show.Pattern = new(p.pattern(show.Kind))
	}
	return show
}

// pattern reads a string. A pattern of functions may be a bare name.
func (p *parser) pattern(kind syntax.ShowKind) string {
	if p.peek(0).isName() && (kind == syntax.ShowFunctions || kind == syntax.ShowUserFunctions) {
		parts := p.qualifiedName()
		return parts[len(parts)-1]
	}
	return p.string()
}

func (p *parser) describe() syntax.Statement {
	// Any of these words may be a table's name, if nothing follows it.
	accept := func(key string) bool {
		return p.peek(1).kind != end && !p.peek(1).is(";") && !p.peek(1).is(".") && p.accept(key)
	}
	if p.peek(1).isName() {
		p.refuseObjects("DESCRIBE", "DATABASE SCHEMA NAMESPACE PROCEDURE")
	}
	switch {
	case accept("FUNCTION"):
		return &syntax.DescribeFunction{Extended: accept("EXTENDED"), Name: strings.ToLower(p.functionName())}
	case accept("QUERY"), !p.sees("TABLE") && p.startsQuery(0):
		return &syntax.DescribeQuery{Query: p.query()}
	}
	accept("TABLE")
	describe := &syntax.DescribeTable{Extended: accept("EXTENDED") || accept("FORMATTED"), Table: p.tableName()}
	p.refuseAt("DESCRIBE of a partition", "PARTITION", "(")
	p.refuseAt("DESCRIBE AS JSON", "AS", "JSON")
	if p.peek(0).isName() {
		p.refuse("DESCRIBE of a column")
	}
	return describe
}

func (p *parser) functionName() string {
	switch t := p.peek(0); {
	case t.kind == str:
		return p.string()
	case t.kind == symbol && !t.is(";"):
		return p.take()
	}
	return strings.Join(p.tableName().Parts, ".")
}

// A setting's key and value are plain text, which backquotes may surround.
var settingText = regexp.MustCompile("(?s)^(?:([\\w.:]+)|`([^`]+)`)\\s*(?:(=)\\s*(?:`([^`]*)`|(.*)))?$")

func (p *parser) set() syntax.Statement {
	start := p.pos - 1
	if p.accept("TIME", "ZONE") {
		return p.setTimeZone(start)
	}
	if p.peek(1).isName() || p.peek(1).is("(") || p.peek(1).kind == str {
		if p.seesAny("VAR", "VARIABLE") {
			p.refuse("variables")
		}
		p.refuseObjects("SET", "CATALOG ROLE COLLATION")
	}
	text := p.restOfStatement()
	if text == "" || text == "-v" {
		return &syntax.Set{}
	}
	match := settingText.FindStringSubmatch(text)
	if match == nil {
		p.fail(start, "INVALID_SET_SYNTAX", "expected SET, SET key or SET key = value; an unusual key needs backquotes")
	}
	set := &syntax.Set{Key: match[1] + match[2]}
	if match[3] != "" {
		set.Value = new(match[4] + match[5])
	}
	return set
}

func (p *parser) setTimeZone(start int) syntax.Statement {
	if p.peek(0).kind == str || p.sees("INTERVAL") && p.seesIntervalPart(1) {
		return &syntax.SetTimeZone{Zone: p.primary()}
	}
	if !p.accept("LOCAL") {
		p.fail(start, "_LEGACY_ERROR_TEMP_0045", "SET TIME ZONE takes a zone's name in quotes, an interval or LOCAL")
	}
	return &syntax.SetTimeZone{}
}

func (p *parser) reset() syntax.Statement {
	start := p.pos - 1
	text := p.restOfStatement()
	if text == "" {
		return &syntax.Reset{}
	}
	match := settingText.FindStringSubmatch(text)
	if match == nil || match[3] != "" {
		p.fail(start, "INVALID_RESET_COMMAND_FORMAT", "expected RESET or RESET key; an unusual key needs backquotes")
	}
	return &syntax.Reset{Key: match[1] + match[2]}
}

// restOfStatement reads up to the semicolon, and returns that text as it was written.
func (p *parser) restOfStatement() string {
	if p.atStatementEnd() {
		return ""
	}
	start := p.pos
	for ; !p.atStatementEnd(); p.skip(1) {
		p.failIfUnclosed()
	}
	place := p.place(start)
	return p.text[place.Start:place.End]
}
