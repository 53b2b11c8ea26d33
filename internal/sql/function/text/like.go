package text

import (
	"strings"
	"unicode/utf8"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

var likeFunctions = []function.Function{
	{Name: "like", Usage: "text LIKE pattern [ESCAPE character]",
		Doc:     "Tests all of the text against a pattern, in which `_` is any character and `%` any number of them.",
		Resolve: resolveLike, Kernel: like, Label: likeLabel, TotalFor: func(e *plan.Expr) bool {
			pattern := function.Site{Expr: e}.Constant(1)
			if pattern == nil {
				return false
			}
			_, err := compileLike(pattern.Text(0), escapeOf(e))
			return err == nil
		}},
	{Name: "ilike", Usage: "text ILIKE pattern [ESCAPE character]", Doc: "Is `LIKE` with no regard to case.",
		Resolve: resolveILike, Label: func(name string, args []string) string { return function.CallLabel(name, args[:2]...) }},
}

func likeLabel(_ string, args []string) string {
	if len(args) == 3 && args[2] != `\` {
		return args[0] + " LIKE " + args[1] + " ESCAPE '" + args[2] + "'"
	}
	return args[0] + " LIKE " + args[1]
}

func resolveLike(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.String, function.String, function.Any.Optional())
	if err != nil {
		return nil, err
	}
	if len(args) == 3 {
		escape, err := c.Fold(args[2])
		if err != nil {
			return nil, err
		}
		if escape == nil || escape.Type.Kind != columns.String || escape.IsNull(0) || utf8.RuneCountInString(escape.Text(0)) != 1 {
			return nil, sqlerr.New("INVALID_ESCAPE_CHAR", "the escape of %s must be a constant string of one character", c.Name)
		}
		args[2] = plan.Constant(escape)
	}
	return c.Strict(types.Boolean, args...), nil
}

func resolveILike(c function.Call) (*plan.Expr, error) {
	args, err := c.Bind(function.String, function.String, function.Any.Optional())
	for i := 0; i < 2 && err == nil; i++ {
		args[i], err = c.Apply("lower", args[i])
	}
	if err != nil {
		return nil, err
	}
	return c.Apply("like", args...)
}

func escapeOf(call *plan.Expr) string {
	if len(call.Args) == 3 {
		return call.Args[2].Value.Text(0)
	}
	return `\`
}

func like(site function.Site) (function.Kernel, error) {
	escape := escapeOf(site.Expr)
	if constant := site.Constant(1); constant != nil {
		if pattern, err := compileLike(constant.Text(0), escape); err == nil {
			return pattern.kernel, nil
		}
	}
	patterns := cache[likePattern]{compile: func(pattern string) (likePattern, error) { return compileLike(pattern, escape) }}
	return function.Try2(func(s, pattern string) (bool, error) {
		p, err := patterns.get(pattern)
		return err == nil && p.matches(s), err
	})(site)
}

// A likePattern is the segments between a pattern's percent signs. Taking the first match of each
// never loses a match of the whole, so nothing is tried twice.
type likePattern []segment

// A segment is the literal texts between underscores.
type segment []string

func compileLike(pattern, escape string) (likePattern, error) {
	var p likePattern
	var current segment
	var literal []byte
	for rest := pattern; rest != ""; {
		char := firstChar(rest)
		rest = rest[len(char):]
		switch char {
		case escape:
			if rest == "" {
				return nil, sqlerr.New("INVALID_FORMAT.ESC_AT_THE_END", "the pattern %q ends with its escape character", pattern)
			}
			char = firstChar(rest)
			if char != "_" && char != "%" && char != escape {
				return nil, sqlerr.New("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "the pattern %q escapes %q, which isn't _, %% or the escape character", pattern, char)
			}
			literal, rest = append(literal, char...), rest[len(char):]
		case "_":
			current, literal = append(current, string(literal)), nil
		case "%":
			p, current, literal = append(p, append(current, string(literal))), nil, nil
		default:
			literal = append(literal, char...)
		}
	}
	return append(p, append(current, string(literal))), nil
}

func (p likePattern) kernel(n int, args []*columns.Vector) (*columns.Vector, error) {
	texts, matched := args[0], columns.NewBitmap(n)
	for i := range n {
		if !texts.IsNull(i) && p.matches(texts.Text(i)) {
			matched.Set(i)
		}
	}
	return &columns.Vector{Type: types.Boolean, Len: n, Valid: texts.Valid, Data: matched}, nil
}

func (p likePattern) matches(s string) bool {
	s, ok := p[0].cutPrefix(s)
	if !ok || len(p) == 1 {
		return ok && s == ""
	}
	s, ok = p[len(p)-1].cutSuffix(s)
	for i := 1; ok && i < len(p)-1; i++ {
		s, ok = p[i].cutThrough(s)
	}
	return ok
}

func (g segment) cutPrefix(s string) (rest string, ok bool) {
	s, ok = strings.CutPrefix(s, g[0])
	for i := 1; ok && i < len(g); i++ {
		if s == "" {
			return "", false
		}
		s, ok = strings.CutPrefix(s[len(firstChar(s)):], g[i])
	}
	return s, ok
}

func (g segment) cutSuffix(s string) (rest string, ok bool) {
	s, ok = strings.CutSuffix(s, g[len(g)-1])
	for i := len(g) - 2; ok && i >= 0; i-- {
		if s == "" {
			return "", false
		}
		_, width := utf8.DecodeLastRuneInString(s)
		s, ok = strings.CutSuffix(s[:len(s)-width], g[i])
	}
	return s, ok
}

// cutThrough returns what follows the segment's first match.
func (g segment) cutThrough(s string) (rest string, ok bool) {
	for {
		start := strings.Index(s, g[0])
		if start < 0 {
			return "", false
		}
		s = s[start:]
		if rest, ok = g.cutPrefix(s); ok || s == "" {
			return rest, ok
		}
		s = s[len(firstChar(s)):]
	}
}
