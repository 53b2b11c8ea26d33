package session

import (
	"context"
	"errors"
	"maps"
	"strings"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/resolve"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// A cache is the wish that a relation be kept, and what the engine made of it. It never changes.
//
// As in Spark, it holds the rows that the relation had when it was filled. It is filled again after
// a session has changed what it reads, or after REFRESH TABLE.
type cache struct {
	moment  moment // so that the rows are the same on an engine that computes them each time
	level   Level
	site    string // where a program asked for it
	emptied bool   // What it reads has changed at some time.

	table  *plan.Table // nil until a query on an engine that keeps tables has read it
	reads  map[*relation]*plan.Table
	byName map[*relation]bool // those of reads that a new relation of the same name would take the place of
}

func (s *Session) cacheOf(r *relation) *cache {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.caches[r]
}

func (s *Session) allCaches() map[*relation]*cache {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.caches)
}

// replaceCache reports whether a relation's cache was still old, which may be nil, and so is now c.
func (s *Session) replaceCache(r *relation, old, c *cache) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.caches[r] != old {
		return false
	}
	s.caches[r] = c
	return true
}

func (a *analysis) momentOf(r *relation) moment {
	if c := a.cacheOf(r); c != nil {
		return c.moment
	}
	return a.moment
}

// resident returns a relation's cache if the statement is to read its table, or else nil.
func (s scope) resident(r *relation) (c *cache, err error) {
	c = s.cacheOf(r)
	if c == nil || s.ignoresCaches {
		return nil, nil
	}
	if s.settings.kind != engine.Cached {
		s.unkept[r] = true
		return nil, nil
	}
	if c.table == nil {
		if c, err = s.fill(r, c, false); c == nil {
			return nil, err
		}
	}
	for read, files := range c.reads {
		if s.behindCaches[read] == nil {
			s.behindCaches[read] = files
		}
	}
	maps.Copy(s.byName, c.byName)
	return c, nil
}

// A definitionOf is a catalog in which any name is one relation's definition.
type definitionOf struct {
	scope
	relation *relation
}

func (d definitionOf) Lookup([]string) (resolve.Relation, error) { return d.definition(d.relation) }

// planOf resolves all of a relation's rows, from its definition.
func (s scope) planOf(r *relation) (plan.Node, error) {
	all := &syntax.Select{Input: &syntax.Table{Name: syntax.Name{Parts: []string{r.name}}}, Items: []syntax.Expr{&syntax.Star{}}}
	return s.resolveIn(definitionOf{s, r}, all)
}

// fill hands a relation's plan to the engine, and puts the result in the place of wish. It returns
// nil if the engine keeps nothing, or if another statement has dropped the cache meanwhile.
func (s scope) fill(r *relation, wish *cache, eager bool) (*cache, error) {
	own := s.analyze(s.ctx)
	node, err := scope{own, s.views}.planOf(r)
	if err == nil {
		node, err = own.optimize(node)
	}
	if err != nil {
		return nil, err
	}
	filled := &cache{moment: wish.moment, level: wish.level, site: wish.site, emptied: wish.emptied, reads: own.reads(), byName: own.byName}
	own.settings.stages.Level = s.harness.Level(wish.level.storage())
	if r.key.space == unlisted {
		own.settings.stages.Title = frameTitle(node, wish.site)
	}
	if filled.table, err = s.engine.Cache(s.ctx, r.name, node, own.ids, own.settings.stages, eager); filled.table == nil {
		return nil, err
	}
	if s.replaceCache(r, wish, filled) {
		return filled, nil
	}
	if other := s.cacheOf(r); other != nil && other.table != nil { // Another statement has filled it meanwhile.
		return other, s.free(s.ctx, filled)
	}
	return nil, s.free(s.ctx, filled)
}

// frameTitle names a cached frame, which has no name of its own, by its first columns and its site.
func frameTitle(node plan.Node, site string) string {
	const most = 3
	var names []string
	for _, column := range node.Output() {
		names = append(names, column.Name)
	}
	if len(names) > most+1 {
		names = append(names[:most], "…")
	}
	return strings.TrimSuffix("DataFrame("+strings.Join(names, ", ")+") at "+site, " at ")
}

func (s *Session) free(ctx context.Context, c *cache) error {
	if c == nil || c.table == nil {
		return nil
	}
	return s.engine.Uncache(ctx, c.table)
}

func (s *Session) uncache(ctx context.Context, r *relation) error {
	s.mu.Lock()
	c := s.caches[r]
	delete(s.caches, r)
	s.mu.Unlock()
	defer s.sweepCheckpoints()
	return s.free(ctx, c)
}

func (a *analysis) cacheTable(s *syntax.Cache) error {
	level, err := levelOption(s.Options)
	if err != nil {
		return err
	}
	if s.Query != nil {
		if err := a.createView(&syntax.CreateView{Name: s.Table, Temporary: true, Query: s.Query}); err != nil {
			return err
		}
	}
	named, err := a.named(s.Table)
	if err != nil || !level.keeps() {
		return err
	}
	r, wish := a.holder(named), &cache{moment: a.moment, level: level}
	if !a.replaceCache(r, nil, wish) || s.Lazy {
		return nil
	}
	if _, err = (scope{analysis: a}).fill(r, wish, true); err != nil && s.Query != nil {
		return errors.Join(err, a.swap(r.key, r, nil))
	} else if err != nil {
		return errors.Join(err, a.uncache(a.ctx, r))
	}
	return nil
}

func (a *analysis) uncacheTable(s *syntax.Uncache) error {
	r, err := a.named(s.Table)
	if err != nil {
		return unlessMissing(err, s.IfExists)
	}
	return a.uncache(a.ctx, a.holder(r))
}

func unlessMissing(err error, allowed bool) error {
	if allowed && sqlerr.Class(err) == notFound {
		return nil
	}
	return err
}

// IsCached reports whether a table or a view is cached, or a DataFrame that is the same as the view.
func (s *Session) IsCached(ctx context.Context, name []string) (bool, error) {
	a := s.analyze(ctx)
	r, err := a.named(syntax.Name{Parts: name})
	return err == nil && a.cacheOf(a.holder(r)) != nil, err
}

func (a *analysis) clearCache() (err error) {
	for r := range a.allCaches() {
		err = errors.Join(err, a.uncache(a.ctx, r))
	}
	return err
}
