// Package define ships code, for both engines. Go can't send a closure, so a job
// or a dataset is defined by name, at package level, as a function of one
// encodable argument. The name and the argument travel, and the executor, which is
// the same program, calls the function again.
package define

import (
	"fmt"
	"os"
	"sync"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A Registry holds one engine's definitions, each of which builds a P.
type Registry[P any] struct {
	Noun string // what is defined, for messages: "job" or "dataset"

	builders sync.Map // name to func(argument []byte) (P, error)
}

// A Name stands for a definition whose argument is an A.
type Name[A any] string

// Add registers a definition. It panics if the name is empty or taken.
func Add[A, P any](r *Registry[P], name string, build func(A) P) Name[A] {
	if name == "" {
		panic("tandem: a " + r.Noun + " is defined with no name")
	}
	_, taken := r.builders.LoadOrStore(name, func(encoded []byte) (built P, err error) {
		argument, err := codec.Unmarshal[A](encoded)
		if err != nil {
			return built, fmt.Errorf("the argument of %s: %w", name, err)
		}
		return build(argument), nil
	})
	if taken {
		panic(fmt.Sprintf("tandem: two %ss are named %q", r.Noun, name))
	}
	return Name[A](name)
}

// A Call is a definition's name and its argument. It is encodable.
type Call struct {
	Name     string
	Argument []byte      // encoded; nil once it has been shipped as a blob
	Blob     wire.Digest // that blob
}

// Call encodes an argument, so later changes to it have no effect.
func (n Name[A]) Call(argument A) (Call, error) {
	encoded, err := codec.Marshal(argument)
	if err != nil {
		return Call{}, fmt.Errorf("the argument of %s: %w", string(n), err)
	}
	return Call{Name: string(n), Argument: encoded}, nil
}

// Build runs a definition on the driver, given a call that hasn't been shipped.
// The definition gets a decoded copy of its argument, just as it will in an executor.
func (r *Registry[P]) Build(call Call) (built P, err error) {
	build, ok := r.builders.Load(call.Name)
	if !ok {
		return built, fmt.Errorf("no %s is named %q in the executor: call Define at package level,"+
			" since an executor runs nothing of main", r.Noun, call.Name)
	}
	return build.(func([]byte) (P, error))(call.Argument)
}

// Rebuild runs a definition in an executor.
func (r *Registry[P]) Rebuild(t *task.Context, call Call) (built P, err error) {
	if call.Blob != "" {
		if call.Argument, err = os.ReadFile(t.Blob(call.Blob)); err != nil {
			return built, err
		}
	}
	if built, err = r.Build(call); err != nil {
		return built, task.Permanent(err)
	}
	return built, nil
}
