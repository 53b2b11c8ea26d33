package sqltest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/testkit/judgetest"
	"example.com/tandem/tandemtest"
)

var (
	firstSeed = flag.Int("random.seed", 1, "the first seed of the random queries")
	seeds     = flag.Int("random.seeds", 0, "how many seeds to try, each with its own tables; 0 leaves it to the test")
)

// eachSeed runs a test for each seed, with a generator that follows from it.
func eachSeed(t *testing.T, usually int, test func(*testing.T, *generator)) {
	if *seeds > 0 {
		usually = *seeds
	}
	for seed := *firstSeed; seed < *firstSeed+usually; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { test(t, seeded(seed)) })
	}
}

func seeded(seed int) *generator { return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))} }

// A trial is some tables, each as a query for each of its files, and queries of them.
type trial struct {
	tables  [][]string
	queries []string
}

func (g *generator) trial(queries int) (tr trial) {
	for range randomTables {
		tr.tables = append(tr.tables, []string{g.rows(1 + g.IntN(3)), g.rows(4), g.rows(4 + g.IntN(6))})
	}
	for range queries {
		tr.queries = append(tr.queries, g.statement())
	}
	return tr
}

// smallSplits makes a split of each file of a small table.
const smallSplits = 2 * configs.KiB

// An arm is one way to run a query.
type arm struct {
	name     string
	app      *tandem.App
	kind     engine.Kind
	settings []string
}

// arms returns the ways that must agree.
func arms(t *testing.T, splitSize configs.Size) []arm {
	with := func(memory configs.Size) *tandem.App {
		return tandemtest.App(t, func(c *configs.Config) { c.Job.ExecutorMemory, c.Job.SplitSize = memory, splitSize })
	}
	large, tiny := with(512*configs.MiB), with(16*configs.MiB)
	shuffled := []string{"spark.sql.autoBroadcastJoinThreshold=-1", "spark.sql.shuffle.partitions=3"}
	return []arm{
		{"cached", large, engine.Cached, nil},
		{"cached, in little memory and with no broadcasts", tiny, engine.Cached, shuffled},
		{"MapReduce, in little memory", tiny, engine.MapReduce, nil},
		{"MapReduce, with no broadcasts", large, engine.MapReduce, shuffled},
		{"with the optimizer off", large, engine.Cached, []string{"spark.tandem.optimizer=false"}},
	}
}

// clients writes a trial's tables, and returns a client of them for each arm.
func (tr trial) clients(t *testing.T, arms []arm) (clients []client) {
	dir, writer := t.TempDir(), newClient(t, arms[0].app, engine.Cached)
	for i, table := range randomTables {
		for j, rows := range tr.tables[i] {
			writer.must(fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s/%s/%d' USING parquet %s", dir, table, j, rows))
		}
	}
	for _, a := range arms {
		c := newClient(t, a.app, a.kind)
		for _, setting := range a.settings {
			c.must("SET " + setting)
		}
		for _, table := range randomTables {
			c.must(fmt.Sprintf("CREATE TEMP VIEW %s AS SELECT * FROM parquet.`%s/%s/*`", table, dir, table))
		}
		clients = append(clients, c)
	}
	return clients
}

// checkArms holds every arm to the first one's answers.
func (tr trial) checkArms(t *testing.T, arms []arm) {
	clients := tr.clients(t, arms)
	for _, query := range tr.queries {
		first := clients[0].ask(query)
		if first.err != nil {
			t.Errorf("%s\n%v", query, first.err)
			continue
		}
		want := expectation{columns: first.schema.String(), rows: first.rows, ordered: orderBy(first.statement) != nil}
		for i, c := range clients[1:] {
			if difference := want.difference(c.ask(query)); difference != "" {
				t.Errorf("%s\n%s: %s", query, arms[i+1].name, difference)
			}
		}
	}
}

func TestRandomQueriesHaveOneAnswer(t *testing.T) {
	arms := arms(t, smallSplits)
	eachSeed(t, 1, func(t *testing.T, g *generator) { g.trial(10).checkArms(t, arms) })
}

// These tables don't fit in the small budget. Without the optimizer, some joins of them would take hours.
func TestRandomQueriesThatSpillHaveOneAnswer_Long(t *testing.T) {
	arms := arms(t, 0)
	eachSeed(t, 1, func(t *testing.T, g *generator) {
		g.large = true
		tr := g.trial(3)
		for _, files := range tr.tables {
			for i, rows := range files {
				files[i] = "SELECT if(id = 0, k, int(id) * 6 + k) AS k, i, d, m, s || repeat(id, 300) AS s, b, t, a FROM range(1000), (" + rows + ")"
			}
		}
		tr.checkArms(t, arms[:3])
	})
}

// sparksLimits are the errors with which Spark turns down a correlation that it can't run.
var sparksLimits = []string{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "INTERNAL_ERROR"}

// With many seeds, about one query in a hundred meets a difference that docs/sql.md lists, and fails.
func TestRandomQueriesHaveSparksAnswers_Long(t *testing.T) {
	var trials []trial
	var paths []string
	dir := t.TempDir()
	eachSeed(t, 1, func(t *testing.T, g *generator) {
		tr, path := g.trial(25), filepath.Join(dir, filepath.Base(t.Name()))
		if err := os.WriteFile(path, []byte(tr.transcript()), 0o644); err != nil {
			t.Fatal(err)
		}
		trials, paths = append(trials, tr), append(paths, path)
	})
	script, err := filepath.Abs("record.py")
	if err != nil {
		t.Fatal(err)
	}
	judgetest.Python(t, script, paths...)
	asked, judged, arms := 0, 0, arms(t, smallSplits)[:1]
	for i, tr := range trials {
		c := tr.clients(t, arms)[0]
		for _, step := range readTranscript(t, paths[i])[len(randomTables):] {
			asked++
			want := step.expectation()
			if class, _, _ := strings.Cut(want.class, "."); slices.Contains(sparksLimits, class) {
				continue
			}
			judged++
			if difference := want.difference(asRecorded(c.ask(step.statement))); difference != "" {
				t.Errorf("%s: %s\n%s", filepath.Base(paths[i]), step.statement, difference)
			}
		}
	}
	t.Logf("Spark ran %d of %d queries", judged, asked)
	if 4*judged < 3*asked {
		t.Error("that is too few")
	}
}

// transcript has a trial's tables as views, and then its queries.
func (tr trial) transcript() string {
	var statements []string
	for i, table := range randomTables {
		statements = append(statements, "CREATE TEMP VIEW "+table+" AS "+strings.Join(tr.tables[i], " UNION ALL "))
	}
	return strings.Join(append(statements, tr.queries...), ";\n") + ";\n"
}
