package syntax

import "reflect"

// Rewrite calls change for each expression, query and statement of a tree, the innermost first,
// and puts what it returns in that node's place. It changes the tree itself, so it is only for
// one that has just been parsed. A node that is in the tree twice is passed twice.
func Rewrite[N Node](root N, change func(Node) Node) N {
	rewrite(reflect.ValueOf(&root).Elem(), change)
	return root
}

var thisPackage = reflect.TypeFor[node]().PkgPath()

func rewrite(v reflect.Value, change func(Node) Node) {
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			rewrite(v.Elem().Elem(), change)
			v.Set(reflect.ValueOf(change(v.Interface().(Node))))
		}
	case reflect.Pointer:
		rewrite(v.Elem(), change)
	case reflect.Slice:
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && v.Type().PkgPath() == thisPackage; i++ {
			if v.Field(i).CanSet() {
				rewrite(v.Field(i), change)
			}
		}
	}
}
