package cachedengine

import (
	"example.com/tandem/internal/data/shuffle"
	"example.com/tandem/internal/data/task"
)

// A persisted partition is computed again wherever it isn't stored: on another tracker,
// or for want of memory. So a dataset that comes out differently each time is pinned:
// each partition is written once as map output, which any tracker can read.

// pin adds that step to a dataset on the driver.
func (in *instance) pin(s *session) {
	if in.pinned {
		return
	}
	input := in.last()
	pin := in.addPin(in.pinStep)
	pin.layout = input.layout
	pin.route(0, divided(1))
	pin.outputs[0].history = s.newHistory(in.history.name)
}

func (in *instance) addPin(pinStep func(input *step) *step) *site {
	input := in.last()
	in.pinned = true
	return in.add(pinStep(input.step), map[*step]*site{input.step: input})
}

func pinStep[T any](input *step) *step {
	s := newStep("Pin", func(r *run, s *site, partition int, yield func([]T) bool) {
		e := s.Edges[0]
		if e.Stage == 0 {
			r.failed(task.Missing(0))
			return
		}
		r.sawShuffle(e)
		reader, err := shuffle.OpenOne(r.Context, e.Stage, partition, shuffle.Spec[struct{}, T]{Memory: r.memory()})
		if r.failed(err) {
			return
		}
		defer reader.Close()
		for _, records := range reader.Batches() {
			if !yield(records) {
				return
			}
		}
	}, input)
	s.callers = [len(s.callers)]uintptr{} // No line of the user's made it.
	s.exchange(pinning[T]{})
	return s.step
}

// pinning is the exchange of a pin, in which each map has one reader.
type pinning[T any] struct{ exchange[struct{}, T] }

func (p pinning[T]) write(r *run, s *site, _, partition int) error {
	spec := p.spec(r)
	spec.Partitions = 1
	w, err := shuffle.NewWriter(r.Context, spec)
	if err != nil {
		return err
	}
	for record := range each[T](r, s.inputs[0], partition) {
		w.Add(struct{}{}, record)
	}
	if r.Err() != nil {
		return nil
	}
	return w.Close()
}
