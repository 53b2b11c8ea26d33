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

// A namedParameter is one that a call may give as name => value.
type namedParameter struct {
	name      string
	otherwise *columns.Vector // nil if it is required
}

// namedParameters are those of the few functions whose arguments Spark lets a call name.
var namedParameters = map[string][]namedParameter{
	"explode": {{name: "collection"}}, "posexplode": {{name: "collection"}}, "inline": {{name: "input"}},
	"mask": {
		{name: "str"}, {"upperChar", columns.Texts("X")}, {"lowerChar", columns.Texts("x")}, {"digitChar", columns.Texts("n")},
		{"otherChar", plan.Null(types.String).Value},
	},
}

func isNamedArgument(e syntax.Expr) bool {
	_, is := e.(*syntax.NamedArgument)
	return is
}

// positional returns a call's arguments in the order of the function's parameters.
func positional(e *syntax.Call, f *function.Function) []syntax.Expr {
	first, parameters := slices.IndexFunc(e.Args, isNamedArgument), namedParameters[f.Name]
	if first < 0 {
		return e.Args
	}
	if parameters == nil {
		fail(e, "NAMED_PARAMETERS_NOT_SUPPORTED", "%s takes no named arguments", e.Name)
	}
	args := make([]syntax.Expr, max(first, len(parameters)))
	copy(args, e.Args[:first])
	names := each(parameters, func(p namedParameter) string { return p.name })
	for _, arg := range e.Args[first:] {
		named, is := arg.(*syntax.NamedArgument)
		if !is {
			fail(arg, "UNEXPECTED_POSITIONAL_ARGUMENT", "an argument after a named one must be named too")
		}
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, named.Name) })
		switch {
		case i < 0:
			fail(arg, "UNRECOGNIZED_PARAMETER_NAME", "%s has no parameter %s%s", e.Name, quote(named.Name), sqlerr.Nearest(named.Name, names))
		case args[i] != nil:
			fail(arg, "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "the parameter %s is given twice", quote(names[i]))
		}
		args[i] = named.Value
	}
	for i, p := range parameters {
		if args[i] == nil && p.otherwise == nil {
			fail(e, "REQUIRED_PARAMETER_NOT_FOUND", "%s needs its parameter %s", e.Name, quote(p.name))
		} else if args[i] == nil {
			args[i] = &syntax.Literal{Value: p.otherwise}
		}
	}
	return args
}
