package parse

import "example.com/tandem/internal/sql/sqlerr"

// The limits of one statement. Lists have none: not IN, VALUES or select lists, nor chains of AND, OR or UNION.
const (
	// maxNesting is how deep parentheses, calls, subqueries and types may be within one another.
	maxNesting = 1000
	// maxHeight is how many operators, joins and levels of nesting there may be on the way to any
	// one part. A sum of n columns takes n.
	maxHeight = 5000
	// maxJoins is how many joins one FROM may have.
	maxJoins = 1000
	// maxRepeated is how many tokens CASE x and x LIKE ANY may add by repeating x for each
	// choice. Within one another they would grow exponentially.
	maxRepeated = 1_000_000
)

// A usage is how much of the limits a statement has taken.
type usage struct {
	nesting  int
	height   int // of the tallest node that the present rule has read
	repeated int
}

// branch starts to measure a node's height apart from its siblings'. Pass its result to merge.
func (p *parser) branch() (siblings int) {
	siblings, p.height = p.height, 0
	return siblings
}

func (p *parser) merge(siblings int) { p.height = max(p.height, siblings) }

// grow counts a node that is put above all that the branch has read.
func (p *parser) grow() {
	p.height++
	if p.height > maxHeight {
		p.fail(p.pos-1, sqlerr.LimitExceeded, "the query chains more than %d operations, one upon another", maxHeight)
	}
}

// enter starts a branch for a rule that may recur. Pass its result to leave.
func (p *parser) enter() (siblings int) {
	p.nesting++
	if p.nesting > maxNesting {
		p.fail(p.pos, sqlerr.LimitExceeded, "the query is nested more than %d deep", maxNesting)
	}
	return p.branch()
}

func (p *parser) leave(siblings int) {
	p.nesting--
	p.merge(siblings)
}

// weight counts the tokens that have been read, with their repeats.
func (p *parser) weight() int { return p.pos + p.repeated }

// repeat counts another use of an expression of some weight.
func (p *parser) repeat(weight int) {
	p.repeated += weight
	if p.repeated > maxRepeated {
		p.fail(p.pos-1, sqlerr.LimitExceeded, "repeating the operands of CASE and LIKE for each choice adds more than %d tokens", maxRepeated)
	}
}
