package operators

import (
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/calendar"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// An operator is one kind of arithmetic on two numbers.
type operator struct {
	sign        string
	promote     func(c function.Call, a, b *plan.Expr) (x, y *plan.Expr) // may be nil
	decimalType func(a, b columns.Type) columns.Type
	zeroClass   string // of the error for dividing by zero, if it divides

	// quick computes a whole batch with no regard for nulls. It may be nil, or return nil.
	quick func(t columns.Type, a, b *columns.Vector) *columns.Vector
	// These compute one row, and report whether the result fits 64 bits or 38 digits.
	integer func(a, b int64) (int64, bool)
	float   func(a, b float64) float64
	decimal func(a, b columns.Int128, s scales) (columns.Int128, bool)
}

type scales struct{ a, b, result int }

var (
	addition = &operator{
		sign: "+", decimalType: sumType, quick: quickly(add),
		integer: func(a, b int64) (int64, bool) { return calendar.MulAdd(b, 1, a) },
		float:   func(a, b float64) float64 { return a + b },
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.AddScaled(a, s.a, b, s.b, s.result)
		},
	}
	subtraction = &operator{
		sign: "-", decimalType: sumType, quick: quickly(subtract),
		integer: func(a, b int64) (int64, bool) { return calendar.MulAdd(b, -1, a) },
		float:   func(a, b float64) float64 { return a - b },
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.AddScaled(a, s.a, decimal.Neg(b), s.b, s.result)
		},
	}
	multiplication = &operator{
		sign: "*", decimalType: productType, quick: quickly(multiply),
		integer: func(a, b int64) (int64, bool) { return calendar.MulAdd(a, b, 0) },
		float:   func(a, b float64) float64 { return a * b },
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.Product(a, b, s.a+s.b-s.result)
		},
	}
	division = &operator{
		sign: "/", promote: toDoubles, decimalType: quotientType, quick: quickQuotient, zeroClass: "DIVIDE_BY_ZERO",
		float: func(a, b float64) float64 { return a / b },
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.Quotient(a, b, s.result+s.b-s.a)
		},
	}
	wholeDivision = &operator{
		sign: "div", promote: toBigints, decimalType: func(_, _ columns.Type) columns.Type { return types.Bigint }, zeroClass: "DIVIDE_BY_ZERO",
		integer: func(a, b int64) (int64, bool) { return a / b, a != math.MinInt64 || b != -1 },
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.WholeQuotient(a, b, s.b-s.a)
		},
	}
	remainder = &operator{
		sign: "%", decimalType: remainderType, zeroClass: "REMAINDER_BY_ZERO",
		integer: func(a, b int64) (int64, bool) { return a % b, true },
		float:   math.Mod,
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.Remainder(a, s.a, b, s.b, false)
		},
	}
	positiveRemainder = &operator{
		sign: "pmod", decimalType: remainderType, zeroClass: "REMAINDER_BY_ZERO",
		integer: func(a, b int64) (int64, bool) {
			if a %= b; a < 0 && b > 0 {
				a += b
			}
			return a, true
		},
		float: func(a, b float64) float64 {
			if a = math.Mod(a, b); a < 0 {
				return math.Mod(a+b, b)
			}
			return a
		},
		decimal: func(a, b columns.Int128, s scales) (columns.Int128, bool) {
			return decimal.Remainder(a, s.a, b, s.b, true)
		},
	}
)

func wholeDigits(t columns.Type) int { return t.Precision - t.Scale }

func sumType(a, b columns.Type) columns.Type {
	scale := max(a.Scale, b.Scale)
	return types.AdjustedDecimal(max(wholeDigits(a), wholeDigits(b))+1+scale, scale)
}

func productType(a, b columns.Type) columns.Type {
	return types.AdjustedDecimal(a.Precision+b.Precision+1, a.Scale+b.Scale)
}

func quotientType(a, b columns.Type) columns.Type {
	scale := max(6, a.Scale+b.Precision+1)
	return types.AdjustedDecimal(wholeDigits(a)+b.Scale+scale, scale)
}

func remainderType(a, b columns.Type) columns.Type {
	scale := max(a.Scale, b.Scale)
	return types.Decimal(min(wholeDigits(a), wholeDigits(b))+scale, scale)
}

func (o *operator) kernel(try bool) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		return func(_ int, args []*columns.Vector) (*columns.Vector, error) {
			c := calculation{o, site.Type, args[0], args[1], try}
			if o.quick != nil {
				if out := o.quick(c.result, c.a, c.b); out != nil {
					return out, nil
				}
			}
			switch kind := c.a.Type.Kind; {
			case kind.Integer():
				return c.integers()
			case kind.Float():
				return c.floats()
			}
			return c.decimals()
		}, nil
	}
}

// A calculation applies an operator to one batch, checking each row.
type calculation struct {
	*operator
	result columns.Type
	a, b   *columns.Vector
	try    bool
}

func (c calculation) integers() (*columns.Vector, error) {
	a, b, width := loop.Wholes(c.a), loop.Wholes(c.b), c.result.Width()
	class := "ARITHMETIC_OVERFLOW"
	if width < 4 {
		class = "BINARY_ARITHMETIC_OVERFLOW"
	}
	return loop.WholeValues(c.result, len(a), columns.ValidInAll(c.a, c.b), func(i int) (int64, error) {
		if b[i] == 0 && c.zeroClass != "" {
			return 0, c.byZero(i)
		}
		x, fits := c.integer(a[i], b[i])
		if !fits || !loop.FitsWidth(x, width) {
			return 0, c.overflow(class, i)
		}
		return x, nil
	})
}

// floats computes floats as doubles, which have so many more digits that rounding twice does no harm.
func (c calculation) floats() (*columns.Vector, error) {
	a, b := loop.Floats(c.a), loop.Floats(c.b)
	v, err := loop.Values(c.result, len(a), columns.ValidInAll(c.a, c.b), func(i int) (float64, error) {
		if b[i] == 0 && c.zeroClass != "" {
			return 0, c.byZero(i)
		}
		return c.float(a[i], b[i]), nil
	})
	if err != nil {
		return nil, err
	}
	return loop.WriteFloats(c.result, columns.Values[float64](v), v.Valid), nil
}

func (c calculation) decimals() (*columns.Vector, error) {
	a, b, s := decimal.Read(c.a), decimal.Read(c.b), scales{c.a.Type.Scale, c.b.Type.Scale, c.result.Scale}
	return decimal.Compute(c.result, len(a), columns.ValidInAll(c.a, c.b), func(i int) (columns.Int128, error) {
		if b[i] == (columns.Int128{}) && c.zeroClass != "" {
			return b[i], c.byZero(i)
		}
		// div keeps the low 64 bits of a larger quotient, as it does in Spark.
		x, fits := c.decimal(a[i], b[i], s)
		if !fits || c.result.Kind == columns.Decimal && !decimal.Fits(x, c.result.Precision) {
			return x, c.overflow(decimal.OutOfRange, i)
		}
		return x, nil
	})
}

func (c calculation) byZero(row int) error {
	if c.try {
		return function.ErrNull
	}
	return sqlerr.New(c.zeroClass, "%s %s 0 divides by zero; try_divide and try_mod give null instead", c.a.Spell(row), c.sign)
}

func (c calculation) overflow(class string, row int) error {
	if c.try {
		return function.ErrNull
	}
	return sqlerr.New(class, "%s %s %s is outside the range of %s", c.a.Spell(row), c.sign, c.b.Spell(row), types.Name(c.result))
}
