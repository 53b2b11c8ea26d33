package sqltest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A sort is the types that can stand for each other in a random query.
type sort byte

// Each is the letter that stands for it in a pattern.
const (
	whole   sort = 'i'
	double  sort = 'd'
	exact   sort = 'm'
	text    sort = 's'
	truth   sort = 'b'
	day     sort = 't'
	numbers sort = 'a'
)

var sorts = []sort{whole, whole, whole, double, exact, text, truth, day, numbers}

// The doubles are quarters, whose sums are the same in any order.
var literals = map[sort][]string{
	whole:   {"0", "1", "2", "3", "-1", "5"},
	double:  {"0.0D", "-0.0D", "double('NaN')", "1.0D", "2.0D", "-1.25D", "0.5D", "double('Infinity')"},
	exact:   {"0.00", "1.00", "2.50", "-0.75", "3.00"},
	text:    {"''", "'a'", "'ab'", "'B'", "'1'", "'é'", "'a b'"},
	truth:   {"true", "false"},
	day:     {"DATE '2020-02-28'", "DATE '2020-02-29'", "DATE '2020-03-01'", "DATE '1969-12-31'"},
	numbers: {"array(1)", "array(1, 2)", "array(2, NULL, 2)", "cast(array() AS array<int>)"},
}

var typeNames = map[sort]string{
	whole: "int", double: "double", exact: "decimal(6,2)", text: "string", truth: "boolean", day: "date", numbers: "array<int>",
}

// In a pattern, $ and a sort's letter is an expression of that sort, and @ and a letter is a column
// or a literal, the same one each time. The letter x is the pattern's own sort, and y any one. No
// expression fails, or tells 0.0 from -0.0, since either may stand for a group that has both.
var patterns = map[sort][]string{
	whole: {
		"($i + $i)", "($i - $i)", "($i % 7 * @i)", "($i % 3)", "abs($i)", "(- $i)", "length($s)", "month($t)", "size($a)", "get($a, 1)",
		"CASE WHEN @i <> 0 THEN $i div @i END", "try_cast($s AS int)", "cast($b AS int)", "datediff($t, DATE '2020-02-29') % 5",
	},
	double: {"($d + $d)", "($d - $i)", "(@d * 2)", "(- $d)", "abs($d)", "cast($i AS double)", "nanvl($d, $d)"},
	exact:  {"($m + $m)", "($m - $i)", "round(@m * 1.5, 1)", "cast($i AS decimal(12,1))", "round(try_divide(@m, $i), 2)"},
	text:   {"upper($s)", "($s || $s)", "substring($s, 2)", "cast($i AS string)", "trim($s)", "cast($t AS string)"},
	truth: {
		"($y = $y)", "($y < $y)", "($y >= $y)", "($y <> $y)", "($y <=> $y)", "($i = $i)", "($i <= $m)", "($d > $i)", "($y IS NULL)", "($y IS NOT NULL)",
		"($b AND $b)", "($b OR $b)", "(NOT $b)", "($i IN (1, 2, 5))", "($i NOT IN (0, NULL))", "($i BETWEEN 0 AND $i)", "($s LIKE 'a%')",
		"((@i = 1 AND $b) OR (@i = 2 AND $b))", "((@b AND $b) OR ($b AND @b))", "(@i <> 0 AND 6 div @i > 1)", "array_contains($a, 2)",
	},
	day:     {"date_add($t, int($i % 9))", "last_day($t)"},
	numbers: {"array(int($i), 1)", "sort_array($a)", "filter($a, e -> e > 1)"},
}

var patternsOfAnySort = []string{"coalesce($x, $x)", "CASE WHEN $b THEN $x ELSE $x END", "if($b, $x, NULL)", "nullif($x, $x)", "greatest($x, $x)"}

// An attribute is a column that a random query can name.
type attribute struct {
	name string
	sort sort
}

// A generator makes random queries, each of which has just one right answer.
type generator struct {
	*rand.Rand
	names int
	// large says that the tables have so many rows that they may be joined only on their first columns.
	large bool
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) sometimes(percent int) bool { return g.IntN(100) < percent }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// leaf returns a column, or now and then a literal.
func (g *generator) leaf(s sort, scope []attribute) string {
	fitting := slices.DeleteFunc(slices.Clone(scope), func(a attribute) bool { return a.sort != s })
	if len(fitting) == 0 || g.sometimes(8) {
		return oneOf(g, literals[s]...)
	}
	return oneOf(g, fitting...).name
}

func (g *generator) expr(s sort, scope []attribute, depth int) string {
	switch {
	case depth == 0 || g.sometimes(35) && s != truth:
		return g.leaf(s, scope)
	case g.sometimes(20):
		return g.fill(oneOf(g, patternsOfAnySort...), s, scope, depth-1)
	}
	return g.fill(oneOf(g, patterns[s]...), s, scope, depth-1)
}

var hole = regexp.MustCompile(`[$@][a-z]`)

func (g *generator) fill(pattern string, own sort, scope []attribute, depth int) string {
	pattern = strings.NewReplacer("$x", "$"+string(own), "$y", "$"+string(oneOf(g, scope...).sort)).Replace(pattern)
	leaves := map[string]string{}
	return hole.ReplaceAllStringFunc(pattern, func(h string) string {
		if h[0] == '$' {
			return g.expr(sort(h[1]), scope, depth)
		}
		if leaves[h] == "" {
			leaves[h] = g.leaf(sort(h[1]), scope)
		}
		return leaves[h]
	})
}

var aggregatePatterns = map[sort][]string{
	whole:   {"count(*)", "count($y)", "count(DISTINCT $y)", "count(DISTINCT $i, $s)", "sum($i % 9)", "sum(DISTINCT $i)", "count_if($b)"},
	double:  {"sum($d)"},
	exact:   {"sum(@m)", "avg(@m)", "sum(DISTINCT @m)"},
	truth:   {"bool_and($b)", "bool_or($b)"},
	text:    {"max(DISTINCT $s)"},
	day:     {"min($t)"},
	numbers: {"max($a)"},
}

func (g *generator) aggregate(s sort, scope []attribute) string {
	call := g.fill(oneOf(g, slices.Concat(aggregatePatterns[s], []string{"min($x)", "max($x)"})...), s, scope, 1)
	switch {
	case s == numbers && g.sometimes(50):
		return g.fill(oneOf(g, "sort_array(collect_set(int($i)))", "sort_array(collect_list(DISTINCT int($i)))"), s, scope, 1)
	case g.sometimes(15):
		return call + " FILTER (WHERE " + g.expr(truth, scope, 1) + ")"
	}
	return call
}

// window returns a window function. One that counts rows is ordered by every column, so that ties don't matter.
func (g *generator) window(s sort, scope []attribute) string {
	partition := ""
	if g.large || g.sometimes(70) {
		partition = "PARTITION BY " + g.key(scope).name + " "
	}
	byOne, byAll := partition+"ORDER BY "+oneOf(g, scope...).name+g.direction(), partition+g.orderBy(scope)
	choices := []string{
		"min($x) OVER (" + partition + ")", "max($x) OVER (" + byOne + ")", "lag($x) OVER (" + byAll + ")",
		"first($x) OVER (" + byAll + " ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)",
	}
	if s == whole {
		choices = append(choices, "rank() OVER ("+byOne+")", "dense_rank() OVER ("+byOne+")", "row_number() OVER ("+byAll+")",
			"sum($i % 9) OVER ("+byAll+" ROWS 2 PRECEDING)", "count(*) OVER ("+partition+"ORDER BY "+scope[0].name+" RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING)")
	}
	return g.fill(oneOf(g, choices...), s, scope, 1)
}

// key returns a column to group or partition by.
func (g *generator) key(scope []attribute) attribute {
	if g.large {
		return scope[0]
	}
	return oneOf(g, scope...)
}

func (g *generator) direction() string {
	return oneOf(g, "", " DESC") + oneOf(g, "", "", " NULLS FIRST", " NULLS LAST")
}

func (g *generator) orderBy(scope []attribute) string {
	var keys []string
	for _, i := range g.Perm(len(scope)) {
		keys = append(keys, scope[i].name+g.direction())
	}
	return "ORDER BY " + strings.Join(keys, ", ")
}
