package cachedengine

import (
	"fmt"
	"iter"
	"strconv"

	"example.com/tandem/internal/engine/lineage"
)

// MapPartitions is all that f emits for each partition, given its index and its
// records. Ranging over the records again computes them again, unless they are stored.
// An error fails the attempt.
func MapPartitions[T, U any](in Data[T], f func(index int, records iter.Seq[T], emit func(U)) error) Data[U] {
	return byPartition("MapPartitions", func(p lineage.Partition, emit func(U)) error {
		return f(p.Index, lineage.Records[T](p.Parent(0)), emit)
	}, in.last().Operator)
}

// ZipPartitions is MapPartitions over the partitions of equal index in two inputs,
// which must have equally many. Nothing is shuffled.
func ZipPartitions[A, B, U any](a Data[A], b Data[B], f func(index int, a iter.Seq[A], b iter.Seq[B], emit func(U)) error) Data[U] {
	return byPartition("ZipPartitions", func(p lineage.Partition, emit func(U)) error {
		return f(p.Index, lineage.Records[A](p.Parent(0)), lineage.Records[B](p.Parent(1)), emit)
	}, a.last().Operator, b.last().Operator)
}

// ZipPartitions3 is ZipPartitions for three inputs.
func ZipPartitions3[A, B, C, U any](a Data[A], b Data[B], c Data[C],
	f func(index int, a iter.Seq[A], b iter.Seq[B], c iter.Seq[C], emit func(U)) error,
) Data[U] {
	return byPartition("ZipPartitions3", func(p lineage.Partition, emit func(U)) error {
		return f(p.Index, lineage.Records[A](p.Parent(0)), lineage.Records[B](p.Parent(1)), lineage.Records[C](p.Parent(2)), emit)
	}, a.last().Operator, b.last().Operator, c.last().Operator)
}

func byPartition[U any](name string, f func(p lineage.Partition, emit func(U)) error, inputs ...*lineage.Operator) step[U] {
	s := newStep(name, func(p lineage.Partition, yield func([]U) bool) {
		out := newBatcher(yield)
		emit, guard := emitter(p, out)
		if err := f(p, emit); err != nil {
			p.Failed(fmt.Errorf("%v: %w", p.Operator(), err))
		}
		if guard.Close() {
			out.Flush()
		}
	}, inputs...)
	s.Divide = func(parents []lineage.Partitioning, _ func(int) int) (lineage.Partitioning, error) {
		own := parents[0]
		own.Partitioner = ""
		for _, parent := range parents {
			if parent.Partitions != own.Partitions {
				return own, fmt.Errorf("its inputs have %d and %d partitions, and must have equally many", own.Partitions, parent.Partitions)
			}
		}
		return own, nil
	}
	return s
}

// Union is the partitions of each input in turn. Equal records are all kept.
func Union[T any](first Data[T], rest ...Data[T]) Data[T] {
	inputs := []*lineage.Operator{first.last().Operator}
	for _, in := range rest {
		inputs = append(inputs, in.last().Operator)
	}
	s := newStep("Union", concatenate[T], inputs...)
	s.Divide = func(parents []lineage.Partitioning, _ func(int) int) (own lineage.Partitioning, _ error) {
		for _, parent := range parents {
			own.Partitions += parent.Partitions
			own.Parallelism = max(own.Parallelism, parent.Parallelism)
		}
		return own, nil
	}
	s.Sources = func(partition, _ int, parents []lineage.Partitioning) iter.Seq2[int, int] {
		parent := 0
		for ; partition >= parents[parent].Partitions; parent++ {
			partition -= parents[parent].Partitions
		}
		return func(yield func(int, int) bool) { yield(parent, partition) }
	}
	return s
}

// Coalesce joins neighbouring partitions until there are no more than the given
// number, with no shuffle. The steps before it then run in that few tasks too.
func Coalesce[T any](in Data[T], partitions int) Data[T] {
	s := newStep("Coalesce", concatenate[T], in.last().Operator)
	s.Detail = strconv.Itoa(partitions)
	s.Refuse(checkPartitions(partitions))
	s.Divide = func(parents []lineage.Partitioning, _ func(int) int) (lineage.Partitioning, error) {
		return lineage.Into(min(partitions, parents[0].Partitions)), nil
	}
	s.Sources = func(partition, partitions int, parents []lineage.Partitioning) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			start, end := portion(parents[0].Partitions, partitions, partition)
			for i := start; i < end; i++ {
				if !yield(0, i) {
					return
				}
			}
		}
	}
	return s
}

func concatenate[T any](p lineage.Partition, yield func([]T) bool) {
	for source := range p.Sources() {
		for batch := range lineage.Batches[T](source) {
			if !yield(batch) {
				return
			}
		}
	}
}

var byNumber = DefinePartitioner("cachedengine.Repartition", func(key int32, _ int) int { return int(key) })

// Repartition deals the records out evenly, through a shuffle.
func Repartition[T any](in Data[T], partitions int) Data[T] {
	dealt := byPartition("Repartition", func(p lineage.Partition, emit func(Pair[int32, T])) error {
		next := p.Index % partitions
		for record := range lineage.Records[T](p.Parent(0)) {
			emit(Pair[int32, T]{Key: int32(next), Value: record})
			next = (next + 1) % partitions
		}
		return nil
	}, in.last().Operator)
	dealt.Refuse(checkPartitions(partitions))
	return Values(PartitionBy[int32, T](dealt, byNumber, partitions))
}
