package engine_test

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/store"
	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { tandemtest.Main(m) }

// A batch has a slice of values for each column of a schema that only the data knows.
type batch struct{ Columns [][]table.Value }

func columnsOf(rows []table.Row) batch {
	b := batch{make([][]table.Value, len(rows[0]))}
	for _, row := range rows {
		for i, value := range row {
			b.Columns[i] = append(b.Columns[i], value)
		}
	}
	return b
}

// batchForm says that each batch takes a megabyte, so a report shows whether the store asked it.
type batchForm struct{ *codec.Codec[batch] }

const batchSize = 1_000_000

func (batch) Form() store.Form[batch]        { return batchForm{must(codec.For[batch]())} }
func (batchForm) Size(batches []batch) int64 { return batchSize * int64(len(batches)) }

// A source is a CSV file and its schema.
type source struct {
	Path   string
	Schema table.Schema
}

func (s source) input() records.Input[table.Row] {
	return records.Rows(records.Selection{Schema: s.Schema}, table.Options{}, []string{s.Path})
}

// A countBy counts the rows for each value of some columns. Its two halves run unchanged on both engines.
type countBy struct{ Columns []int }

func (c countBy) mapSide(t *task.Context, reducers int, batches iter.Seq[batch]) (shuffle.Load, error) {
	out, err := shuffle.NewRawWriter(t, shuffle.RawSpec{Partitions: reducers, Sorted: true})
	if err != nil {
		return shuffle.Load{}, err
	}
	for b := range batches {
		for row := range b.Columns[0] {
			var group table.Row
			for _, column := range c.Columns {
				group = append(group, b.Columns[column][row])
			}
			key := must(codec.Marshal(group))
			out.Add(shuffle.ByHash(key, reducers), key, nil)
		}
	}
	err = out.Close()
	return out.Load(nil), err
}

// reduceSide returns a row for each group, with its count last.
func (countBy) reduceSide(in *shuffle.RawReader, err error) (rows []table.Row, _ error) {
	if err != nil {
		return nil, err
	}
	for in.NextGroup() {
		group, count := must(codec.Unmarshal[table.Row](in.Key())), int64(0)
		for range in.Values() {
			count++
		}
		rows = append(rows, append(group, table.Value{Int: count}))
	}
	return rows, in.Close()
}

type job struct {
	From   source
	Count  countBy
	Output string
}

var countJob = mapred.Define("count", func(j job) mapred.Job {
	return mapred.Job{
		Inputs: []mapred.Input{mapred.InputOf(j.From.input())}, Output: j.Output, Reducers: 3,
		Map: func(t *mapred.Task, _ int, splits []records.Split) error {
			var batches []batch
			err := records.Read(t.Context, j.From.input(), splits[0], nil, func(rows []table.Row, _ *records.Origin) error {
				batches = append(batches, columnsOf(rows))
				return nil
			})
			_, writeErr := j.Count.mapSide(t.Context, t.Reducers, slices.Values(batches))
			return cmp.Or(err, writeErr)
		},
		Reduce: func(t *mapred.Task) error {
			rows, err := j.Count.reduceSide(shuffle.OpenRaw(t.Context, t.MapStage, t.Attempt.Task, shuffle.RawSpec{Sorted: true}))
			out := must(records.NewWriter(t.Context, records.RecordsOut[table.Row](j.Output), t.Claim, fmt.Sprint("part-", t.Attempt.Task)))
			return cmp.Or(err, out.Write(rows), out.Close())
		},
	}
})

type query struct {
	From  lineage.Dataset[batch]
	Count countBy
}

var (
	scan = lineage.Define[source, batch]("scan", func(s source) *lineage.Operator {
		return lineage.NewOperator("Columns", func(p lineage.Partition, yield func([]batch) bool) {
			for rows := range lineage.Batches[table.Row](p.Parent(0)) {
				if !yield([]batch{columnsOf(rows)}) {
					return
				}
			}
		}, lineage.Read("Scan", s.input()))
	})
	countDataset = lineage.Define[query, table.Row]("count", func(q query) *lineage.Operator {
		op := lineage.NewOperator("Count", func(p lineage.Partition, yield func([]table.Row) bool) {
			rows, err := q.Count.reduceSide(shuffle.OpenRaw(p.Attempt(), p.MapStage(0), p.Index, shuffle.RawSpec{Sorted: true}))
			if !p.Failed(err) && len(rows) > 0 {
				yield(rows)
			}
		})
		op.Divide = lineage.Always(lineage.Into(3))
		op.Parents = []lineage.Dependency{{
			Operator: q.From.Operator(),
			Kind:     lineage.ByPartitioner,
			Write: func(p lineage.Partition, to lineage.Destination) (shuffle.Load, error) {
				return q.Count.mapSide(p.Attempt(), to.Partitions, lineage.Records[batch](p))
			},
		}}
		return op
	})
)

func TestOneQueryOnBothCoresWithASchemaChosenAtRunTime(t *testing.T) {
	app, ctx := driver.Of(tandemtest.App(t, func(c *configs.Config) { c.Job.SplitSize = 4 << 10 })), t.Context()
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		from, cells := generate(t, random)
		cached := scan.New(app, from)
		must(0, cached.Persist(lineage.MemoryAndDisk, 1))
		for round := range 2 {
			count := countBy{random.Perm(len(from.Schema))[:1+round]}
			want, onMapReduce, onCache := map[string]int64{}, map[string]int64{}, map[string]int64{}
			for _, row := range cells {
				want[count.label(func(_, column int) string { return row[column] })]++
			}
			add := func(to map[string]int64, row table.Row) {
				to[count.label(func(i, column int) string { return cell(from.Schema[column].Type, row[i]) })] += row[len(row)-1].Int
			}

			plan := must(countJob.Plan(app, job{from, count, filepath.Join(t.TempDir(), "out")}))
			must(plan.Run(ctx, plan.Output()))
			for row, err := range records.All(ctx, app.FS(), records.Records[table.Row]([]string{plan.Output()})) {
				add(onMapReduce, must(row, err))
			}
			usage := must(countDataset.New(app, query{cached, count}).Stream(ctx, func(rows []table.Row) bool {
				for _, row := range rows {
					add(onCache, row)
				}
				return true
			})).Datasets[0]

			if !maps.Equal(onMapReduce, want) || !maps.Equal(onCache, want) {
				t.Errorf("%v by %v:\nMapReduce %v\ncached    %v\nwant      %v", from.Schema, count, onMapReduce, onCache, want)
			}
			if usage.Partitions < 2 || usage.Resident != round*usage.Partitions || usage.ResidentBytes/batchSize < int64(usage.Resident) {
				t.Errorf("round %d: %v", round, usage)
			}
		}
	}
}

// label joins the text of a group's cells, given each one's place in the group and in the schema.
func (c countBy) label(text func(i, column int) string) (label string) {
	for i, column := range c.Columns {
		label += text(i, column) + "|"
	}
	return label
}

// generate writes a CSV file of two to five columns of any types, and returns its cells too.
func generate(t *testing.T, random *rand.Rand) (s source, cells [][]string) {
	var names []string
	for i := range 2 + random.IntN(4) {
		names = append(names, fmt.Sprint("c", i))
		s.Schema = append(s.Schema, table.Field{Name: names[i], Type: []table.Type{table.Text, table.Int, table.Float, table.Bool}[random.IntN(4)]})
	}
	lines := []string{strings.Join(names, ",")}
	for range 2000 {
		var row []string
		for _, field := range s.Schema {
			n := random.IntN(9)
			row = append(row, cell(field.Type, table.Value{Text: fmt.Sprint("name ", n), Int: int64(n - 4), Float: float64(n) / 8, Bool: n%2 == 0}))
		}
		cells, lines = append(cells, row), append(lines, strings.Join(row, ","))
	}
	s.Path = filepath.Join(t.TempDir(), "in.csv")
	must(0, os.WriteFile(s.Path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return s, cells
}

func cell(typ table.Type, v table.Value) string {
	return fmt.Sprint(map[table.Type]any{table.Text: v.Text, table.Int: v.Int, table.Float: v.Float, table.Bool: v.Bool}[typ])
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
