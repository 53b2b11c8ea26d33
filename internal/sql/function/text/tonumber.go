package text

import (
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/decimal"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var templateFunctions = []function.Function{
	{Name: "to_number", Usage: "to_number(text, format)",
		Doc:     "Reads a decimal by a constant format such as `'S$9,999.99'`, in which 0 is a digit that must be there, and `S`, `MI` or `PR` is the sign.",
		Resolve: resolveToNumber, Kernel: toNumber(func(s, format string) error {
			return sqlerr.New("INVALID_FORMAT.MISMATCH_INPUT", "%.60q doesn't fit the format %q; try_to_number gives null instead", s, format)
		})},
	{Name: "try_to_number", Usage: "try_to_number(text, format)", Doc: "Is `to_number`, but gives null for text that doesn't fit.", Total: true,
		Resolve: resolveToNumber, Kernel: toNumber(func(string, string) error { return function.ErrNull })},
	{Name: "to_char", Aliases: []string{"to_varchar"}, Usage: "to_char(value, format)", Total: true,
		Doc:     "Spells a number by a format of `to_number`, a time by one of `date_format`, or bytes as 'hex', 'base64' or 'utf-8'.",
		Resolve: resolveToChar, Kernel: toChar, Accumulation: function.Accumulation{Caption: toCharLabel}},
}

// bindTemplate returns a call's value and its format, and the template, which is nil for a null format.
func bindTemplate(c function.Call, value function.Param) ([]*plan.Expr, *template, error) {
	args, err := c.Bind(value, function.String.Constant())
	if err != nil || args[1].Nullable {
		return nil, nil, err
	}
	t, err := compileTemplate(args[1].Value.Text(0))
	return args, t, err
}

func resolveToNumber(c function.Call) (*plan.Expr, error) {
	args, t, err := bindTemplate(c, function.String)
	if t == nil {
		return plan.Null(types.Decimal(10, 0)), err
	}
	if t.width+t.scale > columns.MaxPrecision {
		return nil, sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "the format of %s has %d digits, and a decimal has at most %d", c.Name, t.width+t.scale, columns.MaxPrecision)
	}
	return c.Result(types.Decimal(t.width+t.scale, t.scale), args...), nil
}

func toNumber(malformed func(s, format string) error) function.Preparer {
	return func(site function.Site) (function.Kernel, error) {
		format := site.Constant(1).Text(0)
		t, err := compileTemplate(format)
		var room []byte
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			return decimal.Compute(site.Type, n, args[0].Valid, func(row int) (columns.Int128, error) {
				x, ok := t.parse(args[0].Text(row), &room)
				if !ok {
					return x, malformed(args[0].Text(row), format)
				}
				return x, nil
			})
		}, err
	}
}

func resolveToChar(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.Any, function.Any)
	switch {
	case err != nil:
		return nil, err
	case args[0].Type.Kind.Instant():
		return c.Apply("date_format", args...)
	case args[0].Type.Kind == columns.Binary:
		return resolveBytesToChar(c)
	}
	args, t, err := bindTemplate(c, function.Decimal)
	if t == nil {
		return plan.Null(types.String), err
	}
	return c.Strict(types.String, args...), nil
}

func resolveBytesToChar(c function.Call) (*plan.Expr, error) {
	format, err := c.Fold(c.Args[1])
	switch {
	case err != nil:
		return nil, err
	case format == nil || format.Type.Kind != columns.String:
		return nil, sqlerr.New("NON_FOLDABLE_ARGUMENT", "%s needs a constant string as the format of bytes", c.Name)
	case format.IsNull(0):
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.NULL", "%s has a null for the format of bytes", c.Name)
	}
	switch name := strings.ToLower(strings.TrimSpace(format.Text(0))); name {
	case "hex", "base64":
		return c.Apply(name, c.Args[0])
	case "utf-8":
		return c.Apply("decode", c.Args[0], function.Literal(name))
	}
	return nil, sqlerr.New("INVALID_PARAMETER_VALUE.BINARY_FORMAT", "%s spells bytes as 'hex', 'base64' or 'utf-8'", c.Name)
}

// toCharLabel names the function that the call stands for.
func toCharLabel(c function.Call, _ []string) string {
	if c.Args[0].Type.Kind.Instant() {
		return function.CallLabel("date_format", c.Labels...)
	}
	if e, err := resolveToChar(c); err == nil && len(e.Args) == 1 {
		return function.CallLabel(e.Name, c.Labels[:1]...)
	}
	if c.Args[0].Type.Kind == columns.Binary {
		return function.CallLabel(c.Name, c.Labels...)
	}
	return function.CallLabel("to_char", c.Labels...)
}

func toChar(site function.Site) (function.Kernel, error) {
	t, err := compileTemplate(site.Constant(1).Text(0))
	if err != nil {
		return nil, err
	}
	var room, out []byte
	return function.TextN(func(dst []byte, args []*columns.Vector, row int) ([]byte, error) {
		n, negative := decimalAt(args[0], row)
		whole, fraction := n.spell(&room)
		out = t.format(out, whole, fraction, negative)
		return append(dst, out...), nil
	})(site)
}
