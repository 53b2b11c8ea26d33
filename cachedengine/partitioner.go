package cachedengine

import (
	"cmp"
	"fmt"
	"strconv"

	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/engine/lineage"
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

// partitionsOf returns the number that an operator's options ask for, or 0.
func partitionsOf(op *lineage.Operator, list []Option) int {
	var o options
	for _, set := range list {
		set(&o)
	}
	if o.partitions == nil {
		return 0
	}
	op.Refuse(checkPartitions(*o.partitions))
	op.Detail = fmt.Sprintf("%d partitions", *o.partitions)
	return *o.partitions
}

// divideByKey gives an operator a partitioning that has equal keys of all its parents in
// one partition. It prefers a parent's own, which spares that parent the shuffle.
func divideByKey(op *lineage.Operator, list []Option) {
	asked := partitionsOf(op, list)
	op.Divide = func(parents []lineage.Partitioning, defaultPartitions func(int) int) (to lineage.Partitioning, _ error) {
		var widest int
		for _, parent := range parents {
			widest = max(widest, parent.Parallelism)
			if parent.Partitioner != "" && parent.Partitions > to.Partitions && (asked == 0 || asked == parent.Partitions) {
				to = parent
			}
		}
		// A small side's few partitions aren't worth squeezing a large one into.
		if to.Partitioner == "" || asked == 0 && widest >= 10*to.Partitions {
			to = lineage.Into(cmp.Or(asked, defaultPartitions(widest)))
			to.Partitioner = byHash
		}
		return to, nil
	}
}

// PartitionBy puts each pair in its key's partition. Pairs keep the order of their
// input. Persist the result, and later steps by the same key shuffle nothing of it.
func PartitionBy[K, V any](in Data[Pair[K, V]], partitioner Partitioner[K], partitions int) Data[Pair[K, V]] {
	var x exchange[K, V]
	to := lineage.Into(partitions)
	to.Partitioner = cmp.Or(partitioner.name, byHash)
	s := newStep("PartitionBy", func(p lineage.Partition, yield func([]Pair[K, V]) bool) {
		if p.Shuffled(0) {
			x.pairs(p, yield)
		} else {
			concatenate(p, yield)
		}
	}, in.last().Operator)
	s.Detail = fmt.Sprintf("%s, %d partitions", to.Partitioner, partitions)
	s.Divide = lineage.Always(to)
	s.Refuse(checkPartitions(partitions))
	x.bring(s.Operator, 0, lineage.ByPartitioner)
	return s
}
