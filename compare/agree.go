package compare

import (
	"fmt"
	"math"
	"reflect"
)

// Arms add the same numbers in different groups, so their sums differ in the last
// bits, and rounds carry that on. Two floats agree if they are within tolerance
// of each other, or are both as near zero as a sum that should be zero gets.
const (
	tolerance   = 1e-7
	tolerance32 = 1e-4 // a float32's last bit alone can pass the other
	nearZero    = 1e-12
)

// difference says where two results differ, or is "" if they agree.
func difference(a, b any) string {
	if result, isScript := a.(ScriptResult); isScript {
		return result.Difference(b.(ScriptResult))
	}
	if where, differs := differ(reflect.ValueOf(a), reflect.ValueOf(b)); differs {
		return "result" + where
	}
	return ""
}

func differ(a, b reflect.Value) (where string, differs bool) {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return " is missing from one, or of another type", a.IsValid() || b.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return differ(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			if where, differs := differ(a.Field(i), b.Field(i)); differs {
				return "." + a.Type().Field(i).Name + where, true
			}
		}
		return "", false
	case reflect.Slice, reflect.Array, reflect.Map:
		return differItems(a, b)
	case reflect.Float32:
		differs = !near(a.Float(), b.Float(), tolerance32)
	case reflect.Float64:
		differs = !near(a.Float(), b.Float(), tolerance)
	default:
		differs = !a.Equal(b)
	}
	if !differs {
		return "", false
	}
	return fmt.Sprintf(" is %v in one and %v in the other", a, b), true
}

func differItems(a, b reflect.Value) (where string, differs bool) {
	if a.Len() != b.Len() {
		return fmt.Sprintf(" has %d items in one and %d in the other", a.Len(), b.Len()), true
	}
	if a.Kind() == reflect.Map {
		for key, value := range a.Seq2() {
			if where, differs := differ(value, b.MapIndex(key)); differs {
				return fmt.Sprintf("[%v]%s", key, where), true
			}
		}
		return "", false
	}
	for i := range a.Len() {
		if where, differs := differ(a.Index(i), b.Index(i)); differs {
			return fmt.Sprintf("[%d]%s", i, where), true
		}
	}
	return "", false
}

func near(a, b, tolerance float64) bool {
	gap := math.Abs(a - b)
	return a == b || gap <= nearZero || gap <= tolerance*min(math.Abs(a), math.Abs(b))
}
