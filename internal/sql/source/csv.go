package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/scalartext"
	"example.com/tandem/internal/sql/sqlerr"
)

// csvFormat is CSV with Spark's options and defaults. It guesses nothing.
type csvFormat struct {
	textFiles
	reading, writing dialect
	malformed        malformedPolicy
	formats          scalartext.Formats
	notFinite        map[string]float64

	header, multiLine       bool
	inferSchema, preferDate bool
	quoteAll                bool
}

func newCSV(o *options) *csvFormat {
	o.onlyAs("true", "enforceSchema", "escapeQuotes")
	o.oneOf("unescapedQuoteHandling", "stop_at_delimiter")
	o.oneOf("samplingRatio", "1.0", "1")
	o.accept("maxColumns", "maxCharsPerColumn") // They only raise limits that tandem doesn't have.
	return &csvFormat{
		textFiles: newTextFiles(o), reading: newDialect(o, false), writing: newDialect(o, true), malformed: newMalformedPolicy(o), formats: timeFormats(o),
		notFinite: map[string]float64{o.text("nanValue", "NaN"): math.NaN(), o.text("positiveInf", "Inf"): math.Inf(1), o.text("negativeInf", "-Inf"): math.Inf(-1)},
		header:    o.flag("header", false), multiLine: o.flag("multiLine", false),
		inferSchema: o.flag("inferSchema", false), preferDate: o.flag("preferDate", true), quoteAll: o.flag("quoteAll", false),
	}
}

func checkCSVTypes(schema columns.Schema) error {
	return checkTypes("CSV", schema, columns.Null, columns.Calendar, columns.List, columns.Map, columns.Struct)
}

// rows reads the text of each row, and also of each blank line and comment.
func (c *csvFormat) rows(paths []string) records.Input[string] {
	if !c.multiLine {
		return c.records(paths, false)
	}
	return records.Parse(records.JoinedLines(c.reading.rowLength, paths).Encoding(c.encoding), "trimmed", func(row string) (string, error) {
		return strings.TrimRight(row, "\r\n"), nil
	})
}

func (c *csvFormat) isRow(text string) bool {
	return trimControls(text, !c.multiLine, false) != "" && !c.reading.isComment(text)
}

// A csvRows cuts the rows of one span into cells.
type csvRows struct {
	*csvFormat
	dialect      dialect
	atHeader     bool
	cells        []string
	open, spoilt bool // The last row had no closing quote, or wasn't UTF-8.
}

func (c *csvFormat) rowsOf(span filesys.Span) *csvRows {
	return &csvRows{csvFormat: c, dialect: c.reading, atHeader: c.header && span.Start == 0}
}

// cut sets r.cells, and reports whether text is a row of data.
func (r *csvRows) cut(text string) bool {
	if !r.isRow(text) {
		return false
	} else if r.atHeader {
		r.atHeader = false
		return false
	}
	if r.spoilt = !utf8.ValidString(text); r.spoilt {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	r.cells, _, r.open = r.dialect.split(r.cells[:0], text)
	return true
}

var (
	errOpenQuote = errors.New("a quoted cell has no closing quote (a cell may hold line breaks only with the option multiLine)")
	errNotUTF8   = errors.New("the row isn't UTF-8 text (the option encoding names another, such as windows-1252)")
)

// problem says what is wrong with the row's shape. Spark takes a row with an open quote or with
// bytes that aren't text for sound, so those count only where no mode is given.
func (r *csvRows) problem(d decoding) error {
	switch {
	case r.open && d.mode == noMode:
		return errOpenQuote
	case r.spoilt && d.mode == noMode:
		return errNotUTF8
	case len(r.cells) != d.width:
		return fmt.Errorf("the table has %d columns, and the row has %d", d.width, len(r.cells))
	}
	return nil
}

func (c *csvFormat) input(r request) records.Input[columns.Batch] {
	d := c.malformed.decoding(r)
	return d.input(c.rows(r.paths), "CSV", func(span filesys.Span) (decoder, error) {
		parsers, err := c.parsers(d.rowType.Fields)
		from := c.rowsOf(span)
		return func(rows *columns.Builder, text string) error {
			if !from.cut(text) {
				return nil
			}
			problem := from.problem(d)
			for i, place := range d.parsed {
				if b := rows.Child(i); place >= len(from.cells) || from.cells[place] == c.reading.null {
					b.AppendNull()
				} else if !parsers[i](b, from.cells[place]) {
					b.AppendNull()
					problem = cmp.Or(problem, misfit(place, d.rowType.Fields[i], from.cells[place]))
				}
			}
			rows.End()
			return problem
		}, err
	})
}

func misfit(place int, column columns.Field, cell string) error {
	return fmt.Errorf("column %d (%s): %.60q doesn't fit the type %v", place+1, column.Name, cell, column.Type)
}

func (c *csvFormat) parsers(schema columns.Schema) (_ []cast.Parser, err error) {
	parsers := make([]cast.Parser, len(schema))
	for i := 0; i < len(schema) && err == nil; i++ {
		parsers[i], err = c.parser(schema[i].Type)
	}
	return parsers, err
}

// parser is stricter than a cast for whole numbers and booleans.
func (c *csvFormat) parser(t columns.Type) (cast.Parser, error) {
	parse, err := c.formats.Parser(t)
	switch {
	case t.Kind.Integer():
		return func(b *columns.Builder, cell string) bool { return allDigits(unsigned(cell)) && parse(b, cell) }, err
	case t.Kind == columns.Bool:
		return func(b *columns.Builder, cell string) bool { return isBoolean(cell) && parse(b, cell) }, err
	case t.Kind.Float():
		return c.parseFloat, err
	}
	return parse, err
}

func (c *csvFormat) parseFloat(b *columns.Builder, cell string) bool {
	value, ok := parseDouble(cell, 8*b.Type.Width())
	if !ok {
		value, ok = c.notFinite[cell]
	}
	if ok && b.Type.Kind == columns.Float32 {
		columns.Append(b, float32(value))
	} else if ok {
		columns.Append(b, value)
	}
	return ok
}

func (c *csvFormat) output(dir string, schema columns.Schema) records.Output[columns.Batch] {
	printers, err := c.printers(schema)
	if c.writing.quote == 0 || c.writing.escape == 0 {
		err = sqlerr.Refuse("writing CSV with no quote or no escape character")
	}
	if err != nil {
		return records.Unwritable[columns.Batch](dir, err)
	}
	var header []byte
	if c.header {
		names := make([]*columns.Vector, len(schema))
		for i, field := range schema {
			names[i] = columns.Texts(field.Name)
		}
		header = c.appendRow(nil, names, 0)
	}
	return c.lines(dir, ".csv", header, func(batch columns.Batch) (_ func([]byte, int) []byte, err error) {
		texts := make([]*columns.Vector, len(printers))
		for i := 0; i < len(texts) && err == nil; i++ {
			texts[i], err = printers[i](batch.Columns[i])
		}
		return func(dst []byte, row int) []byte { return c.appendRow(dst, texts, row) }, err
	})
}

func (c *csvFormat) printers(schema columns.Schema) ([]cast.Func, error) {
	printers, err := make([]cast.Func, len(schema)), checkCSVTypes(schema)
	for i := 0; i < len(schema) && err == nil; i++ {
		if printers[i], err = c.formats.Printer(schema[i].Type); schema[i].Type.Kind == columns.Binary {
			printers[i] = func(v *columns.Vector) (*columns.Vector, error) { return cast.Text(v, "UTC") }
		}
	}
	return printers, err
}

func (c *csvFormat) appendRow(dst []byte, texts []*columns.Vector, row int) []byte {
	d := &c.writing
	for i, v := range texts {
		if i > 0 {
			dst = append(dst, d.separator...)
		}
		switch {
		case !v.IsNull(row):
			dst = d.appendCell(dst, v.Text(row), i == 0, c.quoteAll)
		case d.null != "":
			dst = d.appendCell(dst, d.null, i == 0, c.quoteAll)
		case c.quoteAll || len(texts) == 1: // Spark writes no line for a lone null, and so loses the row.
			dst = append(dst, d.quote, d.quote)
		}
	}
	return dst
}
