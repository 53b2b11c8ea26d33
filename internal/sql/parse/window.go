package parse

import "example.com/tandem/internal/sql/syntax"

func (p *parser) sortKey() syntax.SortKey {
	key := syntax.SortKey{Expr: p.expr(), Descending: p.acceptAny("ASC", "DESC") == "DESC"}
	key.NullsFirst = !key.Descending
	if p.accept("NULLS") {
		key.NullsFirst = p.expectAny("FIRST", "LAST") == "FIRST"
	}
	return key
}

// acceptBy reads the start of a clause such as ORDER BY.
func (p *parser) acceptBy(keys ...string) bool {
	if p.acceptAny(keys...) == "" {
		return false
	}
	p.expect("BY")
	return true
}

// window reads what follows OVER.
func (p *parser) window() *syntax.Window {
	start, window := p.pos, &syntax.Window{}
	if !p.accept("(") {
		window.Name = p.newName()
		return at(p, start, window)
	}
	switch {
	case p.peek(0).isName() && p.peek(1).is(")"):
		window.Name = p.name()
	case p.acceptBy("CLUSTER"):
		window.PartitionBy = p.exprs()
	default:
		if p.acceptBy("PARTITION", "DISTRIBUTE") {
			window.PartitionBy = p.exprs()
		}
		if p.acceptBy("ORDER", "SORT") {
			window.OrderBy = list(p, p.sortKey)
		}
	}
	if unit := p.acceptAny("ROWS", "RANGE"); unit != "" {
		window.Frame = p.frame(unit == "RANGE")
	}
	p.expect(")")
	return at(p, start, window)
}

func (p *parser) frame(isRange bool) *syntax.Frame {
	if !p.accept("BETWEEN") {
		return &syntax.Frame{Range: isRange, Start: p.bound()}
	}
	start := p.bound()
	p.expect("AND")
	return &syntax.Frame{Range: isRange, Start: start, End: p.bound()}
}

func (p *parser) bound() syntax.Bound {
	if p.accept("CURRENT", "ROW") {
		return syntax.Bound{Kind: syntax.CurrentRow}
	}
	before, after := syntax.Bound{Kind: syntax.UnboundedPreceding}, syntax.Bound{Kind: syntax.UnboundedFollowing}
	if !p.accept("UNBOUNDED") {
		offset := p.expr()
		before, after = syntax.Bound{Kind: syntax.Preceding, Offset: offset}, syntax.Bound{Kind: syntax.Following, Offset: offset}
	}
	if p.expectAny("PRECEDING", "FOLLOWING") == "PRECEDING" {
		return before
	}
	return after
}

// namedWindows reads what follows WINDOW. A window may be just another's name.
func (p *parser) namedWindows() []syntax.NamedWindow {
	start, byName := p.pos, map[string]*syntax.Window{}
	windows := list(p, func() syntax.NamedWindow {
		from := p.pos
		name := p.newName()
		if byName[name] != nil {
			p.fail(from, "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "the window `%s` is defined twice", name)
		}
		p.expect("AS")
		window := p.window()
		byName[name] = window
		return syntax.NamedWindow{Name: name, Window: window}
	})
	for i, named := range windows {
		other := named.Window.Name
		if other == "" {
			continue
		}
		switch target := byName[other]; {
		case target == nil:
			p.fail(start, "INVALID_SQL_SYNTAX.UNRESOLVED_WINDOW_REFERENCE", "there is no window `%s`", other)
		case target.Name != "":
			p.fail(start, "INVALID_SQL_SYNTAX.INVALID_WINDOW_REFERENCE", "the window `%s` is itself only another's name", other)
		default:
			windows[i].Window = target
		}
	}
	return windows
}
