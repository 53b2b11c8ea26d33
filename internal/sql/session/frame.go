package session

import (
	"context"
	"maps"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/engine/lineage"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/syntax"
)

// A Frame is a query that a program has built. It may read relations that aren't in the catalog.
// It never changes.
type Frame struct {
	Query  syntax.Query
	inputs map[string]*relation // by the names that Query has for them
	cached *relation            // set if the frame is the one that Cache returned
}

// Then returns the frame of a query that is made of f's and the others'.
func (f Frame) Then(q syntax.Query, others ...Frame) Frame {
	inputs := f.inputs
	if len(others) > 0 {
		inputs = make(map[string]*relation, len(inputs)+len(others))
		maps.Copy(inputs, f.inputs)
	}
	for _, other := range others {
		maps.Copy(inputs, other.inputs)
	}
	return Frame{Query: q, inputs: inputs}
}

// unlisted is the space of the relations that only frames know.
const unlisted space = " frame"

var unlistedCount atomic.Int64

// frameOf returns a frame that reads a new relation. No SQL would use the name that it gets.
func frameOf(r *relation) Frame {
	r.key = key{unlisted, "\x00" + strconv.FormatInt(unlistedCount.Add(1), 10)}
	table := &syntax.Table{Name: syntax.Name{Parts: []string{r.key.name}}}
	return Frame{Query: &syntax.Aliased{Input: table, Name: syntax.Unnamed}, inputs: map[string]*relation{r.key.name: r}}
}

// viewOf returns a relation of a frame's rows. It holds on to the temporary views as they are now.
func (s *Session) viewOf(name string, f Frame) *relation {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &relation{name: name, query: f.Query, madeUnder: s.settings, inputs: map[string]*relation{}}
	maps.Copy(r.inputs, f.inputs)
	for k, view := range s.relations {
		if k.space == temporary {
			r.inputs[k.name] = view
		}
	}
	return r
}

// QueryFrame returns a query's frame, which keeps its meaning if a view that it names is replaced.
func (s *Session) QueryFrame(q syntax.Query) Frame {
	return frameOf(s.viewOf("frame", Frame{Query: q}))
}

// FilesFrame returns a frame of files whose format, layout and types are found from them.
func FilesFrame(paths []string) Frame {
	return frameOf(&relation{name: strings.Join(paths, ", "), files: plan.Files{Paths: paths}})
}

// DatasetFrame returns a frame of a dataset, which the session releases when it closes.
func (s *Session) DatasetFrame(name string, schema columns.Schema, rows lineage.Dataset[engine.Block]) (Frame, error) {
	table, err := s.engine.As(s.currentSettings().kind).Register(name, schema, rows)
	return frameOf(&relation{name: name, rows: table}), err
}

// Cache returns a frame of the same rows, which the engine keeps once a query has computed them.
// The site is where the program asks for that.
func (s *Session) Cache(f Frame, site string) Frame {
	if f.cached != nil && s.cacheOf(f.cached) != nil {
		return f
	}
	r := s.viewOf("frame", f)
	kept := frameOf(r)
	kept.cached = r
	if alias, isAliased := f.Query.(*syntax.Aliased); isAliased {
		kept.Query = &syntax.Aliased{Input: kept.Query, Name: alias.Name}
	}
	wish := &cache{moment: s.nextMoment(time.Now()), level: DefaultLevel, site: site}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.caches[r] = wish
	return kept
}

// Uncache frees the rows of a frame that Cache returned, and reports whether it is one.
func (s *Session) Uncache(ctx context.Context, f Frame) (bool, error) {
	return f.cached != nil, s.uncache(ctx, f.cached)
}

// A View says how a frame enters the catalog.
type View struct {
	Name            []string
	Global, Replace bool
}

// CreateView makes a temporary view of a frame. It keeps its meaning if a view that it reads is replaced.
func (s *Session) CreateView(ctx context.Context, view View, f Frame) error {
	a := s.analyzeFrame(ctx, f)
	r, err := a.newRelation(syntax.Name{Parts: view.Name}, true, view.Global)
	if err != nil {
		return err
	}
	if err := a.defineAs(r, f); err != nil {
		return err
	}
	old := s.at(r.key)
	if old != nil && !view.Replace {
		return errExists(old)
	}
	return a.swap(r.key, old, r)
}

// defineAs checks a frame, and makes r a view of it that holds on to the temporary views which it reads.
func (a *analysis) defineAs(r *relation, f Frame) error {
	if _, err := a.resolve(f.Query); err != nil {
		return err
	}
	r.query, r.madeUnder, r.inputs = f.Query, a.settings, map[string]*relation{}
	for name, b := range a.bound {
		r.bindings = append(r.bindings, b)
		if b.to.isTemporary() || b.to.key.space == unlisted {
			r.inputs[name] = b.to
		}
	}
	return nil
}

func (s *Session) analyzeFrame(ctx context.Context, f Frame) *analysis {
	a := s.analyze(ctx)
	a.inputs = f.inputs
	return a
}

// Schema returns a frame's columns.
func (s *Session) Schema(ctx context.Context, f Frame) (columns.Schema, error) {
	return s.analyzeFrame(ctx, f).schemaOf(f.Query)
}

// Rows plans a frame's query.
func (s *Session) Rows(ctx context.Context, f Frame) (*Result, error) {
	return s.analyzeFrame(ctx, f).query(f.Query)
}

// Explain returns what EXPLAIN would for a frame.
func (s *Session) Explain(ctx context.Context, f Frame) (text string, err error) {
	result, err := s.analyzeFrame(ctx, f).explain(&syntax.Explain{Statement: &syntax.QueryStatement{Query: f.Query}})
	if err != nil {
		return "", err
	}
	err = result.Batches(func(b columns.Batch) error {
		text = b.Columns[0].Text(0)
		return nil
	})
	return text, err
}

// Write writes a frame's rows as files.
func (s *Session) Write(ctx context.Context, f Frame, to plan.Destination) error {
	a := s.analyzeFrame(ctx, f)
	node, err := a.resolve(f.Query)
	if err != nil {
		return err
	}
	r := &relation{}
	if err := r.partitionLast(plan.Schema(node.Output()), to.PartitionBy); err != nil {
		return err
	}
	to.PartitionBy = r.files.PartitionBy
	return a.write(r, node, to)
}

// Dataset returns a frame's columns, and its rows as a dataset. It runs no job.
func (s *Session) Dataset(ctx context.Context, f Frame) (_ columns.Schema, rows lineage.Dataset[engine.Block], err error) {
	a := s.analyzeFrame(ctx, f)
	node, err := a.plan(f.Query)
	if err != nil {
		return nil, rows, err
	}
	rows, err = a.engine.Dataset(ctx, node, a.ids, a.settings.stages)
	return plan.Schema(node.Output()), rows, err
}
