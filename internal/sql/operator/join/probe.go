package join

import (
	"context"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/sqlerr"
)

// A prober passes batches of the probe side by one table.
type prober struct {
	*joiner
	table *table

	batch   columns.Batch
	matched columns.Bitmap // of the batch's rows

	numbers              []int32
	probeRows, buildRows []int32 // pairs whose keys are equal
}

// joinBlock joins a block with the probe side. If there are several blocks, history has which rows
// of each probe batch the earlier ones matched. The last one settles the probe rows' fate.
func (j *joiner) joinBlock(b *block, probe columns.Stream, history *[]columns.Bitmap, last bool) error {
	p, batches := prober{joiner: j, table: j.index(b)}, 0
	err := probe(func(batch columns.Batch) error {
		p.batch, p.matched = batch, columns.NewBitmap(batch.Len)
		if history != nil {
			if batches == len(*history) {
				*history = append(*history, p.matched)
			}
			p.matched = (*history)[batches]
			batches++
		}
		if err := p.match(); err != nil || !last {
			return err
		}
		return p.emitAlone(fromProbe, j.probe, batch, p.matched)
	})
	if err != nil {
		return err
	}
	return p.emitAlone(fromBuild, j.build, p.table.rows, p.table.matched)
}

// match finds the pairs of the batch's rows, a batch of them at a time.
func (p *prober) match() error {
	p.findKeys()
	if !p.pairs && p.filter == nil {
		p.matchByKeysAlone()
		return nil
	}
	starts, byKey, most := p.table.starts, p.table.byKey, p.pairsAtOnce()
	for row, key := range p.numbers {
		if key < 0 {
			continue
		}
		partners := byKey[starts[key]:starts[key+1]]
		if !p.pairs && p.build.tracked() { // One match is enough for a build row too.
			partners = p.table.unmatched(partners)
		}
		for _, partner := range partners {
			p.probeRows, p.buildRows = append(p.probeRows, int32(row)), append(p.buildRows, partner)
			if len(p.probeRows) < most {
				continue
			}
			if err := p.flush(); err != nil {
				return err
			}
			if !p.pairs && p.probe.tracked() && p.matched.Get(row) {
				break // One match is enough.
			}
		}
	}
	return p.flush()
}

func (p *prober) findKeys() {
	keys := p.batch.Pick(p.probe.keys)
	p.numbers = p.table.keys.Find(keys.Columns, keys.Len, p.numbers)
	if valid := columns.ValidInAll(keys.Pick(p.strictKeys).Columns...); valid != nil {
		for row := range p.numbers {
			if !valid.Get(row) {
				p.numbers[row] = -1
			}
		}
	}
}

const largestBatch = 4 << 20

// pairsAtOnce keeps a batch of wide rows from being large.
func (p *prober) pairsAtOnce() int {
	perPair := p.table.widest + 1
	if p.table.rows.Len > p.table.keys.Len() { // A probe row may be repeated.
		perPair += p.batch.Widest()
	}
	return int(min(max(largestBatch/perPair, 1), int64(max(p.batch.Len, columns.BatchRows))))
}

// matchByKeysAlone marks the rows that have a match without listing the pairs, which may be very many.
func (p *prober) matchByKeysAlone() {
	t, markBuild := p.table, p.build.tracked()
	for row, key := range p.numbers {
		if key < 0 {
			continue
		}
		p.matched.Set(row)
		if markBuild && !t.matched.Get(int(t.byKey[t.starts[key]])) {
			for _, partner := range t.byKey[t.starts[key]:t.starts[key+1]] {
				t.matched.Set(int(partner))
			}
		}
	}
}

// flush tests the listed pairs, and marks and emits those that match.
func (p *prober) flush() error {
	probeRows, buildRows := p.probeRows, p.buildRows
	p.probeRows, p.buildRows = probeRows[:0], buildRows[:0]
	p.t.Meter.Tick()
	if err := context.Cause(p.t); err != nil || len(probeRows) == 0 {
		return err
	}
	if p.filter != nil {
		passed, err := p.filter(p.gather(p.filtered, probeRows, buildRows))
		if err != nil {
			return err
		}
		for i, pair := range passed {
			probeRows[i], buildRows[i] = probeRows[pair], buildRows[pair]
		}
		probeRows, buildRows = probeRows[:len(passed)], buildRows[:len(passed)]
	}
	if !p.probe.mark(p.matched, probeRows) || !p.build.mark(p.table.matched, buildRows) {
		return sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "a subquery that is used as a value gave more than one row")
	}
	if !p.pairs || len(probeRows) == 0 {
		return nil
	}
	return p.yield(p.gather(p.output, probeRows, buildRows))
}

// mark notes rows that have a match, and reports whether they may.
func (s side) mark(matched columns.Bitmap, rows []int32) bool {
	if !s.tracked() {
		return true
	}
	for _, row := range rows {
		if s.oneMatch && matched.Get(int(row)) {
			return false
		}
		matched.Set(int(row))
	}
	return true
}

func (p *prober) gather(origins []origin, probeRows, buildRows []int32) columns.Batch {
	out := columns.Batch{Len: len(probeRows), Columns: make([]*columns.Vector, len(origins))}
	eachOnce := len(probeRows) == p.batch.Len && p.table.rows.Len == p.table.keys.Len()
	for i, o := range origins {
		switch {
		case o.from == fromBuild:
			out.Columns[i] = p.table.rows.Columns[o.place].Take(buildRows)
		case eachOnce:
			out.Columns[i] = p.batch.Columns[o.place]
		default:
			out.Columns[i] = p.batch.Columns[o.place].Take(probeRows)
		}
	}
	return out
}

// emitAlone emits those of a side's rows that go out with no partner.
func (j *joiner) emitAlone(from source, s side, batch columns.Batch, matched columns.Bitmap) error {
	if !s.tracked() {
		return nil
	}
	width := 1 // The other side's nulls take room too.
	for _, o := range j.output {
		width += max(o.of.Width(), 4)
	}
	rows := make([]int32, 0, min(batch.Len, columns.BatchRows, 1+largestBatch/width))
	for row := range batch.Len {
		if match := matched.Get(row); match && s.keepMatched || !match && s.keepUnmatched {
			rows = append(rows, int32(row))
		}
		if len(rows) == cap(rows) || row == batch.Len-1 && len(rows) > 0 {
			if err := j.yield(j.alone(from, batch, matched, rows)); err != nil {
				return err
			}
			rows = rows[:0]
		}
	}
	return nil
}

func (j *joiner) alone(from source, batch columns.Batch, matched columns.Bitmap, rows []int32) columns.Batch {
	out := columns.Batch{Len: len(rows), Columns: make([]*columns.Vector, len(j.output))}
	for i, o := range j.output {
		switch o.from {
		case from:
			out.Columns[i] = batch.Columns[o.place].Take(rows)
		case fromMark:
			marks := columns.Vector{Type: columns.Type{Kind: columns.Bool}, Len: batch.Len, Data: matched}
			out.Columns[i] = marks.Take(rows)
		default:
			out.Columns[i] = columns.Nulls(o.of, len(rows))
		}
	}
	return out
}
