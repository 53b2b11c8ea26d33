package aggregates

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
)

// entries are copies of rows of a call's first arguments, which all its groups share.
type entries []*columns.Builder

// slack is how many bytes of entries that are no longer used aren't worth dropping.
const slack = 64 << 10

func newEntries(args []*plan.Expr) entries {
	e := make(entries, len(args))
	for i, arg := range args {
		e[i] = columns.NewBuilder(arg.Type, 0)
	}
	return e
}

func (e entries) len() int { return e[0].Len }

func (e entries) size() (size int64) {
	for _, b := range e {
		size += b.Size()
	}
	return size
}

func (e entries) add(args []*columns.Vector, rows []int32) {
	for i, b := range e {
		b.AppendRows(args[i], rows)
	}
}

func (e entries) take(rows []int32) []*columns.Vector {
	out := make([]*columns.Vector, len(e))
	for i, b := range e {
		out[i] = b.Take(rows)
	}
	return out
}

// keep leaves only some entries, numbered afresh.
func (e entries) keep(rows []int32) {
	for i, b := range e {
		e[i] = columns.NewBuilder(b.Type, len(rows))
		e[i].AppendRows(&b.Vector, rows)
	}
}
