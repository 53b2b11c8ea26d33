package console

import (
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/jsonvalue"
	"example.com/tandem/internal/sql/sqlerr"
)

// JSON is the format of one document, with an entry for each statement. Close ends it.
type JSON struct {
	output
	heading
	hasRows bool
}

// NewJSON starts a document.
func NewJSON(w io.Writer) *JSON { return &JSON{output: output{w: w, text: []byte(`{"statements": [`)}} }

func (j *JSON) begin(result heading) error {
	j.heading, j.hasRows = result, false
	j.nextLine(&j.used)
	j.text = append(j.text, `{"columns": [`...)
	for i, field := range result.schema {
		j.text = fmt.Appendf(comma(j.text, i), `{"name": %s, "type": %s}`, appendString(nil, field.Name), appendString(nil, field.Type.String()))
	}
	j.text = append(j.text, `], "rows": [`...)
	return nil
}

// nextLine starts an item of a list that has a line for each.
func (j *JSON) nextLine(hasItems *bool) {
	if *hasItems {
		j.text = append(j.text, ',')
	}
	j.text, *hasItems = append(j.text, '\n'), true
}

func (j *JSON) add(batch columns.Batch) error {
	values, err := j.appenders(batch.Columns)
	if err != nil {
		return err
	}
	for row := range batch.Len {
		j.nextLine(&j.hasRows)
		j.text = append(j.text, "  ["...)
		for i, value := range values {
			j.text = value(comma(j.text, i), row)
		}
		j.text = append(j.text, ']')
	}
	return j.flush()
}

func (j *JSON) end(how outcome) error {
	j.text = fmt.Appendf(j.text, `], "seconds": %.6f`, how.took.Seconds())
	if how.cut || how.failed {
		j.text = append(j.text, `, "incomplete": true`...)
	}
	j.text = append(j.text, '}')
	return j.flush()
}

// Close ends the document, with the failure if there was one.
func (j *JSON) Close(failure error) error {
	j.text = append(j.text, "\n]"...)
	if failure != nil {
		j.text = appendString(append(j.text, `, "error": {"message": `...), failure.Error())
		if class := sqlerr.Class(failure); class != "" {
			j.text = appendString(append(j.text, `, "class": `...), class)
		}
		j.text = append(j.text, '}')
	}
	j.text = append(j.text, "}\n"...)
	return j.flush()
}

func (j *JSON) appenders(vectors []*columns.Vector) (_ []jsonvalue.Appender, err error) {
	all := make([]jsonvalue.Appender, len(vectors))
	for i, v := range vectors {
		value, err := j.appender(v)
		if err != nil {
			return nil, err
		}
		all[i] = func(dst []byte, row int) []byte {
			if v.IsNull(row) {
				return append(dst, "null"...)
			}
			return value(dst, row)
		}
	}
	return all, nil
}

// appender is for values that aren't null. Unlike to_json, it keeps every digit of a decimal
// and a time, as a string, and takes any type as a map's key.
func (j *JSON) appender(v *columns.Vector) (jsonvalue.Appender, error) {
	kind := v.Type.Kind
	switch kind {
	case columns.Binary:
		return func(dst []byte, row int) []byte {
			return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text(row))), '"')
		}, nil
	case columns.List:
		items, err := j.appenders(v.Children)
		return enclosed("[]", v.Offsets, func(dst []byte, i int) []byte { return items[0](dst, i) }), err
	case columns.Map:
		return j.mapAppender(v)
	case columns.Struct:
		return j.structAppender(v)
	}
	texts, err := cast.Text(v, j.zone)
	return func(dst []byte, row int) []byte {
		if kind == columns.Bool || kind.Integer() || kind.Float() && math.Abs(v.Float(row)) <= math.MaxFloat64 {
			return append(dst, texts.Text(row)...)
		}
		return appendString(dst, texts.Text(row))
	}, err
}

func (j *JSON) mapAppender(v *columns.Vector) (jsonvalue.Appender, error) {
	entries := v.Children[0].Children
	keys, err := cast.Text(entries[0], j.zone)
	if err != nil {
		return nil, err
	}
	values, err := j.appenders(entries[1:])
	return enclosed("{}", v.Offsets, func(dst []byte, i int) []byte {
		return values[0](append(appendString(dst, keys.Text(i)), ": "...), i)
	}), err
}

func (j *JSON) structAppender(v *columns.Vector) (jsonvalue.Appender, error) {
	fields, err := j.appenders(v.Children)
	return func(dst []byte, row int) []byte {
		dst = append(dst, '{')
		for i, field := range fields {
			dst = field(append(appendString(comma(dst, i), v.Type.Fields[i].Name), ": "...), row)
		}
		return append(dst, '}')
	}, err
}

func enclosed(brackets string, offsets []int32, item jsonvalue.Appender) jsonvalue.Appender {
	return func(dst []byte, row int) []byte {
		dst = append(dst, brackets[0])
		for i := range int(offsets[row+1] - offsets[row]) {
			dst = item(comma(dst, i), int(offsets[row])+i)
		}
		return append(dst, brackets[1])
	}
}

// comma goes before item i of a list.
func comma(dst []byte, i int) []byte {
	if i == 0 {
		return dst
	}
	return append(dst, ", "...)
}

func appendString(dst []byte, text string) []byte {
	return jsonvalue.AppendString(dst, strings.ToValidUTF8(text, "\ufffd"))
}
