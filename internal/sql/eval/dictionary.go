package eval

import "example.com/tandem/internal/data/columns"

// A dictionaryCache computes a function of one column once for each string of its dictionary.
// Batches often share a dictionary, so it does that as soon as their rows outnumber the strings.
type dictionaryCache struct {
	place  int
	byRows computer

	dictionary *columns.Vector
	rowsSeen   int
	tried      bool
	// results has a value for each string, and then one for null. It is nil if any of them was an
	// error, since no row that counts may have that string.
	results *columns.Vector
}

func (d *dictionaryCache) compute(s *scope) (*columns.Vector, error) {
	if !d.ready(s) {
		return d.byRows(s)
	}
	return d.results.Take(d.entries(s)), nil
}

// ready reports whether the results are those for the scope's dictionary.
func (d *dictionaryCache) ready(s *scope) bool {
	dictionary := s.column(d.place).Dictionary
	if dictionary == nil {
		return false
	}
	if dictionary != d.dictionary {
		d.dictionary, d.rowsSeen, d.tried, d.results = dictionary, 0, false, nil
	}
	const mostStrings = 1 << 16 // This bounds the results' memory.
	if d.rowsSeen += s.Count(); !d.tried && dictionary.Len < min(d.rowsSeen, mostStrings) {
		d.tried = true
		d.results, _ = d.computeAll() // The rows will meet the error again, if it is theirs.
	}
	return d.results != nil
}

func (d *dictionaryCache) computeAll() (results *columns.Vector, err error) {
	defer catchTooLarge(&err)
	all := concat([]*columns.Vector{d.dictionary, columns.Nulls(d.dictionary.Type, 1)})
	results, err = d.byRows(&scope{Batch: columns.Batch{Len: all.Len}, only: all})
	if err != nil {
		return nil, err
	}
	if results.Type.Kind.Bytes() && results.Dictionary == nil {
		results = encoded(results)
	}
	return results, nil
}

// entries returns where the result is for each of the scope's rows.
func (d *dictionaryCache) entries(s *scope) []int32 {
	v := s.selected(s.column(d.place))
	indexes := columns.Values[int32](v)[:v.Len]
	if v.Valid == nil {
		return indexes
	}
	entries := make([]int32, v.Len)
	for i, index := range indexes {
		if entries[i] = index; !v.Valid.Get(i) {
			entries[i] = int32(d.dictionary.Len)
		}
	}
	return entries
}
