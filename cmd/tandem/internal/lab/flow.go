package lab

import "fmt"

// A flow is a picture of columns of boxes, in which links join each line of a box to
// the lines that it came from, in the column before. All lines are equally high, so
// the links' ends are known with no browser to measure them.
type flow struct {
	Title, Note string
	Keys        []string // that can be followed through it
	Columns     []*column
}

type column struct {
	Title string
	Steps []step // listed under the title
	// Via and ViaNote name the links that lead to the column.
	Via, ViaNote string
	Boxes        []*box
}

type box struct {
	Title string
	Lines []*line
}

type line struct {
	Text  string
	Class string
	from  []*line
}

// A link is a curve. Its path is 1 wide, and as high as the flow has lines.
type link struct{ Path, Class string }

func (f *flow) column(title string) *column {
	c := &column{Title: title}
	f.Columns = append(f.Columns, c)
	return c
}

func (c *column) box(format string, args ...any) *box {
	b := &box{Title: fmt.Sprintf(format, args...)}
	c.Boxes = append(c.Boxes, b)
	return b
}

// numberedBoxes adds a box for each of some tasks.
func (c *column) numberedBoxes(format string, tasks int) *column {
	for i := range tasks {
		c.box(format, i)
	}
	return c
}

func (b *box) line(class, text string, from ...*line) *line {
	l := &line{text, class, from}
	b.Lines = append(b.Lines, l)
	return l
}

// filled is the height of the column's boxes, in lines.
func (c *column) filled() (lines float64) {
	for _, b := range c.Boxes {
		lines += float64(1 + len(b.Lines))
	}
	return lines
}

// Height is the flow's, in lines. It leaves half a line for each box to stand apart.
func (f *flow) Height() (lines float64) {
	for _, c := range f.Columns {
		lines = max(lines, c.filled()+float64(len(c.Boxes))/2)
	}
	return lines
}

// middles finds the middle of each line, as the style's "space-around" places the boxes.
func (f *flow) middles() map[*line]float64 {
	middles, height := map[*line]float64{}, f.Height()
	for _, c := range f.Columns {
		space := (height - c.filled()) / float64(len(c.Boxes))
		top := space / 2
		for _, b := range c.Boxes {
			for i, l := range b.Lines {
				middles[l] = top + float64(i) + 1.5
			}
			top += float64(1+len(b.Lines)) + space
		}
	}
	return middles
}

// Links returns those that lead to a column.
func (f *flow) Links(to *column) (links []link) {
	middles := f.middles()
	for _, b := range to.Boxes {
		for _, l := range b.Lines {
			for _, from := range l.from {
				links = append(links, link{fmt.Sprintf("M0 %.2[1]f C.5 %.2[1]f .5 %.2[2]f 1 %.2[2]f", middles[from], middles[l]), l.Class})
			}
		}
	}
	return links
}
