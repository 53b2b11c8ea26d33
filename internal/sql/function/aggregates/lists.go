package aggregates

import (
	"cmp"
	"slices"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// lists keeps each group's rows, but for those whose first column, the value, is null. A group is
// a chain of entries, from its last to its first.
//
// A tally keeps each value with how often it came. It joins equal entries whenever its size has
// doubled, so its memory depends on the number of distinct values.
type lists struct {
	// finish appends a group's result, given its entries: in the order of adding, or for a
	// tally in that of their values.
	finish   func(out *columns.Builder, l *lists, group []int32)
	tally    bool
	weighted bool // The second argument says how many times a tally counts the value.

	kept      entries
	counts    []int64 // of a tally, for each entry
	previous  []int32 // for each entry, counting from 1, or 0
	last      []int32 // for each group, likewise
	compacted int64   // the size after the last compacting

	nulls nullFilter
	group []int32
}

func newTally(value *plan.Expr, finish func(*columns.Builder, *lists, []int32)) *lists {
	return &lists{kept: newEntries([]*plan.Expr{value}), tally: true, finish: finish}
}

func (l *lists) values() *columns.Vector { return &l.kept[0].Vector }

func (l *lists) Grow(n int) { l.last = grown(l.last, n) }

func (l *lists) Size() int64 {
	return l.kept.size() + int64(8*len(l.counts)+4*len(l.previous)+4*cap(l.last))
}

func (l *lists) Clear(group int) {
	l.last[group] = 0
	if l.Size() > slack {
		l.compact()
	}
}

func (l *lists) Update(groups, rows []int32, args []*columns.Vector) error {
	if !l.weighted {
		groups, rows = l.nulls.apply(groups, rows, args[:1])
		l.add(groups, rows, args, nil)
		return nil
	}
	groups, rows = l.nulls.apply(groups, rows, args[:2])
	weights := columns.Values[int64](args[1])
	for _, row := range rows {
		if weights[row] < 0 {
			return sqlerr.New("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "a value can't be counted %d times", weights[row])
		}
	}
	l.add(groups, rows, args, weights)
	return nil
}

// add takes nil for weights that are all 1.
func (l *lists) add(groups, rows []int32, args []*columns.Vector, weights []int64) {
	l.kept.add(args, rows)
	l.link(groups)
	if !l.tally {
		return
	}
	for _, row := range rows {
		weight := int64(1)
		if weights != nil {
			weight = weights[row]
		}
		l.counts = append(l.counts, weight)
	}
	if l.Size() > 2*l.compacted+slack {
		l.compact()
	}
}

// link adds the next entries to groups.
func (l *lists) link(groups []int32) {
	for _, group := range groups {
		l.previous = append(l.previous, l.last[group])
		l.last[group] = int32(len(l.previous))
	}
}

// appendGroup appends a group's entries, in order.
func (l *lists) appendGroup(dst []int32, group int) []int32 {
	start := len(dst)
	for entry := l.last[group]; entry != 0; entry = l.previous[entry-1] {
		dst = append(dst, entry-1)
	}
	slices.Reverse(dst[start:])
	return dst
}

// compact drops the entries that no group has, and joins a tally's equal ones.
func (l *lists) compact() {
	groups, used := make([]int32, 0, l.kept.len()), make([]int32, 0, l.kept.len())
	for group := range l.last {
		used = l.appendGroup(used, group)
		for len(groups) < len(used) {
			groups = append(groups, int32(group))
		}
	}
	if l.tally {
		groups, used = l.joinEqual(groups, used)
	}
	l.kept.keep(used)
	clear(l.last)
	l.previous = make([]int32, 0, len(used))
	l.link(groups)
	l.compacted = l.Size()
}

// joinEqual returns the first of each group's equal entries, and leaves the counts for just those.
func (l *lists) joinEqual(groups, used []int32) (_, _ []int32) {
	table := keys.NewTable([]columns.Type{types.Int, l.values().Type}, 0)
	numbers := make([]int32, len(used))
	for start := 0; start < len(used); start += columns.BatchRows {
		end := min(start+columns.BatchRows, len(used))
		by := []*columns.Vector{columns.Of(types.Int, groups[start:end]...), l.values().Take(used[start:end])}
		table.Insert(by, end-start, numbers[start:end])
	}
	firsts, counts := make([]int32, table.Len()), make([]int64, table.Len())
	for i, number := range slices.Backward(numbers) {
		firsts[number] = used[i]
		counts[number] += l.counts[used[i]]
	}
	l.counts = counts
	return columns.Values[int32](table.Keys()[0]), firsts
}

// State has a list for each column of the entries, and for a tally one more of their counts.
func (l *lists) State(start, end int) []*columns.Vector {
	var used []int32
	offsets := make([]int32, 1, end-start+1)
	for group := start; group < end; group++ {
		used = l.appendGroup(used, group)
		offsets = append(offsets, int32(len(used)))
	}
	state := l.kept.take(used)
	if l.tally {
		state = append(state, columns.Of(types.Bigint, l.counts...).Take(used))
	}
	for i, v := range state {
		state[i] = &columns.Vector{Type: columns.ListOf(v.Type, true), Len: end - start, Offsets: offsets, Children: []*columns.Vector{v}}
	}
	return state
}

func (l *lists) Merge(groups []int32, state []*columns.Vector) {
	offsets, elements := state[0].Offsets, make([]*columns.Vector, len(state))
	for i, v := range state {
		elements[i] = v.Children[0]
	}
	rows := columns.Sequence(int(offsets[0]), int(offsets[len(groups)]))
	ofRows := make([]int32, 0, len(rows))
	for i, group := range groups {
		for range offsets[i+1] - offsets[i] {
			ofRows = append(ofRows, group)
		}
	}
	var weights []int64
	if l.tally {
		weights = columns.Values[int64](elements[len(l.kept)])
	}
	l.add(ofRows, rows, elements, weights)
}

func (l *lists) Result(out *columns.Builder, start, end int) error {
	for group := start; group < end; group++ {
		l.group = l.appendGroup(l.group[:0], group)
		if l.tally {
			l.settle(group)
		}
		l.finish(out, l, l.group)
	}
	return nil
}

// settle sorts a tally's group and joins its equal entries. The chain stays so, which spares a
// running frame from doing it all again for each row.
func (l *lists) settle(group int) {
	values := l.values()
	slices.SortFunc(l.group, func(a, b int32) int {
		return cmp.Or(keys.Compare(values, int(a), values, int(b)), cmp.Compare(a, b))
	})
	distinct, last := l.group[:0], int32(0)
	for _, entry := range l.group {
		if last != 0 && keys.Compare(values, int(last-1), values, int(entry)) == 0 {
			l.counts[last-1] += l.counts[entry]
			continue
		}
		l.previous[entry], last = last, entry+1
		distinct = append(distinct, entry)
	}
	l.group, l.last[group] = distinct, last
}
