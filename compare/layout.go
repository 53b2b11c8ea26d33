package compare

import (
	"context"
	"strings"

	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/data/records"
)

// layoutOf says how an input is read, for the report.
func layoutOf[Row any](ctx context.Context, fs *hdfsio.FS, input formats.Input[Row]) (*report.Layout, error) {
	table, err := input.Layout(ctx, fs)
	if err != nil {
		return nil, err
	}
	layout := &report.Layout{Separator: table.Separator, Decimal: table.Decimal, Header: table.Header}
	// An input's own description starts with the name of its format: table, lines or records.
	layout.Format, _, _ = strings.Cut(strings.ReplaceAll(records.Input[Row](input).Format(), ",", ""), " ")
	for _, column := range table.Columns {
		layout.Columns = append(layout.Columns, report.Column{Number: column.Number, Name: column.Name})
	}
	return layout, nil
}
