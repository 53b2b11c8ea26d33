package aggregates

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// quantiles keeps Greenwald and Khanna's summary of each group. It takes values in and drops
// samples at the same points as Spark's, so the two agree when a group's rows come in one order.
type quantiles struct {
	fractions []float64
	epsilon   float64 // the most that a rank may be off by, as a share of the rows
	groups    []summary
	size      int64 // of the summaries' slices

	nulls        nullFilter
	spare, other []sample
}

type summary struct {
	waiting []float64 // These aren't among the samples yet.
	samples []sample  // in order
	count   int64     // of the values that the samples stand for
}

// A sample is a value whose rank is at least the sum of the gaps up to its own, and at most that and its delta.
type sample struct {
	value      float64
	gap, delta int64
}

const mostWaiting = 50_000

func newQuantiles(call *plan.Expr) function.Accumulator {
	return &quantiles{fractions: fractionsOf(call.Args[1]), epsilon: 1 / call.Args[2].Value.Float(0)}
}

func (s *summary) size() int64 {
	return int64(8*cap(s.waiting) + int(unsafe.Sizeof(sample{}))*cap(s.samples))
}

func (q *quantiles) Grow(n int) { q.groups = grown(q.groups, n) }

func (q *quantiles) Size() int64 {
	return q.size + int64(cap(q.groups))*int64(unsafe.Sizeof(summary{}))
}

func (q *quantiles) Clear(group int) {
	s := &q.groups[group]
	*s = summary{waiting: s.waiting[:0], samples: s.samples[:0]}
}

func (q *quantiles) Update(groups, rows []int32, args []*columns.Vector) error {
	groups, rows = q.nulls.apply(groups, rows, args[:1])
	for i, row := range rows {
		s := &q.groups[groups[i]]
		q.size -= s.size()
		s.waiting = append(s.waiting, args[0].Float(int(row)))
		q.size += s.size()
		if len(s.waiting) == mostWaiting {
			q.settle(s)
		}
	}
	return nil
}

// compareDoubles puts NaN last, which cmp.Compare puts first.
func compareDoubles(a, b float64) int { return cmp.Compare(-b, -a) }

// uncertainty is the most by which a rank among so many values may be unknown.
func (q *quantiles) uncertainty(count int64) int64 { return int64(2 * q.epsilon * float64(count)) }

// settle makes samples of the waiting values.
func (q *quantiles) settle(s *summary) {
	if len(s.waiting) == 0 {
		return
	}
	slices.SortFunc(s.waiting, compareDoubles)
	all, old := q.spare[:0], s.samples
	for i, x := range s.waiting {
		for len(old) > 0 && compareDoubles(old[0].value, x) <= 0 {
			all, old = append(all, old[0]), old[1:]
		}
		s.count++
		next := sample{value: x, gap: 1}
		if isGreatest := len(old) == 0 && i == len(s.waiting)-1; len(all) > 0 && !isGreatest {
			next.delta = q.uncertainty(s.count)
		}
		all = append(all, next)
	}
	s.waiting = s.waiting[:0]
	q.compress(s, append(all, old...))
}

// compress gives a summary the samples that it needs, out of all. The least and the greatest stay.
func (q *quantiles) compress(s *summary, all []sample) {
	most, kept := 2*q.epsilon*float64(s.count), len(all)-1
	for i := len(all) - 2; i >= 0; i-- {
		if next := &all[kept]; i > 0 && float64(all[i].gap+next.gap+next.delta) < most {
			next.gap += all[i].gap
		} else {
			kept--
			all[kept] = all[i]
		}
	}
	q.size -= s.size()
	q.spare, s.samples = all, append(s.samples[:0], all[kept:]...)
	q.size += s.size()
}

// State has each group's samples, as bytes.
func (q *quantiles) State(start, end int) []*columns.Vector {
	b := columns.NewBuilder(types.Binary, end-start)
	for group := start; group < end; group++ {
		q.settle(&q.groups[group])
		b.Data = append(b.Data, columns.Cast[byte](q.groups[group].samples)...)
		b.End()
	}
	return []*columns.Vector{b.Finish()}
}

func (q *quantiles) Merge(groups []int32, state []*columns.Vector) {
	for i, group := range groups {
		q.other = fromBytes(q.other, state[0].Text(i))
		if len(q.other) > 0 {
			q.merge(&q.groups[group], q.other)
		}
	}
}

// fromBytes copies values out of a state, in which they needn't be aligned. It reuses a buffer.
func fromBytes[T any](buffer []T, bytes string) []T {
	n := len(bytes) / int(unsafe.Sizeof(buffer[0]))
	buffer = grown(buffer, n)[:n]
	copy(columns.Cast[byte](buffer), bytes)
	return buffer
}

// merge adds another summary's samples. One that lies among the other side's is less certain by as much as that side is.
func (q *quantiles) merge(s *summary, other []sample) {
	q.settle(s)
	var count int64
	for _, x := range other {
		count += x.gap
	}
	all, i, j := q.spare[:0], 0, 0
	for i < len(s.samples) && j < len(other) {
		if compareDoubles(s.samples[i].value, other[j].value) < 0 {
			all = append(all, s.samples[i])
			all[len(all)-1].delta += q.uncertainty(count) * int64(min(j, 1))
			i++
		} else {
			all = append(all, other[j])
			all[len(all)-1].delta += q.uncertainty(s.count) * int64(min(i, 1))
			j++
		}
	}
	s.count += count
	q.compress(s, append(append(all, s.samples[i:]...), other[j:]...))
}

func (q *quantiles) Result(out *columns.Builder, start, end int) error {
	for group := start; group < end; group++ {
		s := &q.groups[group]
		q.settle(s)
		if s.count == 0 {
			out.AppendNull()
		} else {
			appendPercentiles(out, q.fractions, func(fraction float64) float64 { return s.at(fraction, q.epsilon) })
		}
	}
	return nil
}

// at returns the first sample whose rank is surely near enough to a fraction's.
func (s *summary) at(fraction, epsilon float64) float64 {
	if fraction <= epsilon {
		return s.samples[0].value
	}
	var widest, least int64
	for _, x := range s.samples {
		widest = max(widest, x.gap+x.delta)
	}
	rank, near := int64(math.Ceil(fraction*float64(s.count))), widest/2
	for _, x := range s.samples {
		least += x.gap
		if fraction < 1-epsilon && least+x.delta-near <= rank && rank <= least+near {
			return x.value
		}
	}
	return s.samples[len(s.samples)-1].value
}
