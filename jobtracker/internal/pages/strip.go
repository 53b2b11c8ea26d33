package pages

import (
	"fmt"
	"strings"

	"example.com/tandem/internal/base/prose"
)

const (
	maxColumns = 120
	maxRanges  = 150 // that are written out for one lane
)

// A strip draws sets of partitions in columns of width and height 1. A column stands
// for a range of partitions, and a set fills its share of that range.
type strip struct {
	partitions int
	filled     []int // how many partitions of each column have been drawn
}

func newStrip(partitions int) strip {
	return strip{partitions, make([]int, min(partitions, maxColumns))}
}

// stack returns the SVG path of a set, which lies on top of those before it.
func (s strip) stack(indexes []int) string {
	const leastHeight = 0.08 // One partition in thousands must still show.
	columns := len(s.filled)
	counts := make([]int, columns)
	for _, index := range indexes {
		if index >= 0 && index < s.partitions {
			counts[index*columns/s.partitions]++
		}
	}
	first := func(column int) int { return (column*s.partitions + columns - 1) / columns }
	var path strings.Builder
	for column, count := range counts {
		if count == 0 {
			continue
		}
		room := first(column+1) - first(column)
		height := max(prose.Ratio(count, room), leastHeight)
		top := max(1-prose.Ratio(s.filled[column], room)-height, 0)
		fmt.Fprintf(&path, "M%d %.3fh1v%.3fh-1z", column, top, height)
		s.filled[column] += count
	}
	return path.String()
}

// ranges writes sorted numbers as in "0–3" and "7". It returns nil if they are too scattered to be read that way.
func ranges(numbers []int) (parts []string) {
	for start, end := 0, 1; start < len(numbers); start, end = end, end+1 {
		for end < len(numbers) && numbers[end] == numbers[end-1]+1 {
			end++
		}
		part := fmt.Sprint(numbers[start])
		if end-start > 1 {
			part = fmt.Sprint(part, "–", numbers[end-1])
		}
		parts = append(parts, part)
		if len(parts) > maxRanges {
			return nil
		}
	}
	return parts
}
