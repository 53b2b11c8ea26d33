// Package table reads and writes delimited text. It does no I/O.
//
// New plans a row type once, and ForSchema one that is known only at run time. Table.Sniff
// works out a file's Layout from its first lines and its input's Conventions. A Parser then
// turns that file's text into rows. It reads plain rows with the fast parser (scan.go), and
// the rest with the general one, Dialect.split, which sniffing uses too.
package table

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Options are documented as formats.TableOptions.
type Options struct {
	Separator  string            `json:",omitempty"`
	Decimal    string            `json:",omitempty"`
	Quotes     string            `json:",omitempty"`
	Encoding   string            `json:",omitempty"`
	DateLayout string            `json:",omitempty"`
	Comment    string            `json:",omitempty"`
	Totals     string            `json:",omitempty"`
	Columns    map[string]string `json:",omitempty"`
	Unused     []string          `json:",omitempty"`
	Pick       string            `json:",omitempty"`
	Header     bool              `json:",omitempty"`
	NoHeader   bool              `json:",omitempty"`
	AnyHeader  bool              `json:",omitempty"`
	Ragged     bool              `json:",omitempty"`
}

// Optional is a cell that may be empty.
type Optional[T any] struct {
	Value T
	Valid bool // false if the cell is missing, or its column is absent
}

func (Optional[T]) optional() {}

// A Table is a row type and the options for reading it.
type Table struct {
	row        reflect.Type
	options    Options
	separators []byte  // to try, in order
	decimal    byte    // 0 if the file must show it
	quoting    quoting // if the options give it
	fields     []field
	slice      reflect.Type // the row type, if it is a slice; fields[0] is then its element

	spelled bool // Each row is an array of its cells' text, whatever the fields' kinds.

	// These are set by Under.
	path     []PathColumn
	fromPath []PathTarget // the fields that a folder may fill
}

// A field is a place in a row for one column's value.
type field struct {
	names    []string // the first is the field's own, unless it is renamed
	own      string
	typ      reflect.Type
	kind     kind
	offset   uintptr
	valid    uintptr // the offset of Optional.Valid, or 0
	optional bool    // its column may be absent
	trailing bool    // it is tagged optional, so a row may also end before it
	unread   bool    // its kind helps to find the layout, but its cells aren't converted
	folder   folder  // whether a folder of the file's path names it
}

var (
	separators = map[string]string{
		"": "\x01\t;,| ", ",": ",", "comma": ",", ";": ";", "semicolon": ";", "|": "|",
		"\t": "\t", `\t`: "\t", "tab": "\t", " ": " ", "space": " ",
		"\x01": "\x01", `\x01`: "\x01", `\001`: "\x01", `\u0001`: "\x01", "hive": "\x01",
	}
	decimals = map[string]byte{"": 0, ".": '.', "point": '.', ",": ',', "comma": ','}
)

// New plans the reading of rows of a struct or slice type.
func New(row reflect.Type, options Options) (*Table, error) {
	t, err := newTable(row, options)
	if err != nil {
		return nil, err
	}
	if row.Kind() == reflect.Slice {
		element, err := newField(row.Elem(), 0)
		t.slice, t.fields = row, []field{element}
		return t, err
	}
	t.fields, err = structFields(row)
	if err != nil {
		return nil, err
	}
	return t, t.applyNames()
}

// newTable checks the options, and returns a Table that has no fields yet.
func newTable(row reflect.Type, options Options) (*Table, error) {
	t := &Table{row: row, options: options, separators: []byte(separators[strings.ToLower(options.Separator)])}
	if len(t.separators) == 0 {
		return nil, fmt.Errorf("the separator %q isn't one of comma, semicolon, tab, space, | and hive", options.Separator)
	}
	if options.Header && options.NoHeader {
		return nil, errors.New("a table can't have both Header and NoHeader")
	}
	var known bool
	t.decimal, known = decimals[strings.ToLower(options.Decimal)]
	if !known {
		return nil, fmt.Errorf("the decimal separator %q is neither point nor comma", options.Decimal)
	}
	t.quoting, known = quotings[options.Quotes]
	if !known {
		return nil, fmt.Errorf("quotes are double, backslash or none, not %q", options.Quotes)
	}
	if !slices.Contains([]string{"", "skip", "keep"}, options.Totals) {
		return nil, fmt.Errorf("what to do with totals is skip or keep, not %q", options.Totals)
	}
	return t, nil
}

// String describes the columns and options, the same way on every run.
func (t *Table) String() string {
	var columns []string
	for _, f := range t.fields {
		columns = append(columns, strings.Join(f.names, "|"))
	}
	options, _ := json.Marshal(t.options) // strings and booleans can't fail
	return fmt.Sprintf("%q %s", columns, options)
}

// KeepsText reports whether rows may point into the text that they came from.
func (t *Table) KeepsText() bool { return t.spelled || t.reads(kindString) }

func (t *Table) reads(k kind) bool {
	return slices.ContainsFunc(t.fields, func(f field) bool { return f.kind == k })
}

func (t *Table) readsNumbers() bool {
	return slices.ContainsFunc(t.fields, func(f field) bool { return f.kind.numeric() })
}

func (t *Table) applyNames() error {
	for _, name := range slices.Sorted(maps.Keys(t.options.Columns)) {
		f, err := t.field(name)
		if err != nil {
			return err
		}
		f.names, f.optional = []string{t.options.Columns[name]}, f.kind == kindUnused
	}
	for _, name := range t.options.Unused {
		f, err := t.field(name)
		if err != nil {
			return err
		}
		f.kind, f.valid, f.optional = kindUnused, 0, true
	}
	return nil
}

func (t *Table) field(name string) (*field, error) {
	var known []string
	for i, f := range t.fields {
		if fold(f.own) == fold(name) {
			return &t.fields[i], nil
		}
		known = append(known, f.own)
	}
	return nil, fmt.Errorf("%q isn't one of the columns that are read: %s", name, strings.Join(known, ", "))
}

func structFields(row reflect.Type) ([]field, error) {
	if row.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a table's row is a struct or a slice, not %v", row)
	}
	var fields []field
	for member := range row.Fields() {
		names, flag, _ := strings.Cut(member.Tag.Get("table"), ",")
		f, err := field{}, error(nil)
		switch {
		case names == "-":
			continue
		case flag != "" && flag != "optional":
			err = fmt.Errorf("its tag has the unknown option %q", flag)
		case member.Name == "_":
		case !member.IsExported():
			err = fmt.Errorf("it is unexported; export it, or tag it `table:\"-\"`")
		default:
			f, err = newField(member.Type, member.Offset)
		}
		if err != nil {
			return nil, fmt.Errorf("field %s of %v: %w", member.Name, row, err)
		}
		f.names = strings.Split(cmp.Or(names, member.Name), "|")
		f.own, f.trailing = f.names[0], flag == "optional"
		f.optional = f.trailing || f.kind == kindUnused
		fields = append(fields, f)
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("%v has no field for a column", row)
	}
	return fields, nil
}

func newField(typ reflect.Type, offset uintptr) (field, error) {
	f := field{typ: typ, offset: offset}
	if isOptional(typ) {
		f.typ, f.valid = typ.Field(0).Type, offset+typ.Field(1).Offset
	}
	f.kind = kindOf(f.typ)
	if f.kind == kindUnused {
		return f, fmt.Errorf("a cell can't hold %v: use a string, number, bool, time.Time, encoding.TextUnmarshaler, or an Optional of one", typ)
	}
	return f, nil
}

// isOptional reports whether typ is an Optional.
func isOptional(typ reflect.Type) bool {
	return typ.Kind() == reflect.Struct && typ.Implements(reflect.TypeFor[interface{ optional() }]()) && !typ.Field(0).Anonymous && typ.Field(0).Name == "Value"
}

// fold reduces a column's name to its letters and digits, so that RainMM,
// rain_mm and "Rain (mm)" are one.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
