package console

import (
	"database/sql"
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
	cells   []sql.NullString
}

func (c *csvFormat) begin(result heading) (err error) {
	c.heading, c.cells = result, make([]sql.NullString, len(result.schema))
	if _, c.printer, err = table.CSVPrinter(reflect.TypeOf(c.cells), true, nil); err != nil || len(c.cells) == 0 {
		return err
	}
	c.separate()
	for i, field := range result.schema {
		c.cells[i] = sql.NullString{String: field.Name, Valid: true}
	}
	return c.printRow()
}

func (c *csvFormat) add(batch columns.Batch) error {
	texts, err := c.texts(batch)
	for row := 0; row < batch.Len && err == nil; row++ {
		for i, v := range texts {
			c.cells[i] = sql.NullString{}
			if !v.IsNull(row) {
				c.cells[i] = sql.NullString{String: strings.ToValidUTF8(v.Text(row), "\ufffd"), Valid: true}
			}
		}
		err = c.printRow()
	}
	if err != nil {
		return err
	}
	return c.flush()
}

func (c *csvFormat) printRow() (err error) {
	c.text, err = c.printer(c.text, unsafe.Pointer(&c.cells))
	return err
}

func (c *csvFormat) end(outcome) error { return c.flush() }
