package records

import (
	"io"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
)

// Unwritable returns an output whose only content is an error.
func Unwritable[T any](dir string, err error) Output[T] { return Output[T]{dir: dir, err: err} }

// BatchesOut writes batches to files that start begins. Each may hold about as much memory as
// it is given. name stands for start in the output's Format. Only the first part has a file if
// it has no rows.
func BatchesOut(dir, name, extension string, start func(to io.Writer, memory int64) ColumnWriter) Output[columns.Batch] {
	open := func(_ filesys.Compression, memory int64) (string, func(io.Writer) encoder[columns.Batch]) {
		return extension, func(to io.Writer) encoder[columns.Batch] { return batchEncoder{start(to, memory)} }
	}
	return Output[columns.Batch]{dir: dir, format: name, open: open, sparse: true}
}

type batchEncoder struct{ to ColumnWriter }

func (e batchEncoder) write(batches []columns.Batch) error {
	for _, batch := range batches {
		if err := writeColumns(e.to, batch); err != nil {
			return err
		}
	}
	return nil
}

func (e batchEncoder) finish() error { return e.to.Close() }

// PartitionBatches returns the same output with a level of folders for each of some names. spell
// returns a batch's rows as the files have them, and a vector of strings for each name.
func PartitionBatches(out Output[columns.Batch], names []string, spell func(columns.Batch) (rows columns.Batch, values []*columns.Vector, _ error)) Output[columns.Batch] {
	out.partitioning.codec = batchPacker{}
	for _, name := range names {
		out = out.addLevel(name, nil, nil)
	}
	out.partitioning.divide = func(batch columns.Batch, yield func([]byte, columns.Batch) error) error {
		rows, values, err := spell(batch.Dense())
		if err != nil {
			return err
		}
		folders, shares := groupByFolder(names, values, rows.Len)
		for i, share := range shares {
			rows.Selection = share
			if err := yield([]byte(folders[i]), rows.Dense()); err != nil {
				return err
			}
		}
		return nil
	}
	return out
}

// groupByFolder returns the folders of n rows, as they first appear, and the rows of each.
func groupByFolder(names []string, values []*columns.Vector, n int) (folders []string, shares [][]int32) {
	var folder, value []byte
	numbers := map[string]int{}
	for row := range n {
		folder = folder[:0]
		for i, v := range values {
			if value = value[:0]; !v.IsNull(row) {
				value = append(value, v.Text(row)...)
			}
			folder = append(filesys.AppendPartition(folder, names[i], value), '/')
		}
		number, known := numbers[string(folder)]
		if !known {
			number = len(folders)
			folders, shares = append(folders, string(folder)), append(shares, nil)
			numbers[folders[number]] = number
		}
		shares[number] = append(shares[number], int32(row))
	}
	return folders, shares
}

// A batchPacker packs the one batch that a partition's run has.
type batchPacker struct{}

func (batchPacker) AppendBatch(dst []byte, run []columns.Batch) []byte {
	return columns.AppendBatch(dst, run[0])
}

func (batchPacker) DecodeBatch(src []byte, into []columns.Batch) ([]columns.Batch, error) {
	batch, err := columns.DecodeBatch(src)
	return append(into, batch), err
}
