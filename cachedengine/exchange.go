package cachedengine

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/define"
)

// A Partitioner says which partition a key belongs in. Data that one has divided
// into some number of partitions isn't shuffled again to be grouped or joined so.
type Partitioner[K any] struct{ name string }

const byHash = "hash"

// Hash is the partitioner that steps use unless their input has another.
func Hash[K any]() Partitioner[K] { return Partitioner[K]{byHash} }

var partitioners = define.Registry[any]{Noun: "partitioner"}

// DefinePartitioner names a function that returns a key's partition, from 0 to
// partitions-1. Like [Define], it is called while the package initialises.
func DefinePartitioner[K any](name string, partition func(key K, partitions int) int) Partitioner[K] {
	name = strconv.Quote(name) // and so never byHash
	define.Add(&partitioners, name, func(struct{}) any { return partition })
	return Partitioner[K]{name}
}

// An Option adjusts a step that shuffles.
type Option func(*options)

type options struct{ partitions *int }

// Partitions sets how many partitions the step makes. By default it keeps those of
// an input that is partitioned by key already, or else makes as many as its input has.
func Partitions(n int) Option { return func(o *options) { o.partitions = &n } }

func checkPartitions(n int) error {
	if n < 1 || n > shuffle.MaxPartitions {
		return fmt.Errorf("the number of partitions must be from 1 to %d, not %d", shuffle.MaxPartitions, n)
	}
	return nil
}

// partitionsOf returns the number that the options ask for, or 0.
func (s *step) partitionsOf(list []Option) int {
	var o options
	for _, set := range list {
		set(&o)
	}
	if o.partitions == nil {
		return 0
	}
	s.refuse(checkPartitions(*o.partitions))
	s.detail = fmt.Sprintf("%d partitions", *o.partitions)
	return *o.partitions
}

// byKey makes s a step that needs equal keys of all its inputs in one partition.
func (s *step) byKey(list []Option, exchanges ...exchanger) {
	asked := s.partitionsOf(list)
	s.exchange(exchanges...)
	s.settle = func(_ context.Context, session *session, s *site) error {
		var widest int
		var to layout
		for _, input := range s.inputs {
			widest = max(widest, input.Width)
			if input.Partitioner != "" && input.Partitions > to.Partitions && (asked == 0 || asked == input.Partitions) {
				to = input.layout
			}
		}
		// A small side's few partitions aren't worth squeezing a large one into.
		if to.Partitioner == "" || asked == 0 && widest >= 10*to.Partitions {
			to = divided(session.width(asked, widest))
			to.Partitioner = byHash
		}
		s.layout = to
		for input := range s.inputs {
			s.route(input, to)
		}
		return nil
	}
}

func (s *session) width(asked, ofInput int) int {
	return cmp.Or(asked, s.app.Config().Job.Reducers, min(ofInput, shuffle.MaxPartitions))
}

func (s *step) exchange(exchanges ...exchanger) {
	s.exchanges = exchanges
	for _, x := range exchanges {
		s.buffers++
		s.refuse(x.check())
	}
}

// An exchanger is an exchange of any types.
type exchanger interface {
	check() error
	write(r *run, s *site, input, partition int) error
	sample(r *run, s *site, partition int) ([]byte, error)
	ranged() bool
}

// An exchange brings one input's pairs to a step.
type exchange[K, V any] struct {
	combine func(a, b V) V
	sorted  bool
	byRange bool
}

func (x exchange[K, V]) ranged() bool { return x.byRange }

func (x exchange[K, V]) check() error {
	if _, err := codec.KeyFor[K](); err != nil {
		return err
	}
	return encodable[V]()
}

func (x exchange[K, V]) spec(r *run) shuffle.Spec[K, V] {
	return shuffle.Spec[K, V]{Combine: x.combine, Sorted: x.sorted, Memory: r.memory()}
}

// write is the map side.
func (x exchange[K, V]) write(r *run, s *site, input, partition int) error {
	to, spec := s.Edges[input].To, x.spec(r)
	spec.Partitions = to.Partitions
	if x.byRange {
		spec.Partition = shuffle.ByRange[K](r.spec.Cuts)
	} else if to.Partitioner != byHash && to.Partitioner != "" {
		defined, err := partitioners.Rebuild(r.Context, define.Call{Name: to.Partitioner})
		if err != nil {
			return err
		}
		choose := defined.(func(K, int) int)
		spec.Partition = func(key K, _ []byte) int { return choose(key, to.Partitions) }
	}
	w, err := shuffle.NewWriter(r.Context, spec)
	if err != nil {
		return err
	}
	for batch := range batches[Pair[K, V]](r, s.inputs[input], partition) {
		for i := range batch {
			w.Add(batch[i].Key, batch[i].Value)
		}
	}
	if r.Err() != nil {
		return nil
	}
	if err := w.Close(); err != nil {
		return err
	}
	r.result.Load = w.Load()
	return nil
}

// open is the reduce side. An input that needs no shuffle is sorted where it is.
// It returns nil if the attempt has failed.
func (x exchange[K, V]) open(r *run, s *site, input, partition int) *shuffle.Reader[K, V] {
	var reader *shuffle.Reader[K, V]
	var err error
	e := s.Edges[input]
	if e.Shuffled {
		r.sawShuffle(e)
	}
	switch {
	case !e.Shuffled:
		reader, err = x.sort(r, s.inputs[input], partition)
	case e.Stage == 0:
		err = task.Missing(0)
	case x.combine != nil:
		reader, err = shuffle.OpenCombined(r.Context, e.Stage, partition, x.spec(r))
	default:
		reader, err = shuffle.Open(r.Context, e.Stage, partition, x.spec(r))
	}
	if r.failed(err) {
		return nil
	}
	return reader
}

func (x exchange[K, V]) sort(r *run, input *site, partition int) (*shuffle.Reader[K, V], error) {
	sorter, err := shuffle.NewSorter(r.Context, x.spec(r))
	if err != nil {
		return nil, err
	}
	for batch := range batches[Pair[K, V]](r, input, partition) {
		for i := range batch {
			sorter.Add(batch[i].Key, batch[i].Value)
		}
	}
	return sorter.Sort()
}

// pairs is the producer of a step that passes on what its one exchange brings.
func (x exchange[K, V]) pairs(r *run, s *site, partition int, yield func([]Pair[K, V]) bool) {
	reader := x.open(r, s, 0, partition)
	if reader == nil {
		return
	}
	defer reader.Close()
	var batch []Pair[K, V]
	for keys, values := range reader.Batches() {
		batch = batch[:0]
		for i := range keys {
			batch = append(batch, Pair[K, V]{Key: keys[i], Value: values[i]})
		}
		if !yield(batch) {
			return
		}
	}
}

// PartitionBy puts each pair in its key's partition. Pairs keep the order of their
// input. Persist the result, and later steps by the same key shuffle nothing of it.
func PartitionBy[K, V any](in Data[Pair[K, V]], partitioner Partitioner[K], partitions int) Data[Pair[K, V]] {
	var x exchange[K, V]
	to := layout{Partitions: partitions, Width: partitions, Partitioner: cmp.Or(partitioner.name, byHash)}
	s := newStep("PartitionBy", func(r *run, s *site, partition int, yield func([]Pair[K, V]) bool) {
		if s.shuffled(0) {
			x.pairs(r, s, partition, yield)
		} else {
			concatenate(r, s, partition, yield)
		}
	}, in.last().step)
	s.detail = fmt.Sprintf("%s, %d partitions", to.Partitioner, partitions)
	s.refuse(checkPartitions(partitions))
	s.exchange(x)
	s.settle = func(_ context.Context, _ *session, s *site) error {
		s.layout = to
		s.route(0, to)
		return nil
	}
	return s
}
