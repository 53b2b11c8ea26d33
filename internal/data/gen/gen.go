// Package gen writes seeded inputs for the built-in workloads. The same kind, rows
// and seed always give the same bytes.
package gen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/filesys"
)

// Options say what to generate.
type Options struct {
	Kind string // one of Kinds
	Rows int64  // lines; there is no header
	Seed uint64
}

// A source appends its next row, without the line's end.
type source func(line []byte) []byte

var kinds = map[string]func(random *rand.Rand, rows int64) source{
	"farm":   farm,
	"points": points,
	"edges":  edges,
	"text":   text,
	"lines":  lines,
}

// Kinds lists the kinds of input.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

// File writes a new file, and its folder, and returns its size. The file appears
// whole or not at all, compressed if its name ends in .gz or .zst.
func File(ctx context.Context, fs *filesys.FS, path string, options Options) (int64, error) {
	path, err := fs.Resolve(path)
	if err != nil {
		return 0, err
	}
	compression := filesys.None
	for _, c := range []filesys.Compression{filesys.Gzip, filesys.Zstd} {
		if strings.HasSuffix(path, c.Extension()) {
			compression = c
		}
	}
	if compression == filesys.None && filesys.Compressed(path) {
		return 0, fmt.Errorf("%s: tandem compresses only to .gz and .zst", path)
	}
	if exists, err := fs.Exists(path); err != nil {
		return 0, err
	} else if exists {
		return 0, fmt.Errorf("%s already exists: remove it, or name another file", path)
	}
	if err := fs.MkdirAll(filesys.Dir(path)); err != nil {
		return 0, err
	}
	fs.RemoveAbandonedDrafts(filesys.Dir(path))
	err = fs.WriteWith(path, func(file io.Writer) error {
		w := filesys.Compress(file, compression)
		return errors.Join(write(ctx, w, options), w.Close())
	})
	if err != nil {
		return 0, err
	}
	file, err := fs.Stat(path)
	return file.Size, err
}

func write(ctx context.Context, w io.Writer, options Options) error {
	const chunkSize = 1 << 20
	kind := kinds[options.Kind]
	if kind == nil {
		return fmt.Errorf("no input is of kind %q", options.Kind)
	}
	defer progress.Clear(ctx)
	next := kind(rand.New(rand.NewPCG(options.Seed, 0)), options.Rows)
	var chunk []byte
	for row := int64(0); row < options.Rows; {
		for chunk = chunk[:0]; len(chunk) < chunkSize && row < options.Rows; row++ {
			chunk = append(next(chunk), '\n')
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		progress.Show(ctx, "generating %s: %d%%", options.Kind, row*100/options.Rows)
	}
	return nil
}

// noise is a bell of mean 0 and deviation 1. Summed from integers, it is the same
// on every processor, which rand.NormFloat64 doesn't promise.
func noise(random *rand.Rand) float64 {
	const most = 1<<16 - 1
	bits := random.Uint64()
	sum := int64(bits&most+bits>>16&most+bits>>32&most+bits>>48) - 2*most
	return float64(sum) / 37837 // the deviation of four such draws
}
