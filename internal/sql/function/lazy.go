package function

import "example.com/tandem/internal/sql/plan"

// The names of the functions that only the expressions below call. No query can spell them, as its names are put in lower case.
const (
	LetName = "LET"
	TryName = "TRY"
)

// Let returns the expression that body makes of a value which it uses more than once. The value
// is still computed once, which matters if it is volatile, and keeps nested calls from doubling in size.
func Let(value *plan.Expr, body func(value *plan.Expr) (*plan.Expr, error)) (*plan.Expr, error) {
	plain := !value.Contains(func(e *plan.Expr) bool {
		return e.Volatile || e.Kind == plan.And || e.Kind == plan.Or || e.Kind == plan.Case || e.Kind == plan.Lambda
	})
	if plain { // The optimizer can see through a copy, and eval computes equal expressions once.
		return body(value)
	}
	// No column has this ID, and no other Let's variable is free in the body.
	variable := &plan.Expr{Kind: plan.Variable, Type: value.Type, Nullable: value.Nullable, Name: "value", ID: -1}
	e, err := body(variable)
	if err != nil {
		return nil, err
	}
	return &plan.Expr{Kind: plan.Call, Type: e.Type, Nullable: e.Nullable, Name: LetName, Args: []*plan.Expr{value, lambda(e, variable)}}, nil
}

// Try returns the expression that is null for the rows at which e is an error. It is slow for
// those rows, so a function that often fails should have a kernel that returns ErrNull.
func Try(e *plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.Call, Type: e.Type, Nullable: true, Name: TryName, Args: []*plan.Expr{lambda(e)}}
}

func lambda(body *plan.Expr, variables ...*plan.Expr) *plan.Expr {
	return &plan.Expr{Kind: plan.Lambda, Type: body.Type, Nullable: body.Nullable, Args: append([]*plan.Expr{body}, variables...)}
}
