package calendar

import "strings"

// A scanner reads text from the left. It remembers a failure, so that a form can be read
// straight through and checked once.
type scanner struct {
	text   string // what is left
	failed bool
}

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

// done reports whether all of the text has been read with no failure.
func (s *scanner) done() bool { return !s.failed && s.text == "" }

// take reads a byte, if it is next.
func (s *scanner) take(b byte) bool {
	if s.text == "" || s.text[0] != b {
		return false
	}
	s.text = s.text[1:]
	return true
}

// takeWord reads a word in either case, if it is next.
func (s *scanner) takeWord(word string) bool {
	if len(s.text) < len(word) || !strings.EqualFold(s.text[:len(word)], word) {
		return false
	}
	s.text = s.text[len(word):]
	return true
}

// spaces reads white space, and reports whether there was any.
func (s *scanner) spaces() bool {
	before := len(s.text)
	for s.text != "" && isSpace(s.text[0]) {
		s.text = s.text[1:]
	}
	return len(s.text) < before
}

// sign reads an optional sign, and returns 1 or -1.
func (s *scanner) sign() int64 {
	if s.take('-') {
		return -1
	}
	s.take('+')
	return 1
}

// digits reads at most the given number of digits, and returns their value and count. It
// stops before a digit that would take the value past 63 bits.
func (s *scanner) digits(most int) (value int64, count int) {
	for ; count < most && count < len(s.text) && isDigit(s.text[count]); count++ {
		digit := int64(s.text[count] - '0')
		if count >= 18 && value > (1<<63-1-digit)/10 {
			break
		}
		value = 10*value + digit
	}
	s.text = s.text[count:]
	return value, count
}

// number is digits that fails if there are too few.
func (s *scanner) number(least, most int) int64 {
	value, count := s.digits(most)
	s.require(count >= least)
	return value
}

// fraction reads all the digits after a second's point, and returns the whole microseconds.
func (s *scanner) fraction() (micros int64, count int) {
	micros, count = s.digits(6)
	micros *= powersOfTen[6-count]
	for ; s.atDigit(); count++ {
		s.text = s.text[1:]
	}
	return micros, count
}

func (s *scanner) atSign() bool { return s.text != "" && (s.text[0] == '+' || s.text[0] == '-') }

func (s *scanner) atDigit() bool { return s.text != "" && isDigit(s.text[0]) }

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

func isDigit(b byte) bool { return b-'0' < 10 }

// isSpace takes control characters too, as Spark's casts do.
func isSpace(b byte) bool { return b <= ' ' || b == 0x7f }

func trim(text string) string {
	s := scanner{text: text}
	s.spaces()
	for s.text != "" && isSpace(s.text[len(s.text)-1]) {
		s.text = s.text[:len(s.text)-1]
	}
	return s.text
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }
