package table

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
	"unsafe"
)

// newCell plans a value that is one cell. With loose, that includes those that
// have a form as text but can't be read back from it.
func newCell(typ reflect.Type, loose bool) (c cell, ok bool) {
	pointer := reflect.PointerTo(typ)
	switch {
	case isOptional(typ):
		c, ok = newCell(typ.Field(0).Type, loose)
		if ok {
			c.print = ifValid(typ.Field(1).Offset, c.print)
		}
		return c, ok
	case typ == reflect.TypeFor[time.Time]():
		c.print = printer(func(line []byte, v time.Time) []byte { return v.AppendFormat(line, time.RFC3339Nano) })
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && (loose || kindOf(typ) == kindUnmarshaler):
		c.text, c.print = true, func(line []byte, at unsafe.Pointer) ([]byte, error) {
			text, err := reflect.NewAt(typ, at).Interface().(encoding.TextMarshaler).MarshalText()
			return append(line, text...), err
		}
	case loose && pointer.Implements(reflect.TypeFor[fmt.Stringer]()):
		c.text, c.print = true, func(line []byte, at unsafe.Pointer) ([]byte, error) {
			return append(line, reflect.NewAt(typ, at).Interface().(fmt.Stringer).String()...), nil
		}
	case !loose && kindOf(typ) == kindUnmarshaler:
	case typ.Kind() == reflect.Slice && typ.Elem().Kind() == reflect.Uint8:
		c.text, c.print = true, printer(func(line, v []byte) []byte { return append(line, v...) })
	default:
		c.text, c.print = typ.Kind() == reflect.String, printers[typ.Kind()]
	}
	return c, c.print != nil
}

var printers = map[reflect.Kind]Printer{
	reflect.String: printer(func(line []byte, v string) []byte { return append(line, v...) }),
	reflect.Bool:   printer(strconv.AppendBool),
	reflect.Int:    printInt[int], reflect.Int8: printInt[int8], reflect.Int16: printInt[int16],
	reflect.Int32: printInt[int32], reflect.Int64: printInt[int64],
	reflect.Uint: printUint[uint], reflect.Uint8: printUint[uint8], reflect.Uint16: printUint[uint16],
	reflect.Uint32: printUint[uint32], reflect.Uint64: printUint[uint64],
	reflect.Float32: printFloat[float32], reflect.Float64: printFloat[float64],
}

func printer[V any](spell func([]byte, V) []byte) Printer {
	return func(line []byte, at unsafe.Pointer) ([]byte, error) { return spell(line, *(*V)(at)), nil }
}

func printInt[V int | int8 | int16 | int32 | int64](line []byte, at unsafe.Pointer) ([]byte, error) {
	return strconv.AppendInt(line, int64(*(*V)(at)), 10), nil
}

func printUint[V uint | uint8 | uint16 | uint32 | uint64](line []byte, at unsafe.Pointer) ([]byte, error) {
	return strconv.AppendUint(line, uint64(*(*V)(at)), 10), nil
}

// printFloat prints the fewest digits that give the value back, with an exponent
// only where JSON would have one.
func printFloat[V float32 | float64](line []byte, at unsafe.Pointer) ([]byte, error) {
	v, form := *(*V)(at), byte('f')
	if size := math.Abs(float64(v)); size != 0 && (size < 1e-6 || size >= 1e21) {
		form = 'e'
	}
	return strconv.AppendFloat(line, float64(v), form, -1, 8*int(unsafe.Sizeof(v))), nil
}

func finite(size uintptr, spell Printer) Printer {
	return func(line []byte, at unsafe.Pointer) ([]byte, error) {
		v := float64(*(*float32)(at))
		if size == 8 {
			v = *(*float64)(at)
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return line, fmt.Errorf("%v isn't a number that a table can hold; an Optional can leave the cell empty", v)
		}
		return spell(line, at)
	}
}

func ifValid(valid uintptr, spell Printer) Printer {
	return func(line []byte, at unsafe.Pointer) ([]byte, error) {
		if !*(*bool)(unsafe.Add(at, valid)) {
			return line, nil
		}
		return spell(line, at)
	}
}
