package lineage

import (
	"encoding/binary"
	"reflect"
	"sync"
)

// A reference stands for a dataset, broadcast or accumulator. Only its id travels.
type reference struct {
	id int

	// On the driver, target is an *instance, a *broadcast or an *accumulator, or nil once
	// it is released. The session is set only in the reference that the user was given,
	// not in a definition's copy.
	target  any
	session *session

	run *taskRun // in an executor
}

// A handle is a reference as it lies in an argument. Its zero value refers to nothing.
type handle struct{ ref *reference }

func (h handle) MarshalBinary() ([]byte, error) {
	if h.ref == nil {
		return nil, nil
	}
	return binary.AppendUvarint(nil, uint64(h.ref.id)), nil
}

func (h *handle) UnmarshalBinary(data []byte) error {
	h.ref = nil
	if id, n := binary.Uvarint(data); n > 0 {
		h.ref = &reference{id: int(id)}
	}
	return nil
}

// referencesIn finds the references in an argument that has been encoded, and so has no cycle.
func referencesIn(argument any) (references []*reference) {
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		if !mayRefer(v.Type()) {
			return
		}
		switch v.Kind() {
		case reflect.Struct:
			if v.Type() != reflect.TypeFor[handle]() {
				for i := range v.NumField() {
					visit(v.Field(i))
				}
			} else if ref := (*reference)(v.Field(0).UnsafePointer()); ref != nil {
				references = append(references, ref)
			}
		case reflect.Pointer:
			if !v.IsNil() {
				visit(v.Elem())
			}
		case reflect.Slice, reflect.Array:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Map:
			for _, value := range v.Seq2() {
				visit(value)
			}
		}
	}
	visit(reflect.ValueOf(argument))
	return references
}

var referring sync.Map // reflect.Type to bool

// mayRefer spares referencesIn a walk through an argument's bulk.
func mayRefer(typ reflect.Type) bool {
	known, ok := referring.Load(typ)
	if !ok {
		known = reachesHandle(typ, map[reflect.Type]bool{})
		referring.Store(typ, known)
	}
	return known.(bool)
}

func reachesHandle(typ reflect.Type, seen map[reflect.Type]bool) bool {
	if typ == reflect.TypeFor[handle]() {
		return true
	}
	if seen[typ] {
		return false
	}
	seen[typ] = true
	switch typ.Kind() {
	case reflect.Struct:
		for field := range typ.Fields() {
			if reachesHandle(field.Type, seen) {
				return true
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return reachesHandle(typ.Elem(), seen)
	}
	return false
}
