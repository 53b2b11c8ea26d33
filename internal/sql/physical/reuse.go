package physical

import (
	"bytes"
	"reflect"

	"example.com/tandem/internal/sql/plan"
)

// reuseWithin is how many of the latest stages a new one is compared with, so that planning stays linear.
const reuseWithin = 64

// addStage returns a stage's number. If an earlier one does the same work, as when a query
// reads a common table expression twice, it returns that one's.
func (p *planner) addStage(stage Stage) int {
	stages := p.plan.Stages
	for i := max(len(stages)-reuseWithin, 0); i < len(stages); i++ {
		r := renaming{map[int64]int64{}, map[int64]int64{}}
		if r.same(reflect.ValueOf(stages[i]), reflect.ValueOf(stage)) {
			return i
		}
	}
	p.plan.Stages = append(stages, stage)
	return len(stages)
}

// A renaming pairs the column IDs of two stages.
type renaming struct{ forward, backward map[int64]int64 }

// same is reflect.DeepEqual, but for the numbering of columns. It goes by reflection so that no
// field of any node can be overlooked.
func (r renaming) same(a, b reflect.Value) bool {
	if a.Type() != b.Type() {
		return false
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		return r.same(a.Elem(), b.Elem())
	case reflect.Struct:
		return r.all(a.NumField(), a.Field, b.Field)
	case reflect.Slice:
		if a.Type().Elem().Kind() == reflect.Uint8 {
			return bytes.Equal(a.Bytes(), b.Bytes())
		}
		return a.Len() == b.Len() && r.all(a.Len(), a.Index, b.Index)
	case reflect.Map:
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
	if a.Type() == reflect.TypeFor[plan.ColumnID]() {
		return r.pair(a.Int(), b.Int())
	}
	return a.Equal(b)
}

func (r renaming) all(n int, a, b func(int) reflect.Value) bool {
	for i := range n {
		if !r.same(a(i), b(i)) {
			return false
		}
	}
	return true
}

func (r renaming) pair(a, b int64) bool {
	known, seen := r.forward[a]
	if _, taken := r.backward[b]; seen || taken {
		return seen && known == b
	}
	r.forward[a], r.backward[b] = b, a
	return true
}
