//go:build amd64 || arm64

// Numbers are stored as these machines hold them: little-endian, int in 64 bits.

package codec

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// A kind is a way to encode a value.
type kind uint8

const (
	flat kind = iota // numbers, and arrays and structs of them with no padding: copied whole
	boolean
	text
	instant    // time.Time
	marshaller // has MarshalBinary and UnmarshalBinary
	array
	structure
	pointer
	slice
	mapping
)

// A node is the plan for one type.
type node struct {
	kind        kind
	typ         reflect.Type
	size        int // in memory
	least       int // bytes in its shortest encoding
	pointerFree bool
	shares      bool

	fields    []field // of a struct, as declared
	steps     []field // the same, with adjacent flat ones joined
	key, elem *node
	count     int // of an array
	zones     *zones
}

type field struct {
	*node
	name   string
	offset int
}

type planner struct {
	nodes map[reflect.Type]*node
	// What lies behind a pointer, slice or map is planned later, so that no type
	// is met again before its own node is complete.
	later []func() error
}

func plan(typ reflect.Type) (*node, error) {
	p := planner{nodes: map[reflect.Type]*node{}}
	root, err := p.node(typ, typ.String())
	for i := 0; i < len(p.later) && err == nil; i++ {
		err = p.later[i]()
	}
	return root, err
}

func (p *planner) node(typ reflect.Type, path string) (n *node, err error) {
	if known := p.nodes[typ]; known != nil {
		return known, nil
	}
	n = &node{typ: typ, size: int(typ.Size()), least: 1}
	p.nodes[typ] = n
	refer := func(to **node, typ reflect.Type, path string) {
		n.shares = true
		p.later = append(p.later, func() (err error) {
			*to, err = p.node(typ, path)
			return err
		})
	}
	switch k := typ.Kind(); {
	case k == reflect.Struct && typ.ConvertibleTo(reflect.TypeFor[time.Time]()):
		n.kind, n.zones = instant, new(zones)
	case marshalsItself(typ):
		n.kind, n.shares = marshaller, true
	case k == reflect.Bool:
		n.kind, n.pointerFree = boolean, true
	case reflect.Int <= k && k <= reflect.Complex128:
		n.kind, n.pointerFree, n.least = flat, true, n.size
	case k == reflect.String:
		n.kind = text
	case k == reflect.Array:
		err = p.array(n, path)
	case k == reflect.Struct:
		err = p.structure(n, path)
	case k == reflect.Pointer:
		n.kind = pointer
		refer(&n.elem, typ.Elem(), path)
	case k == reflect.Slice:
		n.kind = slice
		refer(&n.elem, typ.Elem(), path+"[]")
	case k == reflect.Map:
		n.kind = mapping
		refer(&n.key, typ.Key(), path+"[key]")
		refer(&n.elem, typ.Elem(), path+"[]")
	default:
		err = fmt.Errorf("%s has type %v, and no %v can be sent to another process: use a concrete type, "+
			"or give the type that holds it MarshalBinary and UnmarshalBinary methods", path, typ, k)
	}
	return n, err
}

func (p *planner) array(n *node, path string) (err error) {
	n.elem, err = p.node(n.typ.Elem(), path+"[]")
	if err != nil {
		return err
	}
	n.count = n.typ.Len()
	n.kind, n.least, n.pointerFree, n.shares = array, n.count*n.elem.least, n.elem.pointerFree, n.elem.shares
	if n.elem.kind == flat || n.count == 0 {
		n.kind, n.pointerFree, n.shares = flat, true, false
	}
	return nil
}

func (p *planner) structure(n *node, path string) error {
	n.kind, n.least, n.pointerFree = structure, 0, true
	for declared := range n.typ.Fields() {
		child, err := p.node(declared.Type, path+"."+declared.Name)
		if err != nil {
			return err
		}
		f := field{child, declared.Name, int(declared.Offset)}
		n.fields = append(n.fields, f)
		n.least += f.least
		n.pointerFree = n.pointerFree && f.pointerFree
		n.shares = n.shares || f.shares
		last := len(n.steps) - 1
		if last >= 0 && f.kind == flat && n.steps[last].kind == flat && n.steps[last].offset+n.steps[last].size == f.offset {
			n.steps[last].node = &node{kind: flat, size: n.steps[last].size + f.size, pointerFree: true}
		} else if f.size > 0 {
			n.steps = append(n.steps, f)
		}
	}
	if n.size == 0 || len(n.steps) == 1 && n.steps[0].kind == flat && n.steps[0].size == n.size {
		n.kind = flat
	}
	return nil
}

type binaryCoder interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// marshalsItself is false for a struct that may have its methods from an embedded
// field, because they would drop the other fields.
func marshalsItself(typ reflect.Type) bool {
	coder := reflect.TypeFor[binaryCoder]()
	if typ.Kind() == reflect.Struct {
		for f := range typ.Fields() {
			if f.Anonymous && (f.Type.Implements(coder) || reflect.PointerTo(f.Type).Implements(coder)) {
				return false
			}
		}
	}
	return reflect.PointerTo(typ).Implements(coder)
}

func (n *node) coder(p unsafe.Pointer) binaryCoder {
	return reflect.NewAt(n.typ, p).Interface().(binaryCoder)
}

// describe writes a type met again within itself as ^N, for N levels up.
func (n *node) describe(within []*node) string {
	if at := slices.Index(within, n); at >= 0 {
		return fmt.Sprint("^", len(within)-at)
	}
	within = append(within, n)
	switch {
	case n.kind == instant:
		return "time"
	case n.kind == marshaller:
		return "binary"
	case n.kind == pointer:
		return "*" + n.elem.describe(within)
	case n.kind == slice:
		return "[]" + n.elem.describe(within)
	case n.kind == mapping:
		return "map[" + n.key.describe(within) + "]" + n.elem.describe(within)
	case n.typ.Kind() == reflect.Array:
		return fmt.Sprintf("[%d]%s", n.count, n.elem.describe(within))
	case n.typ.Kind() == reflect.Struct:
		fields := make([]string, len(n.fields))
		for i, f := range n.fields {
			fields[i] = f.name + " " + f.describe(within)
		}
		return "{" + strings.Join(fields, "; ") + "}"
	}
	return n.typ.Kind().String()
}

// A sliceHeader is a slice of any type.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func view(p unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(p), size) }
