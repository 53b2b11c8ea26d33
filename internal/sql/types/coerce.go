package types

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
)

// Common returns the type to which values of all the types are cast when they share a column,
// as in UNION, CASE and IN. A string yields to the other type. The common type of none is void.
func Common(types ...columns.Type) (columns.Type, bool) { return fold(types, wider) }

// CommonWithoutStrings is Common where a string mixes with no other type, as in greatest and VALUES.
func CommonWithoutStrings(types ...columns.Type) (columns.Type, bool) {
	return fold(types, widerWithoutStrings)
}

// Tightest returns a type that holds every value of both types, if Spark finds one without making up a decimal.
func Tightest(a, b columns.Type) (columns.Type, bool) {
	switch {
	case a.Kind == columns.Null:
		return b, true
	case b.Kind == columns.Null:
		return a, true
	case a.Kind.Nested():
		return nested(a, b, Tightest)
	case a.Equal(b):
		return a, true
	case a.Kind == columns.Decimal && b.Kind.Integer():
		return a, a.Precision-a.Scale >= AsDecimal(b).Precision
	case a.Kind.Integer() && b.Kind == columns.Decimal:
		return Tightest(b, a)
	case a.Kind.Integer() && b.Kind.Integer():
		return columns.Type{Kind: max(a.Kind, b.Kind)}, true
	case Numeric(a) && Numeric(b):
		return Double, a.Kind != columns.Decimal && b.Kind != columns.Decimal
	case a.Kind.Instant() && b.Kind.Instant():
		if a.Kind == columns.Timestamp || b.Kind == columns.Timestamp {
			return Timestamp, true
		}
		return TimestampNTZ, true
	case a.Kind == b.Kind && ANSIInterval(a):
		return columns.Type{Kind: a.Kind, From: min(a.From, b.From), To: max(a.To, b.To)}, true
	}
	return Null, false
}

type rule func(a, b columns.Type) (columns.Type, bool)

func fold(types []columns.Type, widen rule) (common columns.Type, found bool) {
	for _, t := range types {
		if common, found = widen(common, t); !found {
			return Null, false
		}
	}
	return common, true
}

func widerWithoutStrings(a, b columns.Type) (columns.Type, bool) {
	if a.Kind.Nested() && b.Kind.Nested() {
		return nested(a, b, widerWithoutStrings)
	}
	if t, found := Tightest(a, b); found || !Numeric(a) || !Numeric(b) {
		return t, found
	}
	if a.Kind.Float() || b.Kind.Float() {
		return Double, true
	}
	return WiderDecimal(AsDecimal(a), AsDecimal(b)), true
}

func wider(a, b columns.Type) (columns.Type, bool) {
	if b.Kind == columns.String {
		a, b = b, a
	}
	switch {
	case a.Kind.Nested() && b.Kind.Nested():
		return nested(a, b, wider)
	case a.Kind != columns.String || !Atomic(b):
		return widerWithoutStrings(a, b)
	case b.Kind.Integer():
		return Bigint, true
	case Numeric(b):
		return Double, true
	}
	return b, !ANSIInterval(b)
}

// nested widens two types of one shape part by part. The first gives the fields their spelling.
func nested(a, b columns.Type, widen rule) (columns.Type, bool) {
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return Null, false
	}
	fields := slices.Clone(a.Fields)
	for i, other := range b.Fields {
		t, found := widen(fields[i].Type, other.Type)
		if !found || a.Kind == columns.Struct && !strings.EqualFold(fields[i].Name, other.Name) {
			return Null, false
		}
		fields[i].Type, fields[i].Nullable = t, fields[i].Nullable || other.Nullable
	}
	common := columns.Type{Kind: a.Kind, Fields: fields}
	return common, a.Kind != columns.Map || !parsesKeys(a, common) && !parsesKeys(b, common)
}

// parsesKeys reports whether a cast between maps reads strings as keys of another type, which Spark never does unasked.
func parsesKeys(from, to columns.Type) bool {
	a, _ := Entry(from)
	b, _ := Entry(to)
	return a.Kind == columns.String && !b.Kind.Bytes()
}

// AsDecimal returns the decimal type that stands for a numeric type.
func AsDecimal(t columns.Type) columns.Type {
	switch t.Kind {
	case columns.Int8:
		return Decimal(3, 0)
	case columns.Int16:
		return Decimal(5, 0)
	case columns.Int32:
		return Decimal(10, 0)
	case columns.Int64:
		return Decimal(20, 0)
	case columns.Float32:
		return Decimal(14, 7)
	case columns.Float64:
		return Decimal(30, 15)
	}
	return t
}

// WiderDecimal returns the type that holds both decimals. Past 38 digits it gives up the last of the fraction.
func WiderDecimal(a, b columns.Type) columns.Type {
	whole := max(a.Precision-a.Scale, b.Precision-b.Scale)
	scale := min(max(a.Scale, b.Scale), columns.MaxPrecision-whole)
	return Decimal(whole+scale, scale)
}

// BoundedDecimal returns a decimal type with its precision and its scale each cut to 38.
func BoundedDecimal(precision, scale int) columns.Type {
	return Decimal(min(precision, columns.MaxPrecision), min(scale, columns.MaxPrecision))
}

// AdjustedDecimal returns the type of an arithmetic result that would need so many digits. Past
// 38 it gives up the last of the fraction, but keeps six of those.
func AdjustedDecimal(precision, scale int) columns.Type {
	const leastScale = 6
	if precision <= columns.MaxPrecision {
		return Decimal(precision, scale)
	}
	return Decimal(columns.MaxPrecision, max(columns.MaxPrecision-(precision-scale), min(scale, leastScale)))
}

// Assignable reports whether a value may be stored in a column of a type, or given for a
// parameter of it, with no cast written.
func Assignable(from, to columns.Type) bool {
	switch {
	case from.Kind == columns.Null:
		return true
	case from.Kind.Nested():
		return from.Kind == to.Kind && slices.EqualFunc(from.Fields, to.Fields, func(a, b columns.Field) bool {
			return Assignable(a.Type, b.Type)
		})
	}
	return from.Kind == to.Kind || to.Kind == columns.String || Numeric(from) && Numeric(to) || from.Kind.Instant() && to.Kind.Instant()
}
