package source

import (
	"cmp"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/parquetfile"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/option"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

const (
	// maxFooters is how many files show a table's columns and statistics, unless mergeSchema is given.
	maxFooters = 64
	// parallelFooters hides the wait for a store that is far away.
	parallelFooters = 16
)

type parquetFormat struct {
	merge       string // true, false, or empty
	compression string
}

func newParquet(o *option.Set) parquetFormat {
	o.OneOf("datetimeRebaseMode", "corrected")
	o.OneOf("int96RebaseMode", "corrected")
	return parquetFormat{o.OneOf("mergeSchema", "", "true", "false"), o.OneOf("compression", "snappy", "gzip", "zstd", "none", "uncompressed")}
}

// A parquetFile gives a scan the table's columns, whatever their names' case and their types in the file.
type parquetFile struct {
	*parquetfile.File
	scan request
}

func parquetFiles(scan request) records.ColumnFormat {
	return records.ColumnFormat{Name: "parquet", Open: func(from io.ReaderAt, size, start, end int64) (records.ColumnFile, error) {
		file, err := parquetfile.Open(from, size, start, end)
		return parquetFile{file, scan}, err
	}}
}

func (parquetFormat) input(r request) records.Input[columns.Batch] {
	return records.ColumnBatches(parquetFiles(r), r.wanted(), r.paths)
}

// Read implements records.ColumnFile. It tests no row, since a Filter above the scan will.
func (f parquetFile) Read(from io.ReaderAt, wanted columns.Schema, _ []columns.Condition, yield func(columns.Batch, int64) error) (int64, error) {
	adapters, err := adaptFields(f.Schema(), wanted, "")
	if err != nil {
		return 0, err
	}
	byID, stored := map[plan.ColumnID]adapter{}, make(columns.Schema, len(adapters))
	for i, a := range adapters {
		byID[f.scan.columns[i].ID], stored[i] = a, a.stored
	}
	skipped := f.Skip(func(group parquetfile.RowGroup) bool {
		return !mayAllPass(f.scan.pushed, func(id plan.ColumnID) columns.Statistics {
			if a, read := byID[id]; read {
				return a.statistics(group)
			}
			return columns.Statistics{}
		})
	})
	_, err = f.File.Read(from, stored, nil, func(batch columns.Batch, firstRow int64) (err error) {
		if batch.Columns, err = convertAll(adapters, batch.Columns); err != nil {
			return err
		}
		return yield(batch, firstRow)
	})
	return skipped, err
}

func (p parquetFormat) inspect(in *inspection, schema columns.Schema) (columns.Schema, plan.Statistics, error) {
	files, infers := in.files, schema == nil
	if p.merge != "true" || !infers {
		files = spread(files, maxFooters)
	}
	var statistics plan.Statistics
	sample := make([]*parquetfile.File, 0, maxFooters)
	var sampled int64
	err := eachFooter(in, files, func(file filesys.File, footer *parquetfile.File) (err error) {
		if infers && (schema == nil || p.merge != "false") {
			if schema, err = mergeFields(schema, sqlFields(footer), ""); err != nil {
				return sqlerr.New("CANNOT_MERGE_SCHEMAS", "%s doesn't fit the table's other files: %v", file.Path, err)
			}
		}
		if len(sample) < maxFooters {
			sample, sampled = append(sample, footer), sampled+file.Size
		}
		return nil
	})
	if err == nil && sampled > 0 {
		statistics = footerStatistics(sample, schema, float64(totalSize(in.files))/float64(sampled))
	}
	return schema, statistics, err
}

// eachFooter visits the files' footers in order, and reads a few at a time.
func eachFooter(in *inspection, files []filesys.File, visit func(filesys.File, *parquetfile.File) error) error {
	for len(files) > 0 {
		some := files[:min(len(files), parallelFooters)]
		footers, errs := make([]records.ColumnFile, len(some)), make([]error, len(some))
		var group errgroup.Group
		for i, file := range some {
			group.Go(func() error {
				footers[i], errs[i] = records.ReadFooter(in.ctx, in.fs, parquetFiles(request{}), file)
				return nil
			})
		}
		_ = group.Wait() // The first error in the files' order is the same on every run.
		for i, file := range some {
			if errs[i] != nil {
				return fmt.Errorf("[FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER] %w", errs[i])
			} else if err := visit(file, footers[i].(parquetFile).File); err != nil {
				return err
			}
		}
		files = files[len(some):]
	}
	return nil
}

// footerStatistics describes a table that is scale times as large as a sample of its files.
func footerStatistics(sample []*parquetfile.File, schema columns.Schema, scale float64) plan.Statistics {
	s := plan.Statistics{Bounds: make([]*columns.Vector, len(schema))}
	for _, footer := range sample {
		adapters, _ := adaptFields(footer.Schema(), schema, "") // Only a query that reads such a column fails.
		for _, group := range footer.RowGroups() {
			s.Rows, s.Bytes = s.Rows+scale*float64(group.Rows()), s.Bytes+scale*float64(group.Size())
			for i, a := range adapters {
				s.Bounds[i] = widenBounds(s.Bounds[i], a.statistics(group).Bounds)
			}
		}
	}
	return s
}

func widenBounds(a, b *columns.Vector) *columns.Vector {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	low, high := a, a
	if keys.Compare(b, 0, a, 0) < 0 {
		low = b
	}
	if keys.Compare(b, 1, a, 1) > 0 {
		high = b
	}
	both := columns.NewBuilder(a.Type, 2)
	both.AppendFrom(low, 0)
	both.AppendFrom(high, 1)
	return both.Finish()
}

func (p parquetFormat) output(dir string, schema columns.Schema) records.Output[columns.Batch] {
	schema = nullable(schema)
	if err := cmp.Or(CheckDistinct(schema.Names()), checkTypes("Parquet", schema, columns.Calendar)); err != nil {
		return records.Unwritable[columns.Batch](dir, err)
	} else if err := parquetfile.CheckSchema(schema); err != nil {
		return records.Unwritable[columns.Batch](dir, sqlerr.New("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "%v", err))
	}
	extension, codec := ".parquet", parquetfile.Uncompressed
	switch p.compression {
	case "snappy":
		extension, codec = ".snappy.parquet", parquetfile.Snappy
	case "gzip":
		extension, codec = ".gz.parquet", parquetfile.Gzip
	case "zstd":
		extension, codec = ".zstd.parquet", parquetfile.Zstd
	}
	return records.BatchesOut(dir, "parquet", extension, func(to io.Writer, memory int64) records.ColumnWriter {
		w := parquetfile.NewWriter(to, schema, codec, memory/2) // A task's other operators need some too.
		if described := sparkSchema(schema); described != "" {
			w.SetProperty(sparkSchemaProperty, described)
		}
		return w
	})
}
