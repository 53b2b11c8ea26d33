package parquetfile

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"example.com/tandem/internal/data/columns"
)

// A leafReader reads one stored column, some rows at a time. A row may lie in several pages.
type leafReader struct {
	pageReader

	// These are the levels of the rows that were last read. A leaf in no list has no repetition
	// levels, and if its rows had no null it has no definition levels either.
	repetitionLevels, definitionLevels []int32
	values                             *columns.Vector // the same rows' values, with no places for nulls

	ahead   []int32 // repetition levels that have been decoded, and are of later rows
	buffer  []int32 // holds ahead
	scratch []int32
	window  *bufio.Reader // onto a chunk that is too large to fetch whole
}

var errLevels = errors.New("its levels are damaged")

// fit returns how many of the next rows to read at once: at least one, and at most rows.
// A column's average says little of its longest strings and lists, so a batch of those stays
// within a page, and within what the dictionary's strings and the levels ahead allow.
func (r *leafReader) fit(rows int) (int, error) {
	if r.repetition == 0 && !r.Type.Kind.Bytes() {
		return rows, nil
	}
	if err := r.needEntries(); err != nil {
		return 0, err
	}
	entries := r.entries
	if r.indexed {
		entries = min(entries, max(expandedBytes/max(r.longest, 1), 1))
	}
	if r.repetition == 0 {
		return min(rows, entries), nil
	}
	err := r.lookAhead()
	begun := 1
	for i := 1; i < min(len(r.ahead), entries) && begun < rows; i++ {
		if r.ahead[i] == 0 {
			begun++
		}
	}
	return begun, err
}

// needEntries moves on to a page that has entries left.
func (r *leafReader) needEntries() (err error) {
	for r.entries == 0 && err == nil {
		err = r.nextPage()
	}
	return err
}

// readRows replaces the levels and the values by those of the next rows.
func (r *leafReader) readRows(rows int) error {
	r.repetitionLevels, r.definitionLevels, r.values = r.repetitionLevels[:0], r.definitionLevels[:0], r.newVector(rows)
	if r.repetition > 0 {
		return r.readRepeated(rows)
	}
	for done := 0; done < rows; {
		if err := r.needEntries(); err != nil {
			return err
		}
		n := min(rows-done, r.entries)
		if err := r.readEntries(n, done); err != nil {
			return err
		}
		done += n
	}
	return nil
}

// readRepeated reads up to the entry that begins the row after the last, or to the chunk's end.
func (r *leafReader) readRepeated(rows int) error {
	for rows > 0 || !r.finished() {
		if err := r.lookAhead(); err != nil {
			return err
		}
		n := 0
		for ; n < len(r.ahead) && (r.ahead[n] != 0 || rows > 0); n++ {
			if r.ahead[n] == 0 {
				rows--
			}
		}
		done := len(r.repetitionLevels)
		r.repetitionLevels, r.ahead = append(r.repetitionLevels, r.ahead[:n]...), r.ahead[n:]
		if done+n > maxBatchValues {
			return fmt.Errorf("a row holds more than %d values in its lists, which is the limit", maxBatchValues)
		} else if done == 0 && n > 0 && r.repetitionLevels[0] != 0 {
			return errLevels
		}
		if err := r.readEntries(n, done); err != nil || len(r.ahead) > 0 {
			return err
		}
	}
	return nil
}

func (r *leafReader) finished() bool { return r.entries == 0 && r.unread == 0 }

// lookAhead tops up the repetition levels from the current page, or else from the next one.
func (r *leafReader) lookAhead() error {
	known := len(r.ahead)
	if known >= levelsAhead/2 {
		return nil
	} else if err := r.needEntries(); err != nil || known == r.entries {
		return err
	}
	n := min(r.entries, levelsAhead)
	r.buffer = slices.Grow(append(r.buffer[:0], r.ahead...), n-known)[:n]
	r.ahead = r.buffer
	return readLevels(&r.repetitions, r.ahead[known:], r.repetition)
}

func readLevels(from *runDecoder, levels []int32, limit uint8) error {
	greatest, err := from.read(levels)
	if err == nil && greatest > uint32(limit) {
		return errLevels
	}
	return err
}

// readEntries takes n entries from the current page, after done that have been read for these rows.
func (r *leafReader) readEntries(n, done int) error {
	r.entries -= n
	defined := int32(r.defined)
	if n == 0 || r.repetition == 0 && len(r.definitionLevels) == 0 && (defined == 0 || r.definitions.skipRepeats(n, defined)) {
		return r.readValues(n)
	}
	known := len(r.definitionLevels)
	r.definitionLevels = slices.Grow(r.definitionLevels, done+n-known)[:done+n]
	fill(r.definitionLevels[known:done], defined)
	if err := readLevels(&r.definitions, r.definitionLevels[done:], r.defined); err != nil {
		return err
	}
	values := 0
	for _, level := range r.definitionLevels[done:] {
		if level == defined {
			values++
		}
	}
	return r.readValues(values)
}

func (r *leafReader) readValues(n int) (err error) {
	v := r.values
	if n == 0 {
		return nil
	}
	if !r.indexed {
		if v.Dictionary != nil { // The writer's dictionary filled up within these rows.
			if err := r.expandDictionary(); err != nil {
				return err
			}
		}
		r.plain, err = r.leaf.appendPlain(r.values, r.plain, n)
		return err
	}
	r.scratch = slices.Grow(r.scratch[:0], n)[:n]
	greatest, err := r.indexes.read(r.scratch)
	switch {
	case err != nil:
		return err
	case r.leaf.physical == format.Boolean:
		v.Data, err = resize[int32, uint8](v.Data, columns.Cast[byte](r.scratch))
	case int(greatest) >= r.dictionary.Len:
		return errors.New("a page refers to a value that its dictionary lacks")
	case v.Type.Kind.Bytes() && (v.Len == 0 || v.Dictionary != nil):
		v.Dictionary, v.Offsets, v.Data = r.dictionary, nil, append(v.Data, columns.Cast[byte](r.scratch)...)
	default:
		err = gather(v, r.dictionary, r.scratch)
	}
	v.Len += n
	return err
}

func (r *leafReader) expandDictionary() error {
	indexes := columns.Values[int32](r.values)
	r.values = r.newVector(0)
	r.values.Len = len(indexes)
	return gather(r.values, r.dictionary, indexes)
}

// gather appends the dictionary's values at the indexes to v's data.
func gather(v, dictionary *columns.Vector, indexes []int32) error {
	if !v.Type.Kind.Bytes() {
		v.Data = gatherFixed(v.Data, dictionary, indexes)
		return nil
	}
	for _, i := range indexes {
		if v.Data = append(v.Data, dictionary.Text(int(i))...); len(v.Data) > maxBatchBytes {
			return errLargeBatch
		}
		v.Offsets = append(v.Offsets, int32(len(v.Data)))
	}
	return nil
}

func gatherFixed(data []byte, from *columns.Vector, indexes []int32) []byte {
	switch from.Type.Width() {
	case 1:
		return gatherAs[uint8](data, from, indexes)
	case 2:
		return gatherAs[uint16](data, from, indexes)
	case 4:
		return gatherAs[uint32](data, from, indexes)
	case 8:
		return gatherAs[uint64](data, from, indexes)
	case 16:
		return gatherAs[columns.Int128](data, from, indexes)
	}
	return data
}

func gatherAs[T any](data []byte, from *columns.Vector, indexes []int32) []byte {
	values := columns.Values[T](from)
	data, to := extend[T](data, len(indexes))
	to = to[:len(indexes)]
	for i, index := range indexes {
		to[i] = values[index]
	}
	return data
}
