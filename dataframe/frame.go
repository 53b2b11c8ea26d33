package dataframe

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// A Frame is rows with named columns, as a query describes them. It never changes, and is safe
// for concurrent use.
type Frame struct {
	session *Session
	core    session.Frame
	texts   []string // the SQL that it is made from
	err     error    // the first mistake in making it
}

// Err returns the first mistake that has shown so far, such as an expression that doesn't parse.
// Every action returns it too.
func (f Frame) Err() error {
	if f.err == nil && f.session == nil {
		return errors.New("the frame comes from no session")
	}
	return f.err
}

// then returns the frame of a query that reads f and the others, unless there has been a mistake.
func (f Frame) then(q syntax.Query, err error, others ...Frame) Frame {
	err = cmp.Or(f.Err(), err)
	var cores []session.Frame
	texts := slices.Clip(f.texts)
	for _, other := range others {
		if err = cmp.Or(err, other.Err()); err == nil && other.session != f.session {
			err = errors.New("the frames come from different sessions")
		}
		cores = append(cores, other.core)
		for _, text := range other.texts {
			if !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	if err != nil {
		return Frame{err: err}
	}
	return Frame{session: f.session, core: f.core.Then(q, cores...), texts: texts}
}

func items(texts []string) (_ []syntax.Expr, err error) {
	exprs := make([]syntax.Expr, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		exprs[i], err = bound(parse.Item, texts[i], nil)
	}
	if ErrorClass(err) == "UNBOUND_SQL_PARAMETER" {
		err = fmt.Errorf("only WithColumn, Where, Join and Session.SQL take arguments: %w", err)
	}
	return exprs, err
}

// As names the frame, so that name.column tells its columns from those of another in a join.
func (f Frame) As(name string) Frame {
	return f.then(&syntax.Aliased{Input: f.core.Query, Name: name}, nil)
}

// Where keeps the rows for which a condition is true.
func (f Frame) Where(condition string, args ...any) Frame {
	e, err := bound(parse.Expr, condition, args)
	return f.then(&syntax.Filter{Input: f.core.Query, Condition: e}, err)
}

// Select computes new columns, each written as an item of a select list, such as "a + b AS total" or "*".
func (f Frame) Select(columns ...string) Frame {
	exprs, err := items(columns)
	if len(columns) == 0 {
		err = errors.New("there is no column to select")
	}
	return f.then(&syntax.Select{Input: f.core.Query, Items: exprs}, err)
}

// WithColumn adds a column, or replaces the one that has its name.
func (f Frame) WithColumn(name, value string, args ...any) Frame {
	e, err := bound(parse.Expr, value, args)
	return f.then(&syntax.WithColumns{Input: f.core.Query, Columns: []*syntax.Alias{{Expr: e, Names: []string{name}}}}, err)
}

// Groups are a frame's rows, grouped by some keys.
type Groups struct {
	frame Frame
	keys  []string
}

// GroupBy groups rows by expressions, which may have aliases. With none, all rows are one group.
func (f Frame) GroupBy(keys ...string) Groups { return Groups{f, slices.Clone(keys)} }

// Agg gives a row for each group, with its keys and then aggregates such as "sum(tonnes) AS tonnes".
func (g Groups) Agg(aggregates ...string) Frame {
	exprs, err := items(slices.Concat(g.keys, aggregates))
	if len(exprs) == 0 {
		err = errors.New("there is no key and no aggregate")
	}
	return g.frame.then(&syntax.Aggregate{Input: g.frame.core.Query, Keys: exprs[:len(g.keys)], Aggregates: exprs[len(g.keys):]}, err)
}

// A JoinKind says which rows a join gives.
type JoinKind = syntax.JoinKind

// The kinds of join.
const (
	Inner JoinKind = syntax.Inner
	Left  JoinKind = syntax.LeftOuter
	Right JoinKind = syntax.RightOuter
	Full  JoinKind = syntax.FullOuter
	Semi  JoinKind = syntax.Semi // It gives the frame's rows that have a match.
	Anti  JoinKind = syntax.Anti // It gives those that have none.
)

// Join pairs rows of the two frames for which a condition is true. A name that both frames have
// is an error unless [Frame.As] tells them apart, as in "a.year = b.year + 1".
func (f Frame) Join(other Frame, kind JoinKind, on string, args ...any) Frame {
	e, err := bound(parse.Expr, on, args)
	return f.then(&syntax.Join{Left: f.core.Query, Right: other.core.Query, Kind: kind, On: e}, err, other)
}

// JoinUsing pairs rows that are equal in some columns, which the result has once.
func (f Frame) JoinUsing(other Frame, kind JoinKind, column string, more ...string) Frame {
	return f.then(&syntax.Join{Left: f.core.Query, Right: other.core.Query, Kind: kind, Using: append([]string{column}, more...)}, nil, other)
}

// Union adds another frame's rows, matching columns by position. It keeps duplicates.
func (f Frame) Union(other Frame) Frame {
	inputs := []syntax.Query{f.core.Query}
	if earlier, isUnion := f.core.Query.(*syntax.SetOperation); isUnion {
		inputs = slices.Clip(earlier.Inputs) // A chain of unions stays one level deep.
	}
	return f.then(&syntax.SetOperation{Kind: syntax.Union, All: true, Inputs: append(inputs, other.core.Query)}, nil, other)
}

// OrderBy sorts by keys such as "year" or "tonnes DESC NULLS LAST".
func (f Frame) OrderBy(key string, more ...string) Frame {
	sort := &syntax.Sort{Input: f.core.Query}
	for _, text := range append([]string{key}, more...) {
		var parsed syntax.SortKey
		e, err := bound(func(text string) (_ syntax.Expr, err error) {
			parsed, err = parse.SortKey(text)
			return parsed.Expr, err
		}, text, nil)
		if err != nil {
			return f.then(nil, err)
		}
		parsed.Expr = e
		sort.Keys = append(sort.Keys, parsed)
	}
	return f.then(sort, nil)
}

// Limit keeps the first n rows.
func (f Frame) Limit(n int) Frame {
	if n < 0 || n > math.MaxInt32 {
		return f.then(nil, fmt.Errorf("a limit is from 0 to %d, not %d", math.MaxInt32, n))
	}
	return f.then(&syntax.Limit{Input: f.core.Query, Count: syntax.NewConstant(types.Int, int32(n))}, nil)
}

// Distinct keeps one of each set of equal rows.
func (f Frame) Distinct() Frame {
	return f.then(&syntax.Select{Input: f.core.Query, Items: []syntax.Expr{&syntax.Star{}}, Distinct: true}, nil)
}

// Cache returns a frame of the same rows, which the cached engine keeps in memory once an action
// has computed them. Only that frame, and those made from it, read the cache. MapReduce keeps nothing.
func (f Frame) Cache() Frame {
	if f.Err() == nil {
		f.core = f.session.core.Cache(f.core, callSite())
	}
	return f
}
