package source

import (
	"encoding/json"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/types"
)

// Parquet has no type for an interval. Spark stores one as an integer, and tells the two apart
// by its own schema, which it keeps as JSON under this name in the footer.
const sparkSchemaProperty = "org.apache.spark.sql.parquet.row.metadata"

// sparkSchema returns that JSON, or "" if the schema has no interval.
func sparkSchema(schema columns.Schema) string {
	row := types.Struct(schema...)
	if !types.Contains(row, columns.YearMonth) && !types.Contains(row, columns.DayTime) {
		return ""
	}
	encoded, _ := json.Marshal(sparkType(row)) // Maps of strings can't fail.
	return string(encoded)
}

func sparkType(t columns.Type) any {
	switch t.Kind {
	case columns.Int8, columns.Int16, columns.Int32, columns.Int64:
		return [...]string{"byte", "short", "integer", "long"}[t.Kind-columns.Int8]
	case columns.List:
		return map[string]any{"type": "array", "elementType": sparkType(types.Element(t)), "containsNull": true}
	case columns.Map:
		key, value := types.Entry(t)
		return map[string]any{"type": "map", "keyType": sparkType(key), "valueType": sparkType(value), "valueContainsNull": true}
	case columns.Struct:
		var fields []any
		for _, field := range t.Fields {
			fields = append(fields, map[string]any{"name": field.Name, "type": sparkType(field.Type), "nullable": true, "metadata": struct{}{}})
		}
		return map[string]any{"type": "struct", "fields": fields}
	}
	return t.String()
}

// markIntervals changes those of a file's integers that Spark's schema calls intervals.
func markIntervals(schema columns.Schema, property string) {
	var described any
	if strings.Contains(property, `"interval `) && json.Unmarshal([]byte(property), &described) == nil {
		mark(&columns.Type{Kind: columns.Struct, Fields: schema}, described)
	}
}

func mark(t *columns.Type, described any) {
	members, _ := described.(map[string]any)
	switch t.Kind {
	case columns.List:
		mark(&t.Fields[0].Type, members["elementType"])
	case columns.Map:
		entry := t.Fields[0].Type.Fields
		mark(&entry[0].Type, members["keyType"])
		mark(&entry[1].Type, members["valueType"])
	case columns.Struct:
		fields, _ := members["fields"].([]any)
		for i := range min(len(fields), len(t.Fields)) {
			if field, _ := fields[i].(map[string]any); field["name"] == t.Fields[i].Name {
				mark(&t.Fields[i].Type, field["type"])
			}
		}
	default:
		name, _ := described.(string)
		if interval, err := parse.Type(name); err == nil && types.ANSIInterval(interval) && sameMemory(*t, interval) {
			*t = interval
		}
	}
}
