package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/resolve"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// A client of Spark Connect holds no handle to a cached DataFrame: it sends all of its steps again
// as part of each later query. So the DataFrame is cached as a view that has no name, and is found
// by its digest, wherever its names and the settings mean what they meant when it was cached.

// A binding is a name in a query, and what it meant.
type binding struct {
	name []string
	to   *relation
}

// Persist caches a DataFrame, unless it is cached already.
func (s *Session) Persist(ctx context.Context, f Frame, level Level) error {
	a, holder, err := s.holderOf(ctx, f)
	if err == nil && level.keeps() {
		s.replaceCache(holder, nil, &cache{moment: a.moment, level: level, site: engine.SiteOf(ctx)})
	}
	return err
}

// Unpersist frees a DataFrame's cache, if it has one.
func (s *Session) Unpersist(ctx context.Context, f Frame) error {
	// This finds the cache of the very same DataFrame even if what it read has been dropped or replaced.
	if frame := frameIn(f.Query); frame != nil && frame.ID >= 0 {
		for r := range s.allCaches() {
			if cached := frameIn(r.query); cached != nil && cached.ID == frame.ID {
				return s.uncache(ctx, r)
			}
		}
	}
	_, holder, err := s.holderOf(ctx, f)
	if err != nil {
		return err
	}
	return s.uncache(ctx, holder)
}

// LevelOf returns the level at which a DataFrame is cached.
func (s *Session) LevelOf(ctx context.Context, f Frame) (Level, error) {
	_, holder, err := s.holderOf(ctx, f)
	if c := s.cacheOf(holder); c != nil {
		return c.level, nil
	}
	return notCached, err
}

// ResidentFrames returns, by their IDs, the DataFrames that a query would now read from the cache,
// and whose sources haven't changed since they were cached.
func (s *Session) ResidentFrames(ctx context.Context) map[int64]Frame {
	here, frames := scope{analysis: s.analyze(ctx)}, map[int64]Frame{}
	for r, c := range s.allCaches() {
		frame := frameIn(r.query)
		if frame != nil && c.table != nil && !c.emptied && here.settings.kind == engine.Cached && here.cachedAs(frame) == r {
			frames[frame.ID] = Frame{Query: frame, inputs: r.inputs}
		}
	}
	return frames
}

func (s *Session) holderOf(ctx context.Context, f Frame) (*analysis, *relation, error) {
	a, r := s.analyzeFrame(ctx, f), &relation{key: key{space: unlisted}, name: "DataFrame"}
	if err := a.defineAs(r, f); err != nil {
		return nil, nil, err
	}
	return a, a.holder(r), nil
}

func frameIn(q syntax.Query) *syntax.DataFrame {
	frame, _ := q.(*syntax.DataFrame)
	return frame
}

// holder returns the relation under which r's rows are cached, or would be. For a view of a
// DataFrame, that may be an equal one, or the table that is all of its query.
func (a *analysis) holder(r *relation) *relation {
	frame, within := frameIn(r.query), scope{a, []*relation{r}}
	if frame == nil || a.cacheOf(r) != nil {
		return r
	}
	if equal := within.cachedAs(frame); equal != nil {
		return equal
	}
	if table, isTable := frame.Input.(*syntax.Table); isTable && table.Name.Parts != nil {
		if named, err := within.relationOf(table.Name.Parts); err == nil && named.key.space != unlisted {
			return a.holder(named)
		}
	}
	return r
}

// cachedWith returns the cached views of DataFrames that have a digest.
func (a *analysis) cachedWith(digest string) []*relation {
	if a.byDigest == nil {
		a.byDigest = map[string][]*relation{}
		for r := range a.allCaches() {
			if frame := frameIn(r.query); frame != nil && frame.Digest != "" {
				a.byDigest[frame.Digest] = append(a.byDigest[frame.Digest], r)
			}
		}
	}
	return a.byDigest[digest]
}

// cachedAs returns the cached view that has the rows which a DataFrame has here, or nil.
func (s scope) cachedAs(frame *syntax.DataFrame) *relation {
	here := s.settings
	if len(s.views) > 0 {
		here = s.views[len(s.views)-1].madeUnder
	}
	for _, r := range s.cachedWith(frame.Digest) {
		if !slices.Contains(s.views, r) && here.meanTheSame(r.madeUnder) && !slices.ContainsFunc(r.bindings, s.differs) {
			return r
		}
	}
	return nil
}

// differs reports whether a name has another meaning here. A table that has been made again has
// the same, since that empties the caches which read it.
func (s scope) differs(b binding) bool {
	if b.to.key.space == unlisted {
		return false
	}
	now, err := s.relationOf(b.name)
	return err != nil || now != b.to && (now.isTemporary() || now.key != b.to.key)
}

// The resolver only looks for these methods, so nothing else would notice if they drifted.
var _ resolve.FrameCache = scope{}

// IsCached implements resolve.FrameCache.
func (s scope) IsCached(frame *syntax.DataFrame) bool {
	if s.ignoresCaches || len(s.bypassed) > mostBypassed {
		return false
	}
	r := s.cachedAs(frame)
	return r != nil && !slices.Contains(s.bypassed, r)
}

// Cached implements resolve.FrameCache.
func (s scope) Cached(frame *syntax.DataFrame) (cached resolve.CachedFrame, err error) {
	r := s.cachedAs(frame)
	if r == nil { // Another statement has replaced what it reads.
		return cached, nil
	}
	cached.Functions = s.functionsOf(r)
	s.lastHit = r
	c, err := s.resident(r)
	if c == nil {
		return cached, err
	}
	// Its steps see the files as they were, so that nothing lists or reads those again.
	beneath := *s.analysis
	beneath.direct, beneath.byName, beneath.ignoresCaches = maps.Clone(c.reads), map[*relation]bool{}, true
	cached.Table, cached.Catalog = s.engine.Current(c.table), scope{&beneath, s.views}
	return cached, nil
}

// mostBypassed bounds the attempts at a query that names a column which is nowhere.
const mostBypassed = 3

// resolveIn resolves a query with a catalog. A step may use a column that a cached DataFrame before
// it has dropped, as in select("a").cache().sort("b"). As in Spark, that cache then goes unused.
func (a *analysis) resolveIn(catalog resolve.Catalog, q syntax.Query) (plan.Node, error) {
	env := *a.env
	env.Catalog = catalog
	for {
		a.lastHit = nil
		node, err := resolve.Query(q, &env)
		if err == nil || a.lastHit == nil || !isMissingColumn(err) {
			return node, err
		}
		a.bypassed = append(a.bypassed, a.lastHit)
	}
}

func isMissingColumn(err error) bool {
	class, _, _ := strings.Cut(sqlerr.Class(err), ".")
	return slices.Contains([]string{"UNRESOLVED_COLUMN", "CANNOT_RESOLVE_DATAFRAME_COLUMN", "CANNOT_RESOLVE_STAR_EXPAND", "MISSING_ATTRIBUTES"}, class)
}
