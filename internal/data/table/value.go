package table

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"
)

// A kind is how a cell becomes a value.
type kind uint8

const (
	kindUnused kind = iota
	kindString
	kindInt
	kindUint
	kindFloat
	kindBool
	kindTime
	kindUnmarshaler
)

func kindOf(typ reflect.Type) kind {
	switch zero := reflect.Zero(typ); {
	case typ == reflect.TypeFor[time.Time]():
		return kindTime
	case reflect.PointerTo(typ).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return kindUnmarshaler
	case typ.Kind() == reflect.String:
		return kindString
	case typ.Kind() == reflect.Bool:
		return kindBool
	case zero.CanInt():
		return kindInt
	case zero.CanUint():
		return kindUint
	case zero.CanFloat():
		return kindFloat
	}
	return kindUnused
}

func (k kind) numeric() bool { return k == kindInt || k == kindUint || k == kindFloat }

// ErrNotUTF8 completes a sentence about some text.
var ErrNotUTF8 = errors.New("isn't UTF-8 text; name the file's encoding, such as windows-1252, with --encoding (Input.Encoding)")

var (
	errEmpty   = errors.New("is empty, and a value is needed")
	errNotBool = errors.New("isn't one of true, false, yes, no, 1 and 0")
)

// isMissing reports whether cell is empty, or stands for a missing value where no text belongs.
func isMissing(cell string) bool {
	if cell == "" || cell == null {
		return true
	}
	return cell[0]|0x20 == 'n' && (strings.EqualFold(cell, "NA") || strings.EqualFold(cell, "N/A") || strings.EqualFold(cell, "NULL"))
}

// set stores a cell's value in a zeroed row. An error completes a sentence that
// starts with the cell.
func (l *Layout) set(c *column, cell string, row unsafe.Pointer) error {
	if c.kind == kindUnused || c.unread {
		return nil
	}
	if l.table.spelled {
		return setText(cell, unsafe.Add(row, c.offset))
	}
	if c.kind.numeric() && c.setSmallWhole(cell, row) {
		return nil
	}
	if c.kind != kindString {
		cell = strings.TrimSpace(cell)
	}
	missing := cell == "" || !c.isText() && isMissing(cell)
	switch {
	case missing && (c.valid != 0 || c.optional && !c.isText()):
		return nil
	case cell == "" && !c.isText():
		return errEmpty
	case c.valid != 0:
		*(*bool)(unsafe.Add(row, c.valid)) = true
	}
	var err error
	switch to := unsafe.Add(row, c.offset); c.kind {
	case kindString:
		err = setText(cell, to)
	case kindBool:
		*(*bool)(to), err = parseBool(cell)
	case kindTime:
		*(*time.Time)(to), err = l.dates.parse(cell)
	case kindUnmarshaler:
		value := reflect.NewAt(c.typ, to)
		err = value.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(cell))
		if err != nil && c.valid != 0 && isMissing(cell) { // only the type knows whether NA is one of its values
			value.Elem().SetZero()
			*(*bool)(unsafe.Add(row, c.valid)) = false
			return nil
		} else if err != nil {
			err = fmt.Errorf("isn't a valid %v: %w", c.typ, err)
		}
	default:
		err = l.setNumber(c, cell, to)
	}
	return err
}

func setText(cell string, to unsafe.Pointer) error {
	if !utf8.ValidString(cell) {
		return ErrNotUTF8
	}
	*(*string)(to) = cell
	return nil
}

func parseBool(cell string) (bool, error) {
	for i, word := range [...]string{"0", "1", "false", "true", "no", "yes", "f", "t", "n", "y"} {
		if strings.EqualFold(cell, word) {
			return i%2 == 1, nil
		}
	}
	return false, errNotBool
}

// storeInt stores the low bytes of v.
func storeInt(to unsafe.Pointer, size uint8, v uint64) {
	switch size {
	case 8:
		*(*uint64)(to) = v
	case 4:
		*(*uint32)(to) = uint32(v)
	case 2:
		*(*uint16)(to) = uint16(v)
	default:
		*(*uint8)(to) = uint8(v)
	}
}
