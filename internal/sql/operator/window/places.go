package window

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/keys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/types"
)

// A mark says what a row is the first of.
type mark uint8

const (
	peer mark = iota
	firstPeer
	firstInPartition
)

// current is the row whose value is being computed.
type current struct {
	*function.Place
	row      int // in its page
	position int64
}

// partition returns the positions of the row's partition.
func (at current) partition() span { return span{at.position - at.Row, at.position - at.Row + at.Rows} }

// A placer finds where partitions and groups of peers begin and end.
type placer struct {
	pages                *pages
	partitionBy, orderBy []int
	previous             columns.Batch
	unpaged              []mark // of the rows that are about to be added to the pages

	partitionEnds, peerEnds *cursor
	place                   function.Place // of the last row
	buffer                  []function.Place
}

func newPlacer(w *window) *placer {
	var orderBy []plan.Column
	for _, key := range w.node.OrderBy {
		orderBy = append(orderBy, key.Column)
	}
	p := &placer{pages: w.pages, partitionBy: plan.Places(w.node.PartitionBy, w.input), orderBy: plan.Places(orderBy, w.input)}
	part := w.pages.addPart(func(b columns.Batch) (columns.Batch, error) {
		marks := columns.Of(types.Tinyint, p.unpaged[:b.Len]...)
		p.unpaged = p.unpaged[b.Len:]
		return columns.Batch{Len: b.Len, Columns: []*columns.Vector{marks}}, nil
	})
	p.partitionEnds, p.peerEnds = w.pages.cursor(part), w.pages.cursor(part)
	return p
}

// mark compares each row with the one before it. It returns the last row that begins a partition, or -1.
func (p *placer) mark(b columns.Batch) (last int) {
	marks := make([]mark, b.Len)
	p.markChanges(marks, b, p.partitionBy, firstInPartition)
	p.markChanges(marks, b, p.orderBy, firstPeer)
	p.unpaged, p.previous = marks, b
	last = b.Len - 1
	for last >= 0 && marks[last] != firstInPartition {
		last--
	}
	return last
}

func (p *placer) markChanges(marks []mark, b columns.Batch, places []int, change mark) {
	for _, place := range places {
		v := b.Columns[place]
		if p.previous.Len > 0 && keys.Compare(p.previous.Columns[place], p.previous.Len-1, v, 0) != 0 {
			marks[0] = max(marks[0], change)
		}
		for row := 1; row < b.Len; row++ {
			if marks[row] == peer && keys.Compare(v, row-1, v, row) != 0 {
				marks[row] = change
			}
		}
	}
}

// places returns the place of each row of the next page. They are valid until the next call.
func (p *placer) places(page span) (_ []function.Place, err error) {
	places, at := p.buffer[:0], &p.place
	for position := page.start; position < page.end && err == nil; position++ {
		at.Row++
		if at.Row >= at.Rows {
			*at = function.Place{PeerGroup: -1}
			at.Rows, err = p.distance(p.partitionEnds, position, firstInPartition)
		}
		if at.Row == at.PeerEnd && err == nil {
			var peers int64
			peers, err = p.distance(p.peerEnds, position, firstPeer)
			at.PeerStart, at.PeerEnd, at.PeerGroup = at.Row, at.Row+peers, at.PeerGroup+1
		}
		places = append(places, *at)
	}
	p.buffer = places
	return places, err
}

// distance returns how far it is from a position to the next with at least a mark, or to the pages' end.
func (p *placer) distance(c *cursor, from int64, least mark) (int64, error) {
	position := from + 1
	for position < p.pages.end {
		b, row, err := c.at(position)
		if err != nil {
			return 0, err
		}
		for _, m := range b.Columns[0].Data[row:b.Len] {
			if mark(m) >= least {
				return position - from, nil
			}
			position++
		}
	}
	return position - from, nil
}
