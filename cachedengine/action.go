package cachedengine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"example.com/tandem/formats"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
)

// An Action is steps that end in a result for the driver. See [DefineAction].
type Action[R any] struct {
	step  *step
	drive func(context.Context, *execution) (R, error)
}

// ErrEmpty is the error of an action that needs a record, and has none.
var ErrEmpty = errors.New("the dataset is empty")

// finishStep returns an action's step, whose tasks each make a P of their partition.
func finishStep[T, P any](op string, in Data[T], partial func(r *run, partition int, input iter.Seq[[]T]) P) *step {
	s := newStep[P](op, nil, in.last().step)
	s.finish = func(r *run, s *site, partition int) ([]byte, error) {
		value, err := codec.Marshal(partial(r, partition, batches[T](r, s.inputs[0], partition)))
		if err != nil {
			return nil, task.Permanent(err)
		}
		return value, nil
	}
	s.refuse(encodable[P]())
	return s.step
}

// overAll is an action that joins, on the driver, a result from every partition.
func overAll[T, P, R any](op string, in Data[T], partial func(iter.Seq[[]T]) P, join func([]P) (R, error)) Action[R] {
	s := finishStep(op, in, func(_ *run, _ int, input iter.Seq[[]T]) P { return partial(input) })
	return Action[R]{s, func(ctx context.Context, x *execution) (result R, err error) {
		partials, err := gather[P](ctx, x, x.goal(), upTo(x.goal().partitions()), "")
		if err != nil {
			return result, err
		}
		if result, err = join(partials); err != nil {
			return result, fmt.Errorf("%s: %v: %w", x.action.name, s, err)
		}
		return result, nil
	}}
}

// Collect returns all the records, in order of partition. They must fit in the driver.
func Collect[T any](in Data[T]) Action[[]T] {
	a := overAll("Collect", in, func(input iter.Seq[[]T]) [][]byte { return encodeUpTo(input, math.MaxInt) },
		func(partials [][][]byte) ([]T, error) { return decodeInto[T](nil, partials) })
	a.step.refuse(encodable[T]())
	return a
}

// encodeUpTo encodes batches as they come, since none is good for longer.
func encodeUpTo[T any](input iter.Seq[[]T], n int) (encoded [][]byte) {
	c, _ := codec.For[T]() // the step has checked it
	size := 0
	for batch := range input {
		batch = batch[:min(len(batch), n)]
		encoded = append(encoded, c.AppendBatch(nil, batch))
		size += len(encoded[len(encoded)-1])
		// Past the limit, the executor refuses the result.
		if n -= len(batch); n == 0 || size > wire.MaxResults {
			break
		}
	}
	return encoded
}

func decodeInto[T any](all []T, partials [][][]byte) ([]T, error) {
	c, err := codec.For[T]()
	for _, batch := range slices.Concat(partials...) {
		if err == nil {
			all, err = c.DecodeBatch(batch, all)
		}
	}
	return all, err
}

// Take returns the first n records. It computes one partition, and then more at a
// time, until it has them.
func Take[T any](in Data[T], n int) Action[[]T] {
	s := finishStep("Take", in, func(_ *run, _ int, input iter.Seq[[]T]) [][]byte { return encodeUpTo(input, n) })
	s.detail = strconv.Itoa(n)
	s.refuse(encodable[T]())
	s.refuse(checkCount(n))
	return Action[[]T]{s, func(ctx context.Context, x *execution) (taken []T, err error) {
		left := upTo(x.goal().partitions())
		for tried := 1; len(taken) < n && len(left) > 0; tried *= 4 {
			next := left[:min(tried, len(left))]
			partials, err := gather[[][]byte](ctx, x, x.goal(), next, "")
			if err == nil {
				taken, err = decodeInto(taken, partials)
			}
			if err != nil {
				return nil, err
			}
			left = left[len(next):]
		}
		return taken[:min(n, len(taken))], nil
	}}
}

func checkCount(n int) error {
	if n < 0 {
		return fmt.Errorf("the number of records can't be %d", n)
	}
	return nil
}

// Top returns the n greatest records by compare, greatest first. Of equal records it
// takes the earliest.
func Top[T any](in Data[T], n int, compare func(a, b T) int) Action[[]T] {
	best := func(list []T) []T {
		slices.SortStableFunc(list, func(a, b T) int { return compare(b, a) })
		return list[:min(n, len(list))]
	}
	a := overAll("Top", in, func(input iter.Seq[[]T]) (top []T) {
		keep, ranked := keeper[T](), false
		for batch := range input {
			for _, record := range batch {
				if n == 0 || ranked && compare(record, top[n-1]) <= 0 {
					continue
				}
				if top = append(top, keep(record)); len(top)/2 >= n {
					top, ranked = best(top), true
				}
			}
		}
		return best(top)
	}, func(partials [][]T) ([]T, error) { return best(slices.Concat(partials...)), nil })
	a.step.detail = strconv.Itoa(n)
	a.step.refuse(checkCount(n))
	return a
}

// Save writes each partition as a file in the output's folder, which must not exist,
// and returns how many records it wrote. If it fails, it leaves no output.
func Save[T any](in Data[T], output formats.Output[T]) Action[int64] {
	out := records.Output[T](output)
	s := finishStep("Save", in, func(r *run, partition int, input iter.Seq[[]T]) (written int64) {
		w, err := records.NewWriter(r.Context, out, r.spec.Claim, fmt.Sprintf("part-%05d", partition))
		if r.failed(err) {
			return 0
		}
		defer w.Close()
		for batch := range input {
			if written += int64(len(batch)); r.failed(w.Write(batch)) {
				break
			}
		}
		r.failed(w.Close())
		return written
	})
	s.detail = out.String()
	s.refuse(out.Err())
	if out.Dir() == "" {
		s.refuse(errors.New("the output has no folder"))
	}
	return Action[int64]{s, func(ctx context.Context, x *execution) (int64, error) {
		counts, err := gather[int64](ctx, x, x.goal(), upTo(x.goal().partitions()), out.Dir())
		return sum(0, counts), err
	}}
}
