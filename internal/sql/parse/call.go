package parse

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// functionCall reads what follows a function's name.
func (p *parser) functionCall(start int, name []string) *syntax.Call {
	call := p.arguments(start, name)
	if p.accept("WITHIN", "GROUP") {
		p.expect("(", "ORDER", "BY")
		call.WithinGroup = list(p, p.sortKey)
		p.expect(")")
	}
	if p.accept("FILTER", "(", "WHERE") {
		call.Filter = p.expr()
		p.expect(")")
	}
	p.nullTreatment(call)
	if !p.startsClause(1) && p.acceptOperator("OVER") {
		call.Over = p.window()
	}
	return at(p, start, call)
}

func (p *parser) nullTreatment(call *syntax.Call) {
	if p.accept("IGNORE", "NULLS") {
		call.Nulls = syntax.IgnoreNulls
	} else if p.accept("RESPECT", "NULLS") {
		call.Nulls = syntax.RespectNulls
	}
}

// arguments reads a call's parentheses.
func (p *parser) arguments(start int, name []string) *syntax.Call {
	call := &syntax.Call{Name: strings.ToLower(strings.Join(name, "."))}
	p.expect("(")
	if !p.sees(")") {
		p.argumentList(call)
	}
	p.expectAny(",", ")")
	p.timestampArithmetic(at(p, start, call), start)
	return call
}

// argumentList reads a call's arguments, between which some functions have keywords.
func (p *parser) argumentList(call *syntax.Call) {
	switch call.Name {
	case "struct":
		call.Args = list(p, p.item)
	case "extract":
		p.extract(call)
	case "trim":
		p.trim(call)
	case "position":
		call.Args = []syntax.Expr{p.value()}
		p.keywordArguments(call, "locate", "IN")
	case "substring", "substr":
		call.Args = []syntax.Expr{p.argument()}
		p.keywordArguments(call, "substring", "FROM", "FOR")
	case "overlay":
		call.Args = []syntax.Expr{p.argument()}
		p.keywordArguments(call, "overlay", "PLACING", "FROM", "FOR")
	default:
		call.Distinct = !p.acceptPrefix("ALL") && p.acceptPrefix("DISTINCT")
		call.Args = list(p, p.argument)
		if call.Name == "first" || call.Name == "last" || call.Name == "any_value" {
			p.nullTreatment(call)
		}
	}
}

func (p *parser) argument() syntax.Expr {
	start := p.pos
	if p.sees("TABLE") && (p.peek(1).is("(") || p.peek(1).isName()) {
		p.refuse("TABLE arguments")
	}
	if !p.peek(1).is("=>") {
		return p.expr()
	}
	name := p.plainName()
	p.skip(1)
	p.refuseAt("TABLE arguments", "TABLE")
	return at(p, start, &syntax.NamedArgument{Name: name, Value: p.expr()})
}

// keywordArguments reads the arguments after the first. A keyword in place of a comma renames the call.
func (p *parser) keywordArguments(call *syntax.Call, name string, keywords ...string) {
	for i := 0; ; i++ {
		if i < len(keywords) && p.accept(keywords[i]) {
			call.Name = name
		} else if !p.accept(",") {
			return
		}
		call.Args = append(call.Args, p.argument())
	}
}

func (p *parser) extract(call *syntax.Call) {
	if !p.peek(0).isName() || !p.peek(1).is("FROM") {
		call.Args = list(p, p.argument)
		return
	}
	start := p.pos
	field := p.literal(start, columns.Texts(p.plainName()))
	p.skip(1)
	call.Args = []syntax.Expr{field, p.expr()}
}

var trimSides = map[string]string{"BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}

func (p *parser) trim(call *syntax.Call) {
	name := trimSides[p.peek(0).key]
	hasSide := name != "" && (p.startsExpr(1) || p.peek(1).is("FROM"))
	if hasSide {
		call.Name = name
		p.skip(1)
	}
	if p.acceptPrefix("FROM") {
		call.Args = []syntax.Expr{p.expr()}
		return
	}
	call.Args = []syntax.Expr{p.argument()}
	if hasSide && !p.sees("FROM") {
		p.expected("FROM")
	}
	p.keywordArguments(call, call.Name, "FROM")
}

var (
	timestampFunctions = map[string]string{
		"timestampadd": "timestampadd", "dateadd": "timestampadd", "date_add": "timestampadd",
		"timestampdiff": "timestampdiff", "datediff": "timestampdiff", "date_diff": "timestampdiff", "timediff": "timestampdiff",
	}
	timestampUnits = strings.Fields("YEAR QUARTER MONTH WEEK DAY DAYOFYEAR HOUR MINUTE SECOND MILLISECOND MICROSECOND")
)

// timestampArithmetic turns the unit in a call such as dateadd(DAY, 1, x) from a column into a string.
func (p *parser) timestampArithmetic(call *syntax.Call, start int) {
	name := timestampFunctions[call.Name]
	if name == "" || len(call.Args) != 3 {
		return
	}
	first := start + 2
	switch unit := &p.tokens[first]; {
	case unit.kind == str:
		p.fail(start, "INVALID_PARAMETER_VALUE.DATETIME_UNIT", "the unit of %s takes no quotes, and is %s", call.Name, alternatives(timestampUnits))
	case slices.Contains(timestampUnits, unit.key) && p.tokens[first+1].is(","):
		text := &syntax.Literal{Value: columns.Texts(p.text[unit.start:unit.end])}
		text.SetPlace(call.Args[0].Place())
		call.Name, call.Args[0] = name, text
	case call.Name == name:
		p.fail(start, "UNRESOLVED_ROUTINE", "%s starts with a unit: %s%s", name, alternatives(timestampUnits), sqlerr.Nearest(unit.key, timestampUnits))
	}
}
