package columns

import "cmp"

// PlainSize returns the memory that a copy of the values would take with no dictionary. Unlike
// Size, it leaves out what the vector merely shares with others.
func (v *Vector) PlainSize() int64 {
	size := int64(len(v.Valid) + 4*len(v.Offsets))
	switch {
	case v.Dictionary != nil:
		offsets := v.Dictionary.Offsets
		for i, index := range Values[int32](v)[:v.Len] {
			if !v.IsNull(i) {
				size += int64(offsets[index+1] - offsets[index])
			}
		}
		size += 4 * int64(v.Len)
	case v.Type.Kind.Bytes() && v.Len > 0:
		size += int64(v.Offsets[v.Len] - v.Offsets[0])
	default:
		size += int64(len(v.Data))
	}
	for _, child := range v.Children {
		size += child.PlainSize()
	}
	return size
}

// PlainSize is the sum of the columns'.
func (b Batch) PlainSize() (size int64) {
	for _, v := range b.Columns {
		size += v.PlainSize()
	}
	return size
}

// Widest returns a size that no copy of one row exceeds. Unlike the mean, it holds when a row is repeated.
func (b Batch) Widest() (size int64) {
	for _, v := range b.Columns {
		if v != nil {
			size += v.widest()
		}
	}
	return size
}

func (v *Vector) widest() (size int64) {
	switch {
	case v.Dictionary != nil && v.Dictionary.Len <= v.Len:
		return v.Dictionary.widest()
	case v.Offsets == nil && v.Dictionary == nil:
		return int64(v.Type.Width()) + Batch{Columns: v.Children}.Widest()
	case v.Offsets != nil && v.Type.Kind.Bytes():
		for i := range v.Len {
			size = max(size, 4+int64(v.Offsets[i+1]-v.Offsets[i]))
		}
	default:
		for i := range v.Len {
			size = max(size, v.SizeOf(i, i+1))
		}
	}
	return size
}

// SizeOf returns the size of a copy of the values from start up to end.
func (v *Vector) SizeOf(start, end int) int64 {
	size := int64(end-start) * int64(cmp.Or(v.Type.Width(), 4))
	switch {
	case v.Dictionary != nil:
		for i := start; i < end; i++ {
			if !v.IsNull(i) {
				size += int64(len(v.Text(i)))
			}
		}
	case v.Type.Kind.Bytes():
		size += int64(v.Offsets[end] - v.Offsets[start])
	case v.Offsets != nil:
		start, end = int(v.Offsets[start]), int(v.Offsets[end])
	}
	for _, child := range v.Children {
		size += child.SizeOf(start, end)
	}
	return size
}
