package javaregex

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"example.com/tandem/internal/sql/sqlerr"
)

// The limits on one search's memory, which are 256 MiB each.
const (
	maxTriedWords = 1 << 25
	maxChoices    = 1 << 24
)

// A matcher backtracks through a program, and never tries a branch twice at one place in the text.
type matcher struct {
	program    *syntax.Prog
	assertions []assertion // by group; a group that has one is empty, and stands for it
	branches   []int       // by instruction, its number among those that branch
	width      int         // how many branch
	prefix     string      // with which every match starts
	anchored   bool        // Every match starts where the text does.

	text     string
	from     int // where the next search starts
	captures []int
	tried    []uint64 // a bit for each branch at each place after from
	choices  []choice
	err      error
}

// A choice is a way back: an instruction to try at a place, or a capture's value to restore.
type choice struct {
	target  uint32
	restore bool
	place   int
}

func newMatcher(program *syntax.Prog, assertions []assertion) matcher {
	m := matcher{program: program, assertions: assertions, branches: make([]int, len(program.Inst)), captures: make([]int, 2*len(assertions))}
	m.prefix, _ = program.Prefix()
	m.anchored = program.StartCond()&syntax.EmptyBeginText != 0
	for pc, inst := range program.Inst {
		if inst.Op == syntax.InstAlt {
			m.branches[pc] = m.width
			m.width++
		}
	}
	return m
}

// Reset begins the searches of a text.
func (m *matcher) Reset(text string) { m.text, m.from, m.err = text, 0, nil }

// Err says why Next gave up, if it did.
func (m *matcher) Err() error { return m.err }

// Next finds the next match, and reports whether there is one. As in Java, an empty match may
// come straight after one that isn't.
func (m *matcher) Next() bool {
	m.tried = m.tried[:0]
	for i := range m.captures {
		m.captures[i] = -1
	}
	for start := m.from; start <= len(m.text) && m.err == nil && (start == 0 || !m.anchored); start = m.after(start) {
		skipped := strings.Index(m.text[start:], m.prefix)
		if skipped < 0 {
			break
		}
		start += skipped
		if end := m.matchAt(start); end >= 0 {
			m.captures[0], m.captures[1], m.from = start, end, end
			if end == start {
				m.from = m.after(end)
			}
			return true
		}
	}
	return false
}

func (m *matcher) after(place int) int {
	_, width := utf8.DecodeRuneInString(m.text[place:])
	return place + max(width, 1)
}

// matchAt returns the end of the match that has a start, or -1.
func (m *matcher) matchAt(start int) int {
	m.choices = append(m.choices[:0], choice{target: uint32(m.program.Start), place: start})
	for len(m.choices) > 0 && m.err == nil {
		c := m.choices[len(m.choices)-1]
		m.choices = m.choices[:len(m.choices)-1]
		if c.restore {
			m.captures[c.target] = c.place
		} else if end := m.run(c.target, c.place); end >= 0 {
			return end
		}
	}
	return -1
}

// run takes the preferred way at each branch, and leaves the other as a choice. It returns the match's end, or -1.
func (m *matcher) run(pc uint32, at int) int {
	for {
		inst, ok := &m.program.Inst[pc], true
		switch inst.Op {
		case syntax.InstMatch:
			return at
		case syntax.InstFail:
			return -1
		case syntax.InstNop:
		case syntax.InstAlt:
			if ok = m.firstTry(pc, at); ok {
				m.choices = append(m.choices, choice{target: inst.Arg, place: at})
			}
		case syntax.InstEmptyWidth:
			ok = syntax.EmptyOp(inst.Arg) == syntax.EmptyBeginText && at == 0 || syntax.EmptyOp(inst.Arg) == syntax.EmptyEndText && at == len(m.text)
		case syntax.InstCapture:
			if a := m.assertions[inst.Arg/2]; a != none {
				ok = a.holds(m.text[:at], m.text[at:])
			} else {
				m.choices = append(m.choices, choice{target: inst.Arg, restore: true, place: m.captures[inst.Arg]})
				m.captures[inst.Arg] = at
			}
		default:
			r, width := utf8.DecodeRuneInString(m.text[at:])
			ok, at = width > 0 && inst.MatchRune(r), at+width
		}
		if !ok {
			return -1
		}
		pc = inst.Out
	}
}

// firstTry marks a branch as tried at a place, and reports whether it hadn't been.
func (m *matcher) firstTry(pc uint32, at int) bool {
	bit := (at-m.from)*m.width + m.branches[pc]
	word, mask := bit/64, uint64(1)<<(bit%64)
	if word >= maxTriedWords || len(m.choices) >= maxChoices {
		m.err = sqlerr.New(sqlerr.LimitExceeded, "a regular expression needs over 256 MiB to search a text of %d bytes", len(m.text))
		return false
	}
	if word >= len(m.tried) {
		m.tried = append(m.tried, make([]uint64, word+1-len(m.tried))...)
	}
	first := m.tried[word]&mask == 0
	m.tried[word] |= mask
	return first
}
