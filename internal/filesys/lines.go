package filesys

import (
	"strings"
	"unsafe"
)

// Text is a chunk of lines in either form.
type Text interface{ string | []byte }

// CutLine returns the first line of chunk without its end, and what follows
// that end. To take every line, AppendLines is faster.
func CutLine[T Text](chunk T) (line, rest T) {
	i := indexLineEnd(chunk)
	if i < 0 {
		return chunk, chunk[len(chunk):]
	}
	return chunk[:i], chunk[afterLineEnd(chunk, i):]
}

// AppendLines appends the lines of chunk, without their ends. They share its memory.
func AppendLines[T Text](lines []T, chunk T) []T {
	s := view(chunk)
	// The next CR and the next LF are each sought once, however the two are mixed.
	cr, lf := -1, -1
	for start := 0; start < len(s); {
		if cr < start {
			cr = indexFrom(s, start, '\r')
		}
		if lf < start {
			lf = indexFrom(s, start, '\n')
		}
		end := min(cr, lf)
		lines = append(lines, chunk[start:end])
		start = end + 1
		if lf == start {
			start++
		}
	}
	return lines
}

// indexFrom returns the index of the first c in s from start on, or len(s).
func indexFrom(s string, start int, c byte) int {
	if i := strings.IndexByte(s[start:], c); i >= 0 {
		return start + i
	}
	return len(s)
}

// indexLineEnd returns the index of the first CR or LF, or -1. It looks through
// a window, or each line of a file with no LF would cost a scan of all the rest.
func indexLineEnd[T Text](text T) int {
	const window = 256
	s := view(text)
	for start := 0; start < len(s); start += window {
		part := s[:min(start+window, len(s))]
		lf := indexFrom(part, start, '\n')
		if end := indexFrom(part[:lf], start, '\r'); end < len(part) {
			return end
		}
	}
	return -1
}

// afterLineEnd returns where the next line starts, given the index of a line's end.
func afterLineEnd[T Text](text T, i int) int {
	if text[i] == '\r' && i+1 < len(text) && text[i+1] == '\n' {
		return i + 2
	}
	return i + 1
}

// view reads text as a string without copying it: a slice's header starts as a string's does.
func view[T Text](text T) string { return *(*string)(unsafe.Pointer(&text)) }
