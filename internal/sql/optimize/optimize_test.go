package optimize

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/eval"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/resolve"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
	"example.com/tandem/internal/sql/types"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata")

// A catalog has tables with statistics and no rows.
type catalog map[string]*plan.Table

func (c catalog) Lookup(name []string) (resolve.Relation, error) {
	if c[name[0]] == nil {
		return resolve.Relation{}, fmt.Errorf("there is no table %s", name[0])
	}
	return resolve.Relation{Name: name[0], Table: c[name[0]]}, nil
}

// add makes a table whose first columns count from 1 up to the given values.
func (c catalog) add(tb testing.TB, name string, rows float64, ddl string, greatest ...int32) {
	schema, err := parse.Schema(ddl)
	if err != nil {
		tb.Fatal(err)
	}
	bounds := make([]*columns.Vector, len(schema))
	for i, value := range greatest {
		bounds[i] = columns.Of(types.Int, 1, value)
	}
	c[name] = &plan.Table{Name: name, Schema: schema, Statistics: plan.Statistics{Rows: rows, Bytes: rows * 12 * float64(len(schema)), Bounds: bounds}}
}

func farmTables(tb testing.TB) catalog {
	c := catalog{}
	c.add(tb, "harvests", 10_000_000, "h_farm int, h_crop int, h_year int, tonnes int, rain double, note string", 100_000, 200, 50, 1000)
	c.add(tb, "farms", 100_000, "farm int, f_district int, hectares int, owner string", 100_000, 500, 1000)
	c.add(tb, "districts", 500, "district int, d_state int, d_name string", 500, 20)
	c.add(tb, "crops", 200, "crop int, price int, c_name string", 200, 100)
	return c
}

// A resolved is a query that is ready to be optimized.
type resolved struct {
	root plan.Node
	env  *resolve.Environment
}

func (c catalog) resolve(tb testing.TB, query string) resolved {
	tb.Helper()
	statement, err := parse.Statement(query)
	if err != nil {
		tb.Fatal(err)
	}
	env := &resolve.Environment{Catalog: c, IDs: &plan.IDs{}, Functions: eval.NewContext("UTC", time.Unix(0, 0), 1)}
	root, err := resolve.Query(statement.(*syntax.QueryStatement).Query, env)
	if err != nil {
		tb.Fatal(err)
	}
	return resolved{root, env}
}

func (r resolved) optimize(options Options) (plan.Node, error) {
	options.Functions = r.env.Functions
	ids := *r.env.IDs
	return Plan(r.root, &ids, options)
}

// checked optimizes a query, and fails unless the plan is one that can run and has the query's columns.
func (r resolved) checked(t *testing.T, options Options) plan.Node {
	t.Helper()
	optimized, err := r.optimize(options)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := optimized.Output(), r.root.Output(); !sameColumns(got, want) || plan.Schema(got).String() != plan.Schema(want).String() {
		t.Fatalf("with %+v the columns are %v, and not %v", options, got, want)
	}
	bottomUp(optimized, func(n plan.Node) plan.Node {
		if fault := faultOf(n); fault != "" {
			t.Fatalf("with %+v, %s %s:\n%s", options, plan.Describe(n), fault, plan.Tree(optimized))
		}
		return n
	})
	return optimized
}

func faultOf(n plan.Node) string {
	var provided []plan.Column
	for _, input := range n.Inputs() {
		provided = append(provided, input.Output()...)
	}
	union, isUnion := n.(*plan.Union)
	aggregate, isAggregate := n.(*plan.Aggregate)
	_, isSubquery := n.(*plan.Subquery)
	switch {
	case !all(slices.Concat(exprsOf(n), refs(keysOf(n))), setOf(provided).covers):
		return "reads a column that it isn't given"
	case len(setOf(provided)) != len(provided) || len(setOf(n.Output())) != len(n.Output()):
		return "has a column twice"
	case isUnion && len(provided) != len(union.Columns)*len(union.Branches):
		return "has a branch of another width"
	case isSubquery, isAggregate && slices.ContainsFunc(aggregate.Calls, func(call plan.AggregateCall) bool { return call.Distinct }):
		return "can't run"
	}
	return ""
}

// TestPlans runs the files in testdata. Each has cases between blank lines: a query, "----" and its plan.
func TestPlans(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no plans:", err)
	}
	tables := farmTables(t)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			cases := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, c := range cases {
				query, want, _ := strings.Cut(c, "\n----\n")
				got := planOf(t, tables.resolve(t, query))
				if got != want && !*update {
					t.Errorf("%s\nwant\n%s\ngot\n%s", query, want, got)
				}
				cases[i] = query + "\n----\n" + got
			}
			if *update {
				if err := os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// planOf returns a query's plan, with IDs numbered as they appear. It checks that any rule can be left out, too.
func planOf(t *testing.T, query resolved) string {
	query.checked(t, Options{OnlyRequired: true})
	for _, r := range rules {
		if r.name != "" {
			query.checked(t, Options{Without: []string{r.name}})
		}
	}
	var seen []string
	return regexp.MustCompile(`#\d+`).ReplaceAllStringFunc(strings.TrimSpace(plan.Tree(query.checked(t, Options{}))), func(id string) string {
		if !slices.Contains(seen, id) {
			seen = append(seen, id)
		}
		return fmt.Sprint("#", slices.Index(seen, id)+1)
	})
}

func TestARuleIsLeftOutByName(t *testing.T) {
	query := farmTables(t).resolve(t, "SELECT owner FROM farms WHERE hectares > 1 + 1")
	if got := plan.Tree(query.checked(t, Options{Without: []string{"push-into-scans"}})); strings.Contains(got, "pushed") || !strings.Contains(got, "hectares > 2") {
		t.Errorf("the plan is\n%s", got)
	}
	if _, err := query.optimize(Options{Without: []string{"decorrelate"}}); err == nil {
		t.Error("a required rule was left out")
	}
}

func TestSubqueriesThatWouldDoubleThePlanTooOftenAreRefused(t *testing.T) {
	query := "SELECT farm FROM farms"
	for range 40 {
		query = "SELECT farm FROM farms WHERE farm NOT IN (" + query + ")"
	}
	if _, err := farmTables(t).resolve(t, query).optimize(Options{}); err == nil || sqlerr.Class(err) != sqlerr.LimitExceeded {
		t.Errorf("the error is %v", err)
	}
}

func TestEstimatesFollowKeysAndBounds(t *testing.T) {
	tables := farmTables(t)
	for query, want := range map[string]float64{
		"SELECT * FROM harvests WHERE h_year = 7":                           200_000,
		"SELECT * FROM harvests WHERE tonnes BETWEEN 101 AND 200":           1_000_000,
		"SELECT * FROM harvests JOIN farms ON h_farm = farm":                10_000_000,
		"SELECT * FROM harvests JOIN crops ON h_crop = crop AND price = 3":  100_000,
		"SELECT h_crop, h_year, count(*) FROM harvests GROUP BY 1, 2":       10_000,
		"SELECT * FROM (SELECT * FROM crops UNION ALL TABLE crops) LIMIT 9": 9,
	} {
		if got := Estimate(tables.resolve(t, query).checked(t, Options{})).Rows; got < 0.95*want || got > 1.05*want {
			t.Errorf("%s: %v rows, and not about %v", query, got, want)
		}
	}
}
