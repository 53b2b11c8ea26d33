package records

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/table"
)

// A partitioning says which folder each of an Output's records goes to. The zero value has no columns.
type partitioning[T any] struct {
	columns  []string
	printers []table.Printer // of each column's value
	fields   []table.Target  // those that are columns
	codec    packer[T]       // for sorting records; nil if the format is text

	// divide takes the place of printers for a record that holds many rows. It gives yield each
	// partition's folder and its share of them.
	divide func(record T, yield func(folder []byte, share T) error) error
}

// A packer turns records into bytes, and back.
type packer[T any] interface {
	AppendBatch(dst []byte, records []T) []byte
	DecodeBatch(src []byte, into []T) ([]T, error)
}

// PartitionColumns returns the columns that name the output's folders, outermost first. It is
// nil if the output isn't partitioned.
func (out Output[T]) PartitionColumns() []string { return slices.Clone(out.partitioning.columns) }

// PartitionBy returns the same output with a further level of folders for each of some fields.
func (out Output[T]) PartitionBy(columns ...string) Output[T] {
	if len(columns) == 0 {
		out.err = cmp.Or(out.err, errors.New("PartitionBy names no column"))
	}
	targets := table.Targets(reflect.TypeFor[T](), out.tag)
	for _, column := range columns {
		printer, err := out.partitioning.addField(targets, column)
		out = out.addLevel(column, printer, err)
	}
	if out.err == nil && out.without != nil {
		out.open, out.err = out.without(out.partitioning.fields)
	}
	return out
}

func (p *partitioning[T]) addField(targets []table.Target, column string) (table.Printer, error) {
	i := table.FindTarget(targets, column)
	switch {
	case i < 0:
		return nil, fmt.Errorf("%v has no such field; PartitionByFunc takes a function that gives the value", reflect.TypeFor[T]())
	case slices.ContainsFunc(p.fields, func(field table.Target) bool { return field.Field == targets[i].Field }):
		return nil, errNamedTwice
	}
	p.fields = append(slices.Clip(p.fields), targets[i])
	return targets[i].Printer()
}

// PartitionByFunc returns the same output with a further level of folders, whose value a function gives.
func (out Output[T]) PartitionByFunc(column string, value func(T) string) Output[T] {
	if value == nil {
		return out.addLevel(column, nil, errors.New("its function is nil"))
	}
	return out.addLevel(column, func(text []byte, record unsafe.Pointer) ([]byte, error) {
		return append(text, value(*(*T)(record))...), nil
	}, nil)
}

var errNamedTwice = errors.New("it is named twice")

// addLevel adds a column, or the error that came in place of its printer.
func (out Output[T]) addLevel(column string, printer table.Printer, err error) Output[T] {
	p := &out.partitioning
	switch {
	case err != nil:
	case column == "":
		err = errors.New("it has no name")
	case column[0] == '_' || column[0] == '.':
		err = errors.New("readers would skip its folders as hidden, since it starts with _ or a dot")
	case slices.ContainsFunc(p.columns, func(other string) bool { return strings.EqualFold(other, column) }):
		err = errNamedTwice
	case !out.text && p.codec == nil:
		p.codec, err = codec.For[T]()
	}
	if err != nil {
		out.err = cmp.Or(out.err, fmt.Errorf("partition column %q: %w", column, err))
	}
	p.columns, p.printers = append(slices.Clip(p.columns), column), append(slices.Clip(p.printers), printer)
	return out
}
