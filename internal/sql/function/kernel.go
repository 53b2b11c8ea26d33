package function

import (
	"errors"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/loop"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// The helpers here make a Function's Kernel from a Go function of one row's values. A value is
// a string (for a Binary too), a bool, or the Go type that holds a fixed width. A row with a null
// argument gives null, and the function isn't called for it.

// A Preparer is a Function's Kernel. To choose by a call's types, or to keep state for a task,
// write one that returns another's result: return function.Map1(f)(site).
type Preparer = func(Site) (Kernel, error)

// ErrNull is what a function of one row returns when its result is null.
var ErrNull = loop.ErrNull

// Map1 is for a function of one argument that can't fail.
func Map1[A, R any](f func(A) R) Preparer {
	return func(site Site) (Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			a, out, valid := loop.Read[A](args[0]), make([]R, n), args[0].Valid
			for i := range out {
				if valid == nil || valid.Get(i) {
					out[i] = f(a[i])
				}
			}
			return loop.Write(site.Type, out, valid), nil
		}, nil
	}
}

// Map2 is for a function of two arguments that can't fail.
func Map2[A, B, R any](f func(A, B) R) Preparer {
	return func(site Site) (Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			a, b, out, valid := loop.Read[A](args[0]), loop.Read[B](args[1]), make([]R, n), columns.ValidInAll(args...)
			for i := range out {
				if valid == nil || valid.Get(i) {
					out[i] = f(a[i], b[i])
				}
			}
			return loop.Write(site.Type, out, valid), nil
		}, nil
	}
}

// Map3 is for a function of three arguments that can't fail.
func Map3[A, B, C, R any](f func(A, B, C) R) Preparer {
	return Try3(func(a A, b B, c C) (R, error) { return f(a, b, c), nil })
}

// Try1 is for a function of one argument that may return an error, or ErrNull.
func Try1[A, R any](f func(A) (R, error)) Preparer {
	return valuesBy(func(args []*columns.Vector) func(int) (R, error) {
		a := loop.Read[A](args[0])
		return func(i int) (R, error) { return f(a[i]) }
	})
}

// Try2 is Try1 for two arguments.
func Try2[A, B, R any](f func(A, B) (R, error)) Preparer {
	return valuesBy(func(args []*columns.Vector) func(int) (R, error) {
		a, b := loop.Read[A](args[0]), loop.Read[B](args[1])
		return func(i int) (R, error) { return f(a[i], b[i]) }
	})
}

// Try3 is Try1 for three arguments.
func Try3[A, B, C, R any](f func(A, B, C) (R, error)) Preparer {
	return valuesBy(func(args []*columns.Vector) func(int) (R, error) {
		a, b, c := loop.Read[A](args[0]), loop.Read[B](args[1]), loop.Read[C](args[2])
		return func(i int) (R, error) { return f(a[i], b[i], c[i]) }
	})
}

// TryN is Try1 for any arguments, which the function reads at a row.
func TryN[R any](f func(args []*columns.Vector, row int) (R, error)) Preparer {
	return valuesBy(func(args []*columns.Vector) func(int) (R, error) {
		return func(i int) (R, error) { return f(args, i) }
	})
}

func valuesBy[R any](start func([]*columns.Vector) func(int) (R, error)) Preparer {
	return func(site Site) (Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			return loop.Values(site.Type, n, columns.ValidInAll(args...), start(args))
		}, nil
	}
}

// Text1 is for a function of one argument that appends its result, a String or a Binary, to
// dst. It must leave alone what dst has, which is the earlier rows' results. It may return ErrNull.
func Text1[A any](f func(dst []byte, a A) ([]byte, error)) Preparer {
	return textsBy(func(args []*columns.Vector) func([]byte, int) ([]byte, error) {
		a := loop.Read[A](args[0])
		return func(dst []byte, i int) ([]byte, error) { return f(dst, a[i]) }
	})
}

// Text2 is Text1 for two arguments.
func Text2[A, B any](f func(dst []byte, a A, b B) ([]byte, error)) Preparer {
	return textsBy(func(args []*columns.Vector) func([]byte, int) ([]byte, error) {
		a, b := loop.Read[A](args[0]), loop.Read[B](args[1])
		return func(dst []byte, i int) ([]byte, error) { return f(dst, a[i], b[i]) }
	})
}

// Text3 is Text1 for three arguments.
func Text3[A, B, C any](f func(dst []byte, a A, b B, c C) ([]byte, error)) Preparer {
	return textsBy(func(args []*columns.Vector) func([]byte, int) ([]byte, error) {
		a, b, c := loop.Read[A](args[0]), loop.Read[B](args[1]), loop.Read[C](args[2])
		return func(dst []byte, i int) ([]byte, error) { return f(dst, a[i], b[i], c[i]) }
	})
}

// TextN is Text1 for any arguments, which the function reads at a row.
func TextN(f func(dst []byte, args []*columns.Vector, row int) ([]byte, error)) Preparer {
	return textsBy(func(args []*columns.Vector) func([]byte, int) ([]byte, error) {
		return func(dst []byte, i int) ([]byte, error) { return f(dst, args, i) }
	})
}

func textsBy(start func([]*columns.Vector) func([]byte, int) ([]byte, error)) Preparer {
	return func(site Site) (Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			return loop.Texts(site.Type, n, columns.ValidInAll(args...), start(args))
		}, nil
	}
}

// Build is for a function of any arguments that adds one value of any type to out, or returns
// an error. It may return ErrNull if it has added nothing.
func Build(f func(out *columns.Builder, args []*columns.Vector, row int) error) Preparer {
	return BuildWithNulls(func(out *columns.Builder, args []*columns.Vector, row int) error {
		for _, arg := range args {
			if arg != nil && arg.IsNull(row) {
				return ErrNull
			}
		}
		return f(out, args, row)
	})
}

// BuildWithNulls is Build for a function that is called for null arguments too.
func BuildWithNulls(f func(out *columns.Builder, args []*columns.Vector, row int) error) Preparer {
	return func(site Site) (Kernel, error) {
		return func(n int, args []*columns.Vector) (*columns.Vector, error) {
			out := columns.NewBuilder(site.Type, n)
			for row := range n {
				if err := f(out, args, row); errors.Is(err, ErrNull) {
					out.AppendNull()
				} else if err != nil {
					return nil, err
				}
			}
			return out.Finish(), nil
		}, nil
	}
}

// Constant returns the value of argument i if it is a literal and not null, and otherwise nil.
func (s Site) Constant(i int) *columns.Vector {
	if i >= len(s.Args) || s.Args[i].Kind != plan.Literal || s.Args[i].Value.IsNull(0) {
		return nil
	}
	return s.Args[i].Value
}

// Literal returns the literal for a bool, a string, an int32, an int64 or a float64.
func Literal[T bool | string | int32 | int64 | float64](value T) *plan.Expr {
	t := types.Double
	switch any(value).(type) {
	case bool:
		t = types.Boolean
	case string:
		t = types.String
	case int32:
		t = types.Int
	case int64:
		t = types.Bigint
	}
	return plan.Constant(loop.Write(t, []T{value}, nil))
}
