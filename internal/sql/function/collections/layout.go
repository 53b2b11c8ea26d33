package collections

import "example.com/tandem/internal/data/columns"

// A layout says where the elements of some arrays are to come from. Those of a row are added
// to places, and then end is called.
type layout struct {
	offsets []int32
	places  []int32
}

func newLayout(rows int) *layout { return &layout{offsets: make([]int32, 1, rows+1)} }

func (l *layout) add(place int) { l.places = append(l.places, int32(place)) }
func (l *layout) end()          { l.offsets = append(l.offsets, int32(len(l.places))) }

// layoutOf returns that of the elements which count. A vector's child may have others too.
func layoutOf(v *columns.Vector) *layout {
	l := newLayout(v.Len)
	for row := range v.Len {
		for i, end := span(v, row); i < end; i++ {
			l.add(i)
		}
		l.end()
	}
	return l
}

// row returns the places of one row's elements.
func (l *layout) row(row int) []int32 { return l.places[l.offsets[row]:l.offsets[row+1]] }

// rows returns the row of each element.
func (l *layout) rows() []int32 {
	rows := make([]int32, len(l.places))
	for row := range len(l.offsets) - 1 {
		for i := l.offsets[row]; i < l.offsets[row+1]; i++ {
			rows[i] = int32(row)
		}
	}
	return rows
}

// around returns the arrays or maps that have the layout's lengths, and the given elements in order.
func (l *layout) around(t columns.Type, valid columns.Bitmap, elements *columns.Vector) *columns.Vector {
	return &columns.Vector{Type: t, Len: len(l.offsets) - 1, Valid: valid, Offsets: l.offsets, Children: []*columns.Vector{elements}}
}

// take returns arrays or maps like v's, with the elements that the layout has chosen of them.
func (l *layout) take(v *columns.Vector) *columns.Vector {
	return l.around(v.Type, v.Valid, elements(v).Take(l.places))
}
