package parse

import (
	"strconv"

	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// from reads what follows FROM. Commas and joins bind alike, from left to right.
func (p *parser) from() syntax.Query {
	defer p.leave(p.enter())
	start := p.pos
	query, _ := p.joinOperand()
	for joins := 0; ; p.grow() {
		if pivoted := p.pivoted(start, query); pivoted != nil {
			query = pivoted
			continue
		}
		join := p.join(query)
		if join == nil {
			break
		}
		query, joins = join, joins+1
		if joins > maxJoins {
			p.fail(p.pos-1, sqlerr.LimitExceeded, "one FROM has more than %d joins", maxJoins)
		}
	}
	query = p.lateralViews(start, query)
	if pivoted := p.pivoted(start, query); pivoted != nil {
		return pivoted
	}
	return query
}

var joinKinds = map[string]syntax.JoinKind{
	"CROSS": syntax.Cross, "LEFT": syntax.LeftOuter, "RIGHT": syntax.RightOuter, "FULL": syntax.FullOuter, "SEMI": syntax.Semi, "ANTI": syntax.Anti,
}

// join reads a join of left to one more relation, or returns nil if none is next.
func (p *parser) join(left syntax.Query) *syntax.Join {
	start, join := p.pos, &syntax.Join{Left: left}
	if p.accept(",") {
		join.Right, join.Lateral = p.joinOperand()
		return at(p, start, join)
	}
	join.Natural = p.accept("NATURAL")
	key := p.acceptAny("INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
	if key == "LEFT" && p.seesAny("SEMI", "ANTI") {
		key = p.acceptAny("SEMI", "ANTI")
	} else if key == "LEFT" || key == "RIGHT" || key == "FULL" {
		p.accept("OUTER")
	}
	if !p.accept("JOIN") {
		if p.pos > start {
			p.expected("JOIN")
		}
		return nil
	}
	join.Kind = joinKinds[key]
	join.Right, join.Lateral = p.joinOperand()
	switch {
	case join.Natural:
	case p.accept("ON"):
		join.On = p.expr()
	case p.accept("USING"):
		join.Using = p.names()
	}
	p.checkJoin(start, join)
	return at(p, start, join)
}

func (p *parser) checkJoin(start int, join *syntax.Join) {
	filters := join.Kind == syntax.Semi || join.Kind == syntax.Anti
	switch {
	case join.Lateral && join.Using != nil:
		p.fail(start, "UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "a lateral join can't have USING")
	case join.Natural && (join.Lateral || filters || join.Kind == syntax.Cross):
		p.fail(start, "INCOMPATIBLE_JOIN_TYPES", "a natural join can't be a lateral, cross, semi or anti join")
	case join.Lateral && (filters || join.Kind == syntax.RightOuter || join.Kind == syntax.FullOuter):
		p.fail(start, "INVALID_LATERAL_JOIN_TYPE", "a lateral join must be an inner, cross or left outer join")
	}
}

func (p *parser) joinOperand() (query syntax.Query, lateral bool) {
	defer p.merge(p.branch())
	start := p.pos
	lateral = p.acceptPrefix("LATERAL")
	if lateral && !p.peek(0).opensQuery && (!p.peek(0).isName() || !p.peek(1).is("(") || p.sees("VALUES")) {
		p.fail(start, "INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC", "LATERAL needs a subquery or a table function")
	}
	return p.relation(), lateral
}

// relation reads a table, a table function, VALUES or something in parentheses, with its sample and alias.
func (p *parser) relation() syntax.Query {
	start := p.pos
	isSubquery := p.peek(0).opensQuery
	var query syntax.Query
	switch {
	case isSubquery:
		query = p.sample(start, p.subquery())
	case p.accept("("):
		query = p.from()
		p.expect(")")
		query = p.sample(start, query)
	case !p.startsClause(1) && p.acceptPrefix("VALUES"):
		return p.values(start)
	case p.peek(0).isName():
		query = p.namedRelation()
	default:
		p.expected("a table")
	}
	query, named := p.aliased(start, query)
	if isSubquery && !named {
		return at(p, start, &syntax.Aliased{Input: query, Name: syntax.Unnamed})
	}
	return query
}

func (p *parser) namedRelation() syntax.Query {
	start := p.pos
	if p.sees("STREAM") && (p.peek(1).is("(") || p.peek(1).isName() && p.peek(2).is(".")) {
		p.refuse("streaming")
	}
	name := p.tableName()
	if p.sees("(") {
		if name.Computed != nil {
			p.refuse("IDENTIFIER() of anything but a string as a function's name")
		}
		return at(p, start, &syntax.TableFunction{Call: p.arguments(start, name.Parts)})
	}
	if p.peek(1).is("AS") && p.peek(2).is("OF") || p.sees("FOR") && p.peek(2).is("AS") && p.peek(3).is("OF") {
		p.refuse("time travel with AS OF")
	}
	p.refuseAt("options after a table's name", "WITH", "(")
	return p.sample(start, at(p, start, &syntax.Table{Name: name}))
}

// sample reads TABLESAMPLE, if it is next.
func (p *parser) sample(start int, input syntax.Query) syntax.Query {
	from := p.pos
	if !p.accept("TABLESAMPLE", "(") {
		return input
	}
	sample := &syntax.Sample{Input: input}
	var query syntax.Query = sample
	switch {
	case p.sees(")"):
		p.fail(from, "_LEGACY_ERROR_TEMP_0014", "TABLESAMPLE needs a size")
	case p.accept("BUCKET"):
		sample.Fraction = p.bucketFraction(from)
	case p.peek(1).is("PERCENT") || p.sees("-") && p.peek(2).is("PERCENT"):
		sample.Fraction = p.percentage()
	default:
		query = &syntax.Limit{Input: input, Count: p.expr()}
		if !p.accept("ROWS") {
			p.fail(from, "_LEGACY_ERROR_TEMP_0016", "TABLESAMPLE takes n PERCENT, n ROWS or BUCKET m OUT OF n")
		}
	}
	p.expect(")")
	if !(0 <= sample.Fraction && sample.Fraction <= 1) {
		p.fail(from, "_LEGACY_ERROR_TEMP_0064", "a sample must be from 0 to 100 percent of the rows")
	}
	if p.accept("REPEATABLE", "(") {
		sample.Seed = new(p.integer())
		p.expect(")")
	}
	return at(p, start, query)
}

func (p *parser) bucketFraction(from int) float64 {
	buckets := p.integer()
	p.expect("OUT", "OF")
	of := p.integer()
	if p.sees("ON") {
		p.fail(from, "_LEGACY_ERROR_TEMP_0015", "TABLESAMPLE can't choose buckets by a column")
	}
	return float64(buckets) / float64(of)
}

func (p *parser) percentage() float64 {
	sign, t := p.acceptAny("-"), p.peek(0)
	percent, err := strconv.ParseFloat(sign+p.text[t.start:t.end], 64)
	if t.kind != number || err != nil {
		p.expected("a number")
	}
	p.skip(2)
	return percent / 100
}

func (p *parser) lateralViews(start int, query syntax.Query) syntax.Query {
	for p.accept("LATERAL", "VIEW") {
		view := &syntax.LateralView{Input: query, Outer: p.accept("OUTER")}
		from := p.pos
		view.Call = p.arguments(from, p.qualifiedName())
		if p.startsClause(0) {
			p.expected("a name for the lateral view")
		}
		view.Name = p.name()
		if p.acceptAlias() {
			view.Columns = list(p, p.name)
		}
		query = at(p, start, view)
		p.grow()
	}
	return query
}
