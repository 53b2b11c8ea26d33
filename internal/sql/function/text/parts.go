package text

import (
	"math"
	"strings"

	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/types"
)

var partFunctions = []function.Function{
	{Name: "substring", Aliases: []string{"substr"}, Usage: "substring(text, position[, length])",
		Doc: "Gives a part of a string or of bytes. A negative position counts from the end.", Total: true,
		Label:   function.Showing("", "", "2147483647"),
		Resolve: keepsType(stringOrBinary, function.Int, function.Int.Default(function.Literal[int32](math.MaxInt32))),
		Kernel: byUnit(func(u unit) function.Preparer {
			return function.Text3(func(dst []byte, s string, position, length int32) ([]byte, error) {
				return append(dst, u.substring(s, int(position), int(length))...), nil
			})
		})},
	{Name: "lower", Usage: "lower(text)", Doc: "Gives text in lower case.", Total: true, Resolve: function.Takes(types.String, function.String),
		Kernel: function.Text1(func(dst []byte, s string) ([]byte, error) { return append(dst, strings.ToLower(s)...), nil })},
}

func (u unit) substring(s string, position, length int) string {
	start := max(position-1, 0)
	if position < 0 {
		start = u.count(s) + position
		length += min(start, 0)
	}
	s = s[u.skip(s, start):]
	return s[:u.skip(s, length)]
}
