package aggregates

import (
	"slices"
	"unsafe"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// histograms keeps Ben-Haim and Tom-Tov's histogram of each group: a new value is a bin of its
// own, and whenever there are too many the two nearest become one.
type histograms struct {
	most   int // bins in each
	groups []histogram
	size   int64 // of the bins

	nulls nullFilter
	other []bin
}

type histogram struct {
	bins   []bin // in order
	random javaRandom
}

type bin struct{ center, height float64 }

const binSize = int(unsafe.Sizeof(bin{}))

func newHistograms(call *plan.Expr) function.Accumulator {
	return &histograms{most: int(call.Args[1].Value.Float(0))}
}

func (h *histograms) Grow(n int)      { h.groups = grown(h.groups, n) }
func (h *histograms) Clear(group int) { h.groups[group] = histogram{bins: h.groups[group].bins[:0]} }

func (h *histograms) Size() int64 {
	return h.size + int64(cap(h.groups))*int64(unsafe.Sizeof(histogram{}))
}

func compareBins(a, b bin) int { return compareDoubles(a.center, b.center) }

func (h *histograms) Update(groups, rows []int32, args []*columns.Vector) error {
	groups, rows = h.nulls.apply(groups, rows, args[:1])
	for i, row := range rows {
		g, added := &h.groups[groups[i]], bin{args[0].Float(int(row)), 1}
		place, found := slices.BinarySearchFunc(g.bins, added, compareBins)
		if found {
			g.bins[place].height++
		} else {
			h.trim(g, slices.Insert(g.bins, place, added))
		}
	}
	return nil
}

// trim gives a histogram its new bins, and joins the nearest until they are few enough.
func (h *histograms) trim(g *histogram, bins []bin) {
	h.size += int64(binSize * (cap(bins) - cap(g.bins)))
	g.bins = bins
	for len(g.bins) > h.most {
		i := g.nearest()
		a, b := g.bins[i], g.bins[i+1]
		height := a.height + b.height
		g.bins[i] = bin{float64(a.center*(a.height/height)) + float64(b.center/height*b.height), height}
		g.bins = slices.Delete(g.bins, i+1, i+2)
	}
}

// nearest returns the bin that is nearest to the next. It draws lots among several, as Spark does.
func (g *histogram) nearest() (chosen int) {
	least, ties := g.bins[1].center-g.bins[0].center, 1.0
	for i := 1; i < len(g.bins)-1; i++ {
		switch gap := g.bins[i+1].center - g.bins[i].center; {
		case gap < least:
			chosen, least, ties = i, gap, 1
		case gap == least:
			ties++
			if g.random.next() <= 1/ties {
				chosen = i
			}
		}
	}
	return chosen
}

// A javaRandom draws what java.util.Random does from the seed that Spark gives each histogram.
// It holds how the generator's state differs from the first, so its zero value is ready.
type javaRandom uint64

func (r *javaRandom) next() float64 {
	const multiplier, first = 0x5DEECE66D, 31183 ^ 0x5DEECE66D
	bits := func(n int) uint64 {
		state := ((uint64(*r)^first)*multiplier + 11) % (1 << 48)
		*r = javaRandom(state ^ first)
		return state >> (48 - n)
	}
	return float64(bits(26)<<27+bits(27)) / (1 << 53)
}

// State has each group's bins, as bytes.
func (h *histograms) State(start, end int) []*columns.Vector {
	b := columns.NewBuilder(types.Binary, end-start)
	for _, g := range h.groups[start:end] {
		b.Data = append(b.Data, columns.Cast[byte](g.bins)...)
		b.End()
	}
	return []*columns.Vector{b.Finish()}
}

func (h *histograms) Merge(groups []int32, state []*columns.Vector) {
	for i, group := range groups {
		h.other = fromBytes(h.other, state[0].Text(i))
		g := &h.groups[group]
		all := append(g.bins, h.other...)
		slices.SortStableFunc(all, compareBins)
		h.trim(g, all)
	}
}

func (h *histograms) Result(out *columns.Builder, start, end int) error {
	for _, g := range h.groups[start:end] {
		if len(g.bins) == 0 {
			out.AppendNull()
			continue
		}
		for _, b := range g.bins {
			pair := out.Child(0)
			appendNumber(pair.Child(0), b.center)
			columns.Append(pair.Child(1), b.height)
			pair.End()
		}
		out.End()
	}
	return nil
}
