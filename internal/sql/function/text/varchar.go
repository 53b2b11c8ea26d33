package text

import (
	"strings"

	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// fit_varchar(text, length) is what INSERT stores in a VARCHAR column. Only spaces may be cut off.
var varcharFunctions = []function.Function{
	{Name: "fit_varchar", Resolve: function.Takes(types.String, function.String, function.Int), Kernel: function.Text2(fitVarchar)},
}

func fitVarchar(dst []byte, s string, length int32) ([]byte, error) {
	left := length
	for end := range s {
		if left--; left >= 0 {
			continue
		}
		if strings.TrimLeft(s[end:], " ") != "" {
			return dst, sqlerr.New("EXCEED_LIMIT_LENGTH", "%.60q is too long for a column of type VARCHAR(%d)", s, length)
		}
		return append(dst, s[:end]...), nil
	}
	return append(dst, s...), nil
}
