package console

import (
	"io"
	"reflect"
	"strings"
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/table"
)

// CSV returns the format of comma-separated values, with a header and the guard against formulas.
func CSV(w io.Writer) Format { return &csvFormat{output: output{w: w}} }

type csvFormat struct {
	output
	heading
	printer table.Printer
	cell    []string // a row of one cell, for the printer
}

func (c *csvFormat) begin(result heading) (err error) {
	c.heading, c.cell = result, make([]string, 1)
	if _, c.printer, err = table.CSVPrinter(reflect.TypeOf(c.cell), true, nil); err != nil || len(result.schema) == 0 {
		return err
	}
	c.separate()
	var names []*columns.Vector
	for _, field := range result.schema {
		names = append(names, columns.Texts(field.Name))
	}
	return c.printRow(names, 0)
}

func (c *csvFormat) add(batch columns.Batch) error {
	texts, err := c.texts(batch)
	for row := 0; row < batch.Len && err == nil; row++ {
		err = c.printRow(texts, row)
	}
	if err != nil {
		return err
	}
	return c.flush()
}

// printRow prints each value as a row of its own, since that puts an empty string in quotes and
// so tells it from a null. A null that is alone gets them too, or its line would be skipped.
func (c *csvFormat) printRow(texts []*columns.Vector, row int) (err error) {
	for _, v := range texts {
		if c.cell[0] = ""; !v.IsNull(row) {
			c.cell[0] = strings.ToValidUTF8(v.Text(row), "\ufffd")
		} else if len(texts) > 1 {
			c.text = append(c.text, ',')
			continue
		}
		if c.cell[0] == "-Infinity" { // The guard against formulas would keep this number from being read back.
			c.text = append(c.text, "-Infinity,"...)
			continue
		}
		if c.text, err = c.printer(c.text, unsafe.Pointer(&c.cell)); err != nil {
			return err
		}
		c.text[len(c.text)-1] = ','
	}
	c.text[len(c.text)-1] = '\n'
	return nil
}

func (c *csvFormat) end(outcome) error { return c.flush() }
