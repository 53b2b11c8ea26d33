// Package syntax is a query as it was written: a tree whose names and types aren't resolved yet.
//
// The parser builds it from text, and package dataframe from calls. Every node is a pointer to a
// plain struct. Names keep the case in which they were written, but for those of functions, which
// are in lower case. Nothing changes a node once it is in a tree, so one may be there twice.
package syntax

import "example.com/tandem/internal/sql/sqlerr"

// A Node is any part of the tree.
type Node interface {
	// Place returns where the node is in the text, which is nowhere if a program built it.
	Place() sqlerr.Place
	SetPlace(sqlerr.Place)
}

// An Expr computes a value for each row.
type Expr interface {
	Node
	isExpr()
}

// A Query is a relation: anything that has rows.
type Query interface {
	Node
	isQuery()
}

// A Statement is what a session runs.
type Statement interface {
	Node
	// Text returns the statement as it was written, without its semicolon.
	Text() string
}

type node struct{ place sqlerr.Place }

func (n *node) Place() sqlerr.Place         { return n.place }
func (n *node) SetPlace(place sqlerr.Place) { n.place = place }

type expr struct{ node }

func (*expr) isExpr() {}

type query struct{ node }

func (*query) isQuery() {}

type statement struct{ node }

func (s *statement) Text() string { return s.place.Text[s.place.Start:s.place.End] }

// A Name names a table or a view, as a.b does.
type Name struct {
	Parts []string
	// Computed, in place of Parts, is the constant in IDENTIFIER(…) whose value spells the name.
	// The parser reads a plain string there by itself.
	Computed Expr
}
