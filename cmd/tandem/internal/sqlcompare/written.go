package sqlcompare

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"example.com/tandem/cmd/tandem/internal/answer"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// An output is rows that a run has written: a table, or else the files of a view that is yet to be made.
type output struct {
	label string
	table syntax.Name
	files *syntax.CreateView
}

// noteWrite remembers where a statement writes.
func (r *run) noteWrite(ctx context.Context, statement syntax.Statement) error {
	var o output
	switch s := statement.(type) {
	case *syntax.Insert:
		o = output{label: "the table " + lastPart(s.Table), table: s.Table}
	case *syntax.CreateTable:
		if s.Query == nil {
			return nil
		}
		o = output{label: "the table " + lastPart(s.Name), table: s.Name}
	case *syntax.InsertDirectory:
		planned, err := r.session.Run(ctx, &syntax.QueryStatement{Query: s.Query}, r.work.Parameters)
		if err != nil {
			return err
		}
		o = output{label: "the folder " + path.Base(locationOf(s.Storage)), table: syntax.Name{Parts: []string{"\x00written"}}}
		o.files = &syntax.CreateView{Name: o.table, Temporary: true, Replace: true, Storage: s.Storage, Schema: planned.Schema}
		if s.Storage.Format == "csv" { // A value may have a line break.
			o.files.Storage.Options = map[string]string{"multiline": "true"}
			maps.Copy(o.files.Storage.Options, s.Storage.Options)
		}
	default:
		return nil
	}
	r.written = append(slices.DeleteFunc(r.written, func(earlier output) bool { return earlier.label == o.label }), o)
	return nil
}

// readBack sums up what has been written and is still there. The clock has stopped.
func (r *run) readBack(ctx context.Context) error {
	for _, o := range r.written {
		if o.files != nil {
			if _, err := r.session.Run(ctx, o.files, session.Parameters{}); err != nil {
				return fmt.Errorf("reading back %s: %w", o.label, err)
			}
		}
		ctx := engine.WithOrigin(ctx, engine.Origin{Title: "read back " + o.label})
		result, err := r.session.Run(ctx, &syntax.QueryStatement{Query: &syntax.Table{Name: o.table}}, r.work.Parameters)
		if err != nil && sqlerr.Class(err) == "TABLE_OR_VIEW_NOT_FOUND" {
			continue // The script has dropped it.
		}
		var rows answer.Summary
		if err == nil {
			rows, err = answer.Summarise(result, nil, r.session.Zone())
		}
		if err != nil {
			return fmt.Errorf("reading back %s: %w", o.label, err)
		}
		rows.Label = o.label
		r.answers.Written = append(r.answers.Written, rows)
	}
	return nil
}
