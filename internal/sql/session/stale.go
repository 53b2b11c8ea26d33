package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/source"
	"example.com/tandem/internal/sql/syntax"
)

// A heldCache is a cache with the session that has it, and the relation whose rows it keeps.
type heldCache struct {
	*cache
	owner *Session
	of    *relation
}

// everyCache lists those of all the sessions, since one may change a table that another has cached.
func (s *Shared) everyCache() (all []heldCache) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for owner := range s.sessions {
		for r, c := range owner.caches {
			all = append(all, heldCache{c, owner, r})
		}
	}
	return all
}

// empty frees a cache's rows. The next query that reads it fills it again.
func (a *analysis) empty(held heldCache) error {
	if !held.owner.replaceCache(held.of, held.cache, &cache{moment: a.moment, level: held.level, site: held.site, emptied: true}) {
		return nil
	}
	return held.owner.free(a.ctx, held.cache)
}

// replaced empties the caches that read a relation which has left the catalog.
// As in Spark, its own goes too,
// unless a view of the same DataFrame has taken its place.
func (a *analysis) replaced(old *relation) (err error) {
	holder, successor := a.holder(old), a.at(old.key)
	if successor == nil || a.holder(successor) != holder {
		err = a.uncache(a.ctx, holder)
	}
	for _, held := range a.everyCache() {
		if held.of == old && held.owner != a.Session {
			err = errors.Join(err, held.owner.uncache(a.ctx, old))
		} else if held.byName[old] {
			err = errors.Join(err, a.empty(held))
		}
	}
	a.sweepCheckpoints()
	return err
}

// invalidate empties each cache that was filled from something stale, or from another such cache.
func (a *analysis) invalidate(isStale func(*relation, *plan.Table) bool) (err error) {
	caches, stale := a.everyCache(), map[*relation]bool{}
	for _, held := range caches {
		for read, files := range held.reads {
			stale[read] = stale[read] || isStale(read, files)
		}
	}
	for _, held := range caches {
		if held.readsAny(stale) {
			err = errors.Join(err, a.empty(held))
		}
	}
	return err
}

func (c *cache) readsAny(relations map[*relation]bool) bool {
	for read := range c.reads {
		if relations[read] {
			return true
		}
	}
	return false
}

// changeFiles makes a change, and empties the caches whose files differ before and after it, even
// if it fails. Comparing the files finds every name that they go by.
func (a *analysis) changeFiles(change func() error) error {
	before := a.cachedDigests()
	err := change()
	after := a.cachedDigests()
	return cmp.Or(err, a.invalidate(func(_ *relation, table *plan.Table) bool {
		if table == nil {
			return false
		}
		old, wasListed := before[table]
		if !wasListed {
			old = table.Files.Digest
		}
		now, isListed := after[table]
		return !isListed || now != old
	}))
}

// cachedDigests lists the files that the caches were filled from. It leaves out a table that can't be listed.
func (a *analysis) cachedDigests() map[*plan.Table]string {
	tables := map[*plan.Table]bool{}
	for _, held := range a.everyCache() {
		for _, table := range held.reads {
			tables[table] = true
		}
	}
	delete(tables, nil)
	digests := map[*plan.Table]string{}
	fs := a.app.FS().WithContext(context.WithoutCancel(a.ctx)) // Stopping a write must not empty every cache.
	for table := range tables {
		if digest, err := source.Digest(fs, *table.Files); err == nil {
			digests[table] = digest
		}
	}
	return digests
}

func (a *analysis) refresh(s *syntax.Refresh) error {
	r, err := a.named(s.Table)
	if err != nil {
		return err
	}
	if _, err := (scope{analysis: a}).planOf(r); err != nil {
		return err
	}
	reads := a.reads()
	return a.invalidate(func(read *relation, _ *plan.Table) bool {
		_, behind := reads[read]
		return behind
	})
}

// RefreshPath empties the caches that were filled from files at a path, or below it.
func (s *Session) RefreshPath(ctx context.Context, path string) error {
	a := s.analyze(ctx)
	path, err := a.fs().Resolve(path)
	if err != nil {
		return err
	}
	return a.invalidate(func(_ *relation, table *plan.Table) bool {
		return table != nil && slices.ContainsFunc(table.Files.Paths, func(read string) bool {
			read, err := a.fs().Resolve(read)
			return err != nil || strings.HasPrefix(read, path) || strings.HasPrefix(path, read+"/")
		})
	})
}
