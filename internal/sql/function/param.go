package function

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// A Param says what a function takes in one place.
type Param struct {
	name string
	// accepts reports whether a type needs no cast, and convert what Spark casts any other to.
	accepts func(columns.Type) bool
	convert func(columns.Type) (columns.Type, bool)

	optional, repeated, constant bool
	fallback                     *plan.Expr
}

// The parameters of one type. Each also takes a null, a string, and whatever is types.Assignable to it.
var (
	Boolean      = Of(types.Boolean)
	Int          = Of(types.Int)
	Bigint       = Of(types.Bigint)
	Double       = Of(types.Double)
	String       = Of(types.String)
	Binary       = Of(types.Binary)
	Date         = Of(types.Date)
	Timestamp    = Of(types.Timestamp)
	TimestampNTZ = Of(types.TimestampNTZ)
	Calendar     = Of(types.Calendar)
)

// The parameters of a family of types. Each also takes a null, as the type that is named here.
var (
	Any       = Where("any value", types.Null, func(columns.Type) bool { return true })
	Integral  = Where("an integer", types.Int, func(t columns.Type) bool { return t.Kind.Integer() })
	YearMonth = ofKind("an interval of years and months", types.YearMonth)
	DayTime   = ofKind("an interval of days and time", types.DayTime)
	Array     = ofKind("an array", columns.ListOf(types.Null, true))
	Map       = ofKind("a map", columns.MapOf(types.Null, types.Null, true))
	Struct    = ofKind("a struct", types.Struct())

	// Numeric reads a string as a double.
	Numeric = Where("a number", types.Double, types.Numeric).converting(func(t columns.Type) (columns.Type, bool) {
		return types.Double, t.Kind == columns.Null || t.Kind == columns.String
	})
	// Decimal takes any number, and a string.
	Decimal = ofKind("a decimal", types.Decimal(1, 0)).converting(func(t columns.Type) (columns.Type, bool) {
		if types.Numeric(t) {
			return types.AsDecimal(t), true
		}
		return types.Decimal(columns.MaxPrecision, 18), t.Kind == columns.Null || t.Kind == columns.String
	})
	// AnyTimestamp takes either kind of timestamp, and reads a date or a string as a TIMESTAMP.
	AnyTimestamp = OneOf(Timestamp, TimestampNTZ)
)

// Of returns the parameter of one type.
func Of(want columns.Type) Param {
	return Param{name: types.Name(want), accepts: want.Equal, convert: func(t columns.Type) (columns.Type, bool) {
		return want, types.Assignable(t, want) || t.Kind == columns.String && types.Atomic(want)
	}}
}

// Where returns the parameter that takes the types which pass a test, and a null as the type ofNull.
func Where(name string, ofNull columns.Type, test func(columns.Type) bool) Param {
	return Param{name: name, accepts: test, convert: func(t columns.Type) (columns.Type, bool) {
		return ofNull, t.Kind == columns.Null
	}}
}

func ofKind(name string, ofNull columns.Type) Param {
	return Where(name, ofNull, func(t columns.Type) bool { return t.Kind == ofNull.Kind })
}

// OneOf returns the parameter that takes what any of the choices takes with no cast, and
// casts anything else for the first choice that can.
func OneOf(choices ...Param) Param {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choice.name
	}
	return Param{
		name: strings.Join(names, " or "),
		accepts: func(t columns.Type) bool {
			return slices.ContainsFunc(choices, func(p Param) bool { return p.accepts(t) })
		},
		convert: func(t columns.Type) (columns.Type, bool) {
			for _, choice := range choices {
				if to, found := choice.convert(t); found {
					return to, true
				}
			}
			return t, false
		},
	}
}

func (p Param) converting(to func(columns.Type) (columns.Type, bool)) Param { p.convert = to; return p }

// Exactly returns the parameter that casts nothing but a null.
func (p Param) Exactly() Param {
	return p.converting(func(t columns.Type) (columns.Type, bool) {
		to, found := p.convert(t)
		return to, found && t.Kind == columns.Null
	})
}

// Optional returns the parameter that may be left out, as may those after it.
func (p Param) Optional() Param { p.optional = true; return p }

// Default returns the optional parameter that has a value when it is left out.
func (p Param) Default(value *plan.Expr) Param { p.optional, p.fallback = true, value; return p }

// Repeated returns the last parameter, which takes any number of arguments, or none.
func (p Param) Repeated() Param { p.optional, p.repeated = true, true; return p }

// Constant returns the parameter whose argument must read no column. It becomes a Literal.
func (p Param) Constant() Param { p.constant = true; return p }
