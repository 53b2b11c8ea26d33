package cachedengine

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"example.com/tandem/formats"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/engine/lineage"
)

// Data is records of type T, in partitions, as a definition describes them.
// Sources and transformations return one and compute nothing. A [Dataset] is one too.
type Data[T any] interface {
	last() step[T]
}

// A Pair is a key and a value. Keys are equal, and ordered, by their content.
type Pair[K, V any] = formats.Pair[K, V]

// A step is the last operator of some Data.
type step[T any] struct{ *lineage.Operator }

func (s step[T]) last() step[T] { return s }

func newStep[T any](name string, compute lineage.Compute[T], parents ...*lineage.Operator) step[T] {
	return step[T]{located(lineage.NewOperator(name, compute, parents...))}
}

func encodable[T any]() error {
	_, err := codec.For[T]()
	return err
}

var (
	thisPackage = reflect.TypeFor[Option]().PkgPath() + "."
	corePackage = reflect.TypeFor[lineage.Operator]().PkgPath() + "."
)

// located labels an operator with the file and line of the user's code that is making it, if any is.
func located(op *lineage.Operator) *lineage.Operator {
	var callers [8]uintptr
	runtime.Callers(2, callers[:])
	op.Where = func() string {
		frames := runtime.CallersFrames(callers[:])
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			if strings.HasPrefix(frame.Function, corePackage) || frame.File == "" {
				break // Beyond the definition, the driver's and the executor's callers differ.
			}
			if !strings.HasPrefix(frame.Function, thisPackage) {
				return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
			}
		}
		return ""
	}
	return op
}
