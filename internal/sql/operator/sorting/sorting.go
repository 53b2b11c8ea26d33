// Package sorting orders a task's rows.
//
// Each row becomes a sort key and a record of its values, for the shuffle's sorter, which spills
// when it is refused memory. The batches that come out are the same whether or not it has spilled.
package sorting

import (
	"bytes"
	"cmp"
	"math"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
)

// Run returns the input's rows in order. Rows with equal keys keep the order that they had.
func Run(t *task.Context, _ int, node *plan.Sort, input columns.Stream) columns.Stream {
	return func(yield func(columns.Batch) error) error {
		s := newSorter(t, node)
		err := input(s.add)
		sorted := s.records.Sort()
		defer sorted.Close()
		if err != nil {
			return err
		}
		return s.emit(sorted, yield)
	}
}

type sorter struct {
	t       *task.Context
	order   keys.Order
	places  []int // of the keys
	layout  layout
	records *shuffle.RawSorter
	held    int64 // how many records there are
	wanted  int64 // how many of the first rows
	// bound, unless it is nil, is a key that the wanted number of rows have reached already.
	bound      []byte
	key, value []byte
}

func newSorter(t *task.Context, node *plan.Sort) *sorter {
	all := node.Output()
	s := &sorter{t: t, layout: newLayout(plan.Schema(all)), records: shuffle.NewRawSorter(t), wanted: cmp.Or(node.Top, math.MaxInt64)}
	var by []plan.Column
	for _, key := range node.Keys {
		by = append(by, key.Column)
		s.order = append(s.order, keys.Direction{Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	s.places = plan.Places(by, all)
	return s
}

func (s *sorter) add(b columns.Batch) error {
	by := b.Pick(s.places).Columns
	for row := range b.Len {
		s.key = s.order.Append(s.key[:0], by, row)
		if s.bound != nil && bytes.Compare(s.key, s.bound) >= 0 {
			continue
		}
		s.value = s.layout.appendRow(s.value[:0], b.Columns, row)
		if err := s.records.Add(s.key, s.value); err != nil {
			return err
		}
		s.held++
	}
	if s.held/2 >= max(s.wanted, columns.BatchRows/2) {
		return s.prune()
	}
	return nil
}

// prune keeps only the rows that may be wanted.
func (s *sorter) prune() error {
	sorted := s.records.Sort()
	defer sorted.Close()
	s.records, s.held = shuffle.NewRawSorter(s.t), 0
	for key, value := range sorted.Records() {
		if err := s.records.Add(key, value); err != nil {
			return err
		}
		s.held++
		if s.held == s.wanted {
			s.bound = append([]byte{}, key...)
			break
		}
	}
	return sorted.Err()
}

func (s *sorter) emit(sorted *shuffle.RawReader, yield func(columns.Batch) error) error {
	left, largest := min(s.held, s.wanted), int(min(s.t.Memory/8, 1<<20))
	out := s.layout.newBatch(left, largest)
	for _, value := range sorted.Records() {
		out.add(value)
		left--
		if left > 0 && !out.full() {
			continue
		}
		s.t.Meter.Tick()
		if err := s.t.Err(); err != nil {
			return err
		}
		if err := yield(out.finish()); err != nil || left == 0 {
			return err
		}
		out = s.layout.newBatch(min(left, 2*int64(out.rows)), largest)
	}
	return sorted.Err()
}
