package engine

import (
	"context"
	"fmt"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/physical"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// A chain runs the steps of one action as MapReduce jobs. It joins their plans until they fill a job,
// runs that, and goes on from its files. So each job's plan is small, however long the lineage is.
type chain struct {
	jobRunner
	ctx     context.Context
	workDir string
	readers map[*Step]int
	joined  map[*Step]pending
	jobs    int
}

// A pending is the joined plan of some steps, which one job can run.
type pending struct {
	root     plan.Node
	shuffles bool // Only reducers can run it.
	size     int  // in nodes
	depth    int
}

const (
	// A step that several others read is computed by each, as in Spark, unless its plan is larger than this.
	largestRepeated = 16
	// A Python worker nests the calls of a plan's functions, on a stack of bounded size.
	deepest = 64
)

// asJobs calls action with a chain that will read some steps, and then removes its files.
func (s Steps) asJobs(ctx context.Context, steps []*Step, action func(*chain) error) error {
	scans := new(plan.Union)
	for _, step := range steps {
		scans.Branches = append(scans.Branches, step.Scan())
	}
	q := s.e.numbered(scans)
	q.Settings = s.settings
	dir, remove, err := s.e.workDir(ctx, q, "")
	if err != nil {
		return err
	}
	defer remove()
	_, readers := ancestry(steps...)
	return action(&chain{jobRunner: jobRunner{s.e}, ctx: ctx, workDir: dir, readers: readers, joined: map[*Step]pending{}})
}

// inline returns a step's plan with those of earlier steps in place of their scans.
func (c *chain) inline(step *Step) (p pending, err error) {
	if p, done := c.joined[step]; done {
		return p, nil
	}
	if made := step.derived(); made.root == nil {
		q := *made.query
		q.inChain = true
		p.root, err = c.saveIn(c.nextDir(), &q, step.Partitions())
	} else {
		p, err = c.join(made.root)
	}
	if err == nil && (p.depth > deepest || c.readers[step] > 1 && (p.shuffles || p.size > largestRepeated)) {
		p, err = c.finish(p)
	}
	c.joined[step] = p
	return p, err
}

func (c *chain) join(node plan.Node) (pending, error) {
	joined, needsMaps := pending{size: 1}, false
	switch n := node.(type) {
	case *plan.Scan:
		if t, _ := c.find(n.Table.Dataset); t.step != nil {
			return c.inline(t.step)
		}
	case *plan.Values:
		joined.size += int(n.Rows.PlainSize() >> 10)
	case *plan.Pick: // A reducer has only its own partition of a shuffle.
		needsMaps = true
	case *plan.Repartition:
		joined.shuffles, needsMaps = true, true
	}
	var inputs []plan.Node
	for _, input := range node.Inputs() {
		p, err := c.join(input)
		if err == nil && p.shuffles && needsMaps {
			p, err = c.finish(p)
		}
		if err != nil {
			return p, err
		}
		inputs = append(inputs, p.root)
		joined.shuffles, joined.size, joined.depth = joined.shuffles || p.shuffles, joined.size+p.size, max(joined.depth, p.depth)
	}
	if _, calls := node.(*plan.MapPartitions); calls {
		joined.depth++
	}
	joined.root = node.WithInputs(inputs...)
	return joined, nil
}

// finish runs a plan as a job, and returns the scan of its files.
func (c *chain) finish(p pending) (pending, error) {
	scan, err := c.saveIn(c.nextDir(), c.nextJob(p.root), physical.NumberedPartitions(p.root))
	if err == nil {
		scan.Columns = p.root.Output() // The node above may name them.
	}
	return pending{root: scan}, err
}

func (c *chain) nextJob(root plan.Node) *query {
	q := c.numbered(root)
	q.inChain = true
	return q
}

func (c *chain) nextDir() string {
	c.jobs++
	return filesys.Join(c.workDir, fmt.Sprint("step-", c.jobs))
}

func (c *chain) saveIn(dir string, q *query, partitions int) (*plan.Scan, error) {
	dir, err := c.save(c.ctx, q, dir)
	if err != nil {
		return nil, err
	}
	return c.scanOfParts(c.ctx, dir, resultSchema(&q.Plan), partitions)
}

// run computes only the wanted partitions in the last job. If its reducers do that, each keeps its number.
func (c *chain) run(step *Step, wanted []int, yield func(place int, b columns.Batch) error) error {
	last, err := c.inline(step)
	if err != nil {
		return err
	}
	pick := &plan.Pick{From: []plan.Node{last.root}, Ends: []int{step.Partitions()}, Columns: last.root.Output()}
	parts := make([]int, len(wanted))
	if last.shuffles {
		pick.Groups = make([][]int, step.Partitions())
	}
	for place, partition := range wanted {
		if last.shuffles {
			pick.Groups[partition], parts[place] = []int{partition}, partition
		} else {
			pick.Groups, parts[place] = append(pick.Groups, []int{partition}), place
		}
	}
	result, err := c.saveIn(c.nextDir(), c.nextJob(pick), len(pick.Groups))
	for place := 0; place < len(parts) && err == nil; place++ {
		err = records.ScanSplit(c.ctx, c.app.FS(), inputOf(result), result.Table.Files.Splits[parts[place]], func(batches []columns.Batch) error {
			return yieldEach(batches, columns.Batch.Dense, func(b columns.Batch) error { return yield(place, b) })
		})
	}
	return err
}

// scanOfParts reads a folder of blocks as so many partitions. It has a file for each, unless a
// query made it, whose splits MapReduce chooses anew.
func (e *engine) scanOfParts(ctx context.Context, dir string, schema columns.Schema, partitions int) (*plan.Scan, error) {
	fs := e.app.FS().WithContext(ctx)
	files, err := fs.Expand(dir)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(files, func(a, b filesys.File) int { return len(a.Path) - len(b.Path) }) // part-100000 follows part-99999.
	parts, err := fs.Splits(files, filesys.SplitOptions{OneFileEach: true, Whole: func(filesys.File) bool { return true }})
	splits := make([]filesys.Split, partitions)
	for i, part := range parts {
		split := &splits[i*partitions/len(parts)]
		split.Spans, split.Hosts = append(split.Spans, part.Spans...), part.Hosts
	}
	return ScanOfFiles(checkpointFormat, schema, &plan.Files{Format: checkpointFormat, Paths: []string{dir}, Splits: splits}), err
}

// withStepsAsFiles computes the steps that a query scans, and calls run with a copy that reads their files.
func (r jobRunner) withStepsAsFiles(ctx context.Context, q *query, run func(*query) error) error {
	for _, scan := range q.Scans() {
		if t, found := r.find(scan.Table.Dataset); !found && scan.Table.Files == nil {
			return errGone(scan.Table)
		} else if found && t.step == nil {
			return sqlerr.Refuse("an RDD of a cached DataFrame on MapReduce; take the DataFrame's rdd again on this engine")
		}
	}
	steps := r.stepsIn(&q.Plan)
	if len(steps) == 0 {
		return run(q)
	}
	return r.Steps(q.Settings).asJobs(ctx, steps, func(c *chain) error {
		tables := map[int]*plan.Table{}
		for _, step := range steps {
			p, err := c.inline(step)
			if _, isFiles := p.root.(*plan.Scan); err == nil && !isFiles {
				p, err = c.finish(p)
			}
			if err != nil {
				return err
			}
			c.joined[step], tables[step.table.Dataset] = p, p.root.(*plan.Scan).Table
		}
		ofFiles := *q
		ofFiles.Stages = slices.Clone(q.Stages)
		for i, stage := range q.Stages {
			ofFiles.Stages[i].Root = withTables(stage.Root, tables)
		}
		return run(&ofFiles)
	})
}

// withTables has each scan of a dataset read the table that is given for it, if there is one.
func withTables(node plan.Node, tables map[int]*plan.Table) plan.Node {
	if scan, scans := node.(*plan.Scan); scans && tables[scan.Table.Dataset] != nil {
		return &plan.Scan{Table: tables[scan.Table.Dataset], Columns: scan.Columns, Fields: scan.Fields}
	}
	var inputs []plan.Node
	for _, input := range node.Inputs() {
		inputs = append(inputs, withTables(input, tables))
	}
	return node.WithInputs(inputs...)
}
