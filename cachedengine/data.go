package cachedengine

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/codec"
)

// Data is records of type T, in partitions, as a definition describes them.
// Sources and transformations return one and compute nothing. A [Dataset] is one too.
type Data[T any] interface {
	last() typed[T]
}

// A Pair is a key and a value. Keys are equal, and ordered, by their content.
type Pair[K, V any] = formats.Pair[K, V]

// typed is the last step of some Data.
type typed[T any] struct{ *step }

func (t typed[T]) last() typed[T] { return t }

// A step is one operator, with the user's functions in its closures. It doesn't
// change once it is made; what is learnt about it later is in its site.
type step struct {
	op      string
	detail  string // its parameters, the same in every process
	record  reflect.Type
	callers [6]uintptr
	inputs  []*step
	err     error // why it can't run

	// compute is the step's producer, for its type of record.
	compute any
	// settle decides the site's layout, and which inputs it shuffles. If it is nil,
	// each partition comes from the same partition of the first input.
	settle func(context.Context, *session, *site) error
	// keepsKeys says that such a step leaves each key in its partition.
	keepsKeys bool
	// sources, if set, yields the input and partition of all that a partition is made
	// from. Otherwise that is the same partition of each input that isn't shuffled.
	sources func(s *site, partition int) iter.Seq2[int, int]

	exchanges []exchanger // by input, if the step may shuffle
	buffers   int         // how many shares of the task's memory it needs
	link      *link       // if the step is a Dataset

	// finish is set in an action's step, and gives a partition's result.
	finish func(r *run, s *site, partition int) ([]byte, error)
}

// A producer passes a partition's records to yield until it returns false. A batch
// is never empty, and is good only during the call. Failures go through run.Fail.
type producer[T any] = func(r *run, s *site, partition int, yield func([]T) bool)

func newStep[T any](op string, compute producer[T], inputs ...*step) typed[T] {
	s := &step{op: op, record: reflect.TypeFor[T](), compute: compute, inputs: inputs}
	runtime.Callers(3, s.callers[:])
	return typed[T]{s}
}

// refuse keeps the first reason why the step can't run.
func (s *step) refuse(err error) {
	if s.err == nil {
		s.err = err
	}
}

func encodable[T any]() error {
	_, err := codec.For[T]()
	return err
}

var thisPackage = reflect.TypeFor[step]().PkgPath() + "."

// where returns the file and line of the user's code that made the step, if any did.
func (s *step) where() string {
	frames := runtime.CallersFrames(s.callers[:])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, thisPackage+"(*instance).") || frame.File == "" {
			break // beyond the definition, the driver's and the executor's callers differ
		}
		if !strings.HasPrefix(frame.Function, thisPackage) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}

func (s *step) String() string {
	text := s.op
	if s.detail != "" {
		text += "(" + s.detail + ")"
	}
	return s.located(text)
}

// located adds to text the line that made the step.
func (s *step) located(text string) string {
	if where := s.where(); where != "" {
		text += " at " + where
	}
	return text
}
