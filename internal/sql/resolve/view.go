package resolve

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// view resolves a view's query, which sees none of the names around its use.
func (r *resolver) view(at syntax.Node, view Relation) relation {
	if r.viewDepth == maxViewDepth {
		fail(at, "VIEW_EXCEED_MAX_NESTED_DEPTH", "the view %s is within %d others", quote(view.Name), maxViewDepth)
	}
	inner := &resolver{
		pass: r.pass, catalog: cmp.Or(view.Catalog, r.catalog), functions: cmp.Or(view.Functions, r.functions),
		dialect: r.dialect, viewDepth: r.viewDepth + 1,
	}
	if view.Dialect != nil {
		inner.dialect = view.Dialect
	}
	result := inner.relation(view.View)
	if view.Made != nil {
		result = r.asMade(at, view, result)
	}
	if view.Columns != nil {
		result.scope = result.renamed(view.Columns)
	}
	return result
}

// asMade gives a view the columns that it was made with, though what it reads may have been
// replaced since. They are found by name, and those that share a name by their order.
func (r *resolver) asMade(at syntax.Node, view Relation, now relation) relation {
	made := scopeOf(r.newColumns(view.Made))
	found, to := make([]*attribute, len(made.visible)), make([]columns.Type, len(made.visible))
	for i, old := range made.visible {
		before, after := made.named(old.Name), now.named(old.Name)
		if len(before) != len(after) {
			fail(at, "INCOMPATIBLE_VIEW_SCHEMA_CHANGE", "the view %s was made with %s named %s, and its query now has %d; make the view again",
				quote(view.Name), count(len(before), "column"), quote(old.Name), len(after))
		}
		found[i] = after[slices.Index(before, old)]
		to[i] = keptType(at, view, old.Field, found[i].Type)
	}
	now.scope = (&scope{visible: found}).renamed(made.names())
	now.node = r.castTo(now, to)
	now.scope = scopeOf(now.node.Output())
	return now
}

// keptType returns the type in which a view shows a column. A temporary view loses no digits for it.
func keptType(at syntax.Node, view Relation, old columns.Field, now columns.Type) columns.Type {
	from, to := types.AllNullable(now), types.AllNullable(old.Type)
	if from.Equal(to) {
		return now
	}
	class, fits := "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", cast.Allowed(from, to)
	if view.Temporary {
		wider, related := types.CommonWithoutStrings(to, from)
		class, fits = "CANNOT_UP_CAST_DATATYPE", related && wider.Equal(to) || to.Kind == columns.String && types.Atomic(from)
	}
	if !fits {
		fail(at, class, "the view %s was made with %s as %s, and its query now gives %s; make the view again",
			quote(view.Name), quote(old.Name), types.Name(to), types.Name(from))
	}
	return to
}
