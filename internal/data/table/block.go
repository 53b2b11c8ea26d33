package table

import "unsafe"

// In a row, where one cell starts depends on the last, so scan can't overlap their
// work. Plain rows are read a block at a time instead: first the ends of all the
// cells are found, and then each column is converted in a loop of its own. That pays
// only with vector instructions, and for columns of text and whole floats.

const (
	lineSize  = 64            // bytes whose delimiters make one mask
	blockSize = 64 * lineSize // so that a block and its rows stay in the nearest cache
)

// A block is the cells of some rows.
type block struct {
	// bounds has the place before the first cell, and then of each delimiter.
	bounds [1 + blockSize + lineSize]int32
	width  int // delimiters in a row
}

// scanBlocks is scan, by blocks where the rows allow. wipe zeroes rows again.
func (s *scanner) scanBlocks(rows unsafe.Pointer, stride uintptr, starts []int32, wipe func(from, to int)) (n int) {
	const worthwhile, longestRest = 16, 1024 // rows
	for n < len(starts) {
		if !s.byBlocks {
			return n + s.scan(unsafe.Add(rows, uintptr(n)*stride), stride, starts[n:])
		}
		if s.resting == 0 {
			got, tried := s.scanBlock(unsafe.Add(rows, uintptr(n)*stride), stride, starts[n:])
			wipe(n+got, n+tried)
			if n += got; got >= worthwhile {
				s.rest = 0
			}
			if got == tried && got > 0 {
				continue
			}
			// A file whose rows don't suit blocks is tried less and less often.
			s.rest = min(2*s.rest+1, longestRest)
			s.resting = s.rest
		}
		want := min(s.resting, len(starts)-n)
		got := s.scan(unsafe.Add(rows, uintptr(n)*stride), stride, starts[n:n+want])
		if n, s.resting = n+got, s.resting-min(got+1, want); got < want {
			break
		}
	}
	return n
}

// scanBlock returns how many rows it filled, and how many it may have written in.
func (s *scanner) scanBlock(rows unsafe.Pointer, stride uintptr, starts []int32) (n, tried int) {
	if s.limit-s.at < lineSize {
		return 0, 0
	}
	if s.block == nil {
		s.block = new(block)
	}
	base, b := unsafe.Pointer(unsafe.StringData(s.text)), s.block
	b.bounds[0] = int32(s.at - 1)
	found := findDelimiters(&b.bounds[1], base, s.at, s.at+min(s.limit-s.at, blockSize)/lineSize*lineSize, s.separator)
	if b.width = len(s.columns); found <= b.width {
		return 0, 0
	}
	lineEnd := byteAt(base, int(b.bounds[b.width]))
	if lineEnd == '\r' {
		b.width++
	} else {
		lineEnd = '\n'
	}
	starts = starts[:min(found/b.width, len(starts))]
	for checked := -1; ; checked = n {
		n = b.plainRows(base, starts, n, checked, &s.oddStart, lineEnd)
		if n == len(starts) || n == checked || s.isOdd(int(b.bounds[n*b.width])+1) {
			break
		}
	}
	tried = n
	for i := range s.columns {
		end := s.columns[i].end
		if end == '\n' {
			end = lineEnd
		}
		n = s.scanColumn(i, end, rows, stride, n)
	}
	s.at = int(b.bounds[n*b.width]) + 1
	return n, tried
}

// plainRows notes where rows start from row n on, and returns the first that ends in
// the wrong place or starts oddly. The start of row checked is known to be plain.
func (b *block) plainRows(text unsafe.Pointer, starts []int32, n, checked int, odd *rowStarts, lineEnd byte) int {
	start := b.bounds[n*b.width] + 1
	for last := (n + 1) * b.width; n < len(starts); n, last = n+1, last+b.width {
		end := b.bounds[last]
		if odd.at(unsafe.Add(text, start)) && n != checked || byteAt(text, int(end)) != '\n' || lineEnd == '\r' && b.bounds[last-1] != end-1 {
			break
		}
		starts[n], start = start, end+1
	}
	return n
}

// cells walks down one column of a block.
type cells struct {
	text   unsafe.Pointer
	bounds unsafe.Pointer // of this row's cell
	step   int            // to the next row's
	end    byte           // what must follow each
}

func (c cells) at(row int) (p unsafe.Pointer, length int) {
	bounds := (*[2]int32)(unsafe.Add(c.bounds, row*c.step))
	return unsafe.Add(c.text, bounds[0]+1), int(bounds[1] - bounds[0] - 1)
}

// scanColumn stores a column's cells, and returns the first of n rows where it can't.
func (s *scanner) scanColumn(i int, end byte, rows unsafe.Pointer, stride uintptr, n int) int {
	down := cells{unsafe.Pointer(unsafe.StringData(s.text)), unsafe.Pointer(&s.block.bounds[i]), 4 * s.block.width, end}
	alone := s.columns[i]
	alone.next = nil
	c, slow := &alone, 0
	for row := 0; ; row++ {
		switch from := row; c.step {
		case stepSkip:
			row = down.skip(row, n)
		case stepString:
			row = down.strings(row, n, unsafe.Add(rows, c.offset), stride)
			markValid(c, rows, stride, from, row)
		case stepWhole:
			row = down.wholes(row, n, unsafe.Add(rows, c.offset), stride)
			markValid(c, rows, stride, from, row)
		}
		if row == n {
			break
		}
		slow++
		p, length := down.at(row)
		after, to := unsafe.Add(p, length+1), unsafe.Add(rows, uintptr(row)*stride)
		if byteAt(p, length) != end {
			return row
		}
		if next, failed := scanCells(p, c, to); failed != nil || next != after {
			start := int(uintptr(p) - uintptr(down.text))
			if s.scanCell(c, s.text, start, to) != start+length+1 {
				return row
			}
		}
	}
	// Blocks don't pay for decimals, or for cells that mostly need a closer look.
	if s.columns[i].step = c.step; c.step == stepFloat || slow > 8+n/4 {
		s.byBlocks = false
	}
	return n
}

func markValid(c *column, rows unsafe.Pointer, stride uintptr, from, to int) {
	if offset := c.valid; offset != 0 {
		for row := from; row < to; row++ {
			*(*bool)(unsafe.Add(rows, uintptr(row)*stride+offset)) = true
		}
	}
}

// These take the cells that scanCells would, and return the first row with another.

//go:noinline
func (c cells) skip(row, n int) int {
	for ; row < n; row++ {
		if p, length := c.at(row); byteAt(p, 0) <= '"' || byteAt(p, length) != c.end {
			break
		}
	}
	return row
}

//go:noinline
func (c cells) strings(row, n int, to unsafe.Pointer, stride uintptr) int {
	for ; row < n; row++ {
		p, length := c.at(row)
		if length == 0 || int8(byteAt(p, 0)) <= '"' || byteAt(p, 0) == null[0] || int8(byteAt(p, length-1)) <= ' ' || byteAt(p, length) != c.end {
			break
		}
		*(*string)(unsafe.Add(to, uintptr(row)*stride)) = unsafe.String((*byte)(p), length)
	}
	return row
}

//go:noinline
func (c cells) wholes(row, n int, to unsafe.Pointer, stride uintptr) int {
	row += wholesByFour(unsafe.Add(to, uintptr(row)*stride), stride, c.text, unsafe.Add(c.bounds, row*c.step), c.step, n-row, c.end)
	for ; row < n; row++ {
		p, length := c.at(row)
		// The digits move to the top of the word, behind zeros.
		word := (wordAt(p) ^ '0'*ones) << (uint(64-8*length) & 63)
		if uint(length-1) > 7 || (word+0x76*ones|word)&highs != 0 || byteAt(p, length) != c.end {
			break
		}
		*(*float64)(unsafe.Add(to, uintptr(row)*stride)) = float64(int64(digitsValue(word)))
	}
	return row
}
