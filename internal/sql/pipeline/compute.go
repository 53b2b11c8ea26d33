package pipeline

import (
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/plan"
)

// used returns the columns of a node that are wanted, or that some expressions read. It is never nil.
func used(node plan.Node, wanted []plan.Column, exprs ...*plan.Expr) []plan.Column {
	ids := map[plan.ColumnID]bool{}
	for _, column := range wanted {
		ids[column.ID] = true
	}
	for _, e := range exprs {
		e.Contains(func(e *plan.Expr) bool {
			if e.Kind == plan.Reference {
				ids[e.ID] = true
			}
			return false
		})
	}
	found := []plan.Column{}
	for _, column := range node.Output() {
		if ids[column.ID] {
			found = append(found, column)
		}
	}
	return found
}

// filter copies the rows that pass, of just the wanted columns.
func (c compiler) filter(n *plan.Filter, wanted []plan.Column) columns.Stream {
	read := used(n.Input, wanted, n.Conditions...)
	test, err := eval.CompileFilter(n.Conditions, read, c.partition())
	if err != nil {
		return failed(err)
	}
	input, places := c.only(n.Input, read), plan.Places(wanted, read)
	return func(yield func(columns.Batch) error) error {
		return input(func(b columns.Batch) (err error) {
			b.Selection, err = test(b)
			if err != nil || len(b.Selection) == 0 {
				return err
			}
			return yield(b.Pick(places).Dense())
		})
	}
}

func (c compiler) project(n *plan.Project) columns.Stream {
	return c.expand(&plan.Expand{Input: n.Input, Rows: [][]*plan.Expr{n.Exprs}})
}

// expand makes a batch for each of its rows of expressions.
func (c compiler) expand(n *plan.Expand) columns.Stream {
	read := used(n.Input, nil, slices.Concat(n.Rows...)...)
	programs := make([]func(columns.Batch) columns.Stream, len(n.Rows))
	for i, exprs := range n.Rows {
		var err error
		if programs[i], err = eval.CompileInPieces(exprs, read, c.partition()); err != nil {
			return failed(err)
		}
	}
	input := c.only(n.Input, read)
	return func(yield func(columns.Batch) error) error {
		return input(func(b columns.Batch) error {
			for _, program := range programs {
				if err := program(b)(yield); err != nil {
					return err
				}
			}
			return nil
		})
	}
}
