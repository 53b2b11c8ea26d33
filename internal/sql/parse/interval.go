package parse

import (
	"slices"
	"strings"
	"unicode"

	"example.com/tandem/internal/sql/syntax"
)

var (
	intervalFields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"} // in the order of columns.IntervalField
	intervalUnits  = append([]string{"WEEK", "MILLISECOND", "MICROSECOND", "NANOSECOND"}, intervalFields...)
)

// seesIntervalPart reports whether an amount and a unit are n tokens ahead.
func (p *parser) seesIntervalPart(n int) bool {
	if p.peek(n).is("-") || p.peek(n).is("+") {
		n++
	}
	amount := p.peek(n).kind
	return (amount == number || amount == str) && slices.Contains(intervalUnits, strings.TrimSuffix(p.peek(n+1).key, "S"))
}

// interval reads INTERVAL and its parts.
func (p *parser) interval() syntax.Expr {
	start := p.pos
	p.expect("INTERVAL")
	interval := &syntax.Interval{}
	for p.seesIntervalPart(0) {
		interval.Parts = append(interval.Parts, p.intervalPart())
		inQuotes, from := p.tokens[p.pos-2].kind == str, p.tokens[p.pos-1].key
		if slices.Contains(intervalFields, from) && p.acceptPrefix("TO") {
			interval.To = strings.ToLower(p.expectAny(intervalFields...))
			if !inQuotes {
				p.fail(start, "_LEGACY_ERROR_TEMP_0027", "an interval with TO needs its value in quotes")
			}
		}
	}
	if interval.To != "" && len(interval.Parts) > 1 {
		p.fail(start, "_LEGACY_ERROR_TEMP_0024", "an interval with TO can have only one value")
	}
	return at(p, start, interval)
}

func (p *parser) intervalPart() syntax.IntervalPart {
	start := p.pos
	negative := p.acceptAny("-", "+") == "-"
	var value string
	if p.peek(0).kind == str {
		value = p.oneString()
	} else {
		value = p.take()
	}
	if strings.ContainsFunc(value, unicode.IsLetter) && !p.peek(1).is("TO") {
		p.fail(start, "_LEGACY_ERROR_TEMP_0026", "the amount of an interval's unit must be a plain number")
	}
	if negative {
		value = strings.TrimPrefix("-"+value, "--")
	}
	return syntax.IntervalPart{Value: value, Unit: strings.TrimSuffix(strings.ToLower(p.take()), "s")}
}
