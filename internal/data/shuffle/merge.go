package shuffle

import (
	"bytes"
	"math"
	"slices"

	"example.com/tandem/internal/data/task"
)

// concatenate returns the regions' records as they come.
func (w *worker) concatenate(regions []region) source { return &cursor{worker: w, regions: regions} }

// merge returns the records of sorted regions in key order, earlier regions first
// among equal keys. If a block of each doesn't fit in memory, it first merges
// neighbours into longer regions on disk.
func (w *worker) merge(regions []region, reservation *task.Reservation) source {
	memory := reservation.Limit()
	regions = slices.DeleteFunc(regions, func(r region) bool { return r.length == 0 })
	for w.err == nil && fitting(regions, memory) < len(regions) {
		var done []region
		excess := totalCost(regions) - memory
		for len(regions) > 1 && excess > 0 && w.err == nil {
			group := regions[:fitting(regions, memory)]
			merged := w.mergeToDisk(group)
			excess += merged.cost() - totalCost(group)
			done, regions = append(done, merged), regions[len(group):]
		}
		regions = append(done, regions...)
	}
	reservation.Hold(totalCost(regions))
	return w.mergeAtOnce(regions)
}

// cost is the memory that a merge needs for the region.
func (r *region) cost() int64 {
	const cursorSize = 256
	return r.widest + cursorSize
}

func totalCost(regions []region) (cost int64) {
	for i := range regions {
		cost += regions[i].cost()
	}
	return cost
}

// fitting returns how many of the first regions can be merged at once: two at least.
func fitting(regions []region, memory int64) int {
	for i := range regions {
		memory -= regions[i].cost()
		if memory < 0 && i >= 2 {
			return i
		}
	}
	return len(regions)
}

func (w *worker) mergeToDisk(regions []region) region {
	file := w.createScratch()
	if file == nil {
		return region{}
	}
	defer file.Close()
	out := w.newFileWriter(file, 1)
	out.addAll(w.mergeAtOnce(regions))
	out.endRegion()
	out.close()
	for _, r := range regions {
		if r.wholeFile {
			w.removeScratch(r.path)
		}
	}
	merged := w.locate(file.Name(), 0, nil)
	merged.wholeFile = true
	return merged
}

// A merger is a tournament tree of losers: replacing the winner takes one
// comparison for each level.
type merger struct {
	cursors []cursor
	losers  []contender // cursor i is the leaf len(cursors)+i; the winner is at 0
	started bool
}

type contender struct {
	prefix uint64
	cursor int32
	ended  bool
}

func (w *worker) mergeAtOnce(regions []region) source {
	if len(regions) <= 1 || w.err != nil {
		return w.concatenate(regions)
	}
	m := &merger{cursors: make([]cursor, len(regions)), losers: make([]contender, len(regions))}
	for i := range regions {
		m.cursors[i] = cursor{worker: w, regions: regions[i : i+1]}
	}
	m.losers[0] = m.play(1)
	return m
}

// play fills in the tree below a node, and returns its winner.
func (m *merger) play(node int) contender {
	if node >= len(m.cursors) {
		return m.advance(int32(node - len(m.cursors)))
	}
	winner, loser := m.play(2*node), m.play(2*node+1)
	if loser.prefix < winner.prefix || loser.prefix == winner.prefix && m.winsTie(loser, winner) {
		winner, loser = loser, winner
	}
	m.losers[node] = loser
	return winner
}

func (m *merger) advance(cursor int32) contender {
	if r := m.cursors[cursor].next(); r != nil {
		return contender{prefix: prefix(r.key), cursor: cursor}
	}
	return contender{prefix: math.MaxUint64, cursor: cursor, ended: true}
}

func (m *merger) winsTie(a, b contender) bool {
	if a.ended || b.ended {
		return !a.ended
	}
	order := bytes.Compare(m.cursors[a.cursor].record.key, m.cursors[b.cursor].record.key)
	return order < 0 || order == 0 && a.cursor < b.cursor
}

func (m *merger) next() *record {
	winner := m.losers[0]
	if m.started && !winner.ended {
		winner = m.advance(winner.cursor)
		for node := (len(m.cursors) + int(winner.cursor)) / 2; node > 0; node /= 2 {
			if other := m.losers[node]; other.prefix < winner.prefix || other.prefix == winner.prefix && m.winsTie(other, winner) {
				winner, m.losers[node] = other, winner
			}
		}
		m.losers[0] = winner
	}
	m.started = true
	if c := &m.cursors[winner.cursor]; !winner.ended && c.err == nil {
		return &c.record
	}
	return nil
}
