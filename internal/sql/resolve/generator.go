package resolve

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

// A generator is a call that makes rows.
type generator struct {
	array  *plan.Expr
	output []plan.Column
	outer  bool
}

func (g generator) over(input plan.Node) plan.Node {
	return &plan.Generate{Input: input, Array: g.array, Columns: g.output, Outer: g.outer}
}

// generatorNamed returns the function of a name if it is a generator, and otherwise nil.
func (r *resolver) generatorNamed(name string) *function.Function {
	if f := r.functions.Find(name); f != nil && f.Kind == function.Generator {
		return f
	}
	return nil
}

// generator resolves a call of a generator. Its columns get the names, if there are any.
func (c *clause) generator(call *syntax.Call, outer bool, names []string) generator {
	f := c.function(call)
	if f.Kind != function.Generator {
		fail(call, "UNSUPPORTED_GENERATOR.NOT_GENERATOR", "%s doesn't make rows, as explode does", call.Name)
	}
	checkModifiers(call, f)
	g := generator{array: c.invoke(call, f, function.Call{}).Expr, outer: outer || strings.HasSuffix(call.Name, "_outer")}
	fields := types.Element(g.array.Type).Fields
	if len(names) > 0 && len(names) != len(fields) {
		fail(call, "UDTF_ALIAS_NUMBER_MISMATCH", "%s makes %s, and is given %s", call.Name, count(len(fields), "column"), count(len(names), "name"))
	}
	for i, field := range fields {
		if len(names) > 0 {
			field.Name = names[i]
		}
		mayBeNull := field.Nullable || g.outer || g.array.Type.Fields[0].Nullable || c.hasSets
		g.output = append(g.output, c.IDs.New(field.Name, field.Type, mayBeNull))
	}
	return g
}

// generate adds a generator's columns to a relation. The result's scope has only those.
func (r *resolver) generate(input relation, call *syntax.Call, outer bool, names []string) relation {
	b := r.newBlock(call, input)
	g := b.clause("a generator's arguments").generator(call, outer, names)
	b.supply(g.array)
	return relation{node: g.over(b.node), scope: scopeOf(g.output)}
}

func (r *resolver) lateralView(q *syntax.LateralView) relation {
	input := r.relation(q.Input)
	generated := r.generate(input, q.Call, q.Outer, q.Columns)
	return relation{node: generated.node, scope: input.beside(generated.qualified(q.Name))}
}

func (r *resolver) tableFunction(q *syntax.TableFunction) relation {
	name := q.Call.Name
	switch {
	case name == "range":
		return r.numbers(q.Call)
	case r.generatorNamed(name) != nil:
		return r.generate(oneRow(), q.Call, false, nil)
	case slices.Contains(unbuiltTableFunctions, name):
		refuse(q, "the table function %s", name)
	}
	fail(q, "UNRESOLVABLE_TABLE_VALUED_FUNCTION", "there is no table function %s%s", quote(name),
		sqlerr.Nearest(name, []string{"range", "explode", "posexplode", "inline", "stack", "json_tuple"}))
	return relation{}
}

// numbers resolves range([start, ]end[, step[, partitions]]).
func (r *resolver) numbers(call *syntax.Call) relation {
	check(call, function.Call{Name: call.Name, Args: make([]*plan.Expr, len(call.Args))}.Count(1, 4))
	args := each(call.Args, r.rangeArgument)
	if len(args) == 1 {
		args = []int64{0, args[0]}
	}
	node := &plan.Range{Column: r.IDs.New("id", types.Bigint, false), Start: args[0], End: args[1], Step: 1}
	if len(args) > 2 {
		node.Step = args[2]
	}
	if node.Step == 0 {
		fail(call, "FAILED_FUNCTION_CALL", "range needs a step that isn't 0")
	}
	if len(args) > 3 {
		node.Partitions = partitionCount(call.Args[3], args[3])
	}
	return relationOf(node)
}

func (r *resolver) rangeArgument(arg syntax.Expr) int64 {
	value := r.constant(arg)
	if value == nil {
		fail(arg, "NON_FOLDABLE_ARGUMENT", "range takes only constants")
	}
	if value.IsNull(0) || !types.Numeric(value.Type) && value.Type.Kind != columns.String {
		fail(arg, "UNEXPECTED_INPUT_TYPE", "range takes only whole numbers")
	}
	return columns.Values[int64](r.fold(arg, r.functions.Cast(plan.Constant(value), types.Bigint)))[0]
}
