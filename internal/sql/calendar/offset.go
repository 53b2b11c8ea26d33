package calendar

const maxOffset = 18 * Hour

// parseOffset reads a sign and h, hh, hhmm, hhmmss, h:m or h:mm:ss.
func parseOffset(text string) (int64, bool) {
	s := scanner{text: text}
	sign := s.sign()
	hours, digits := s.digits(6)
	var minutes, seconds int64
	switch {
	case digits == 4:
		hours, minutes = hours/100, hours%100
	case digits == 6:
		hours, minutes, seconds = hours/10000, hours/100%100, hours%100
	case digits != 1 && digits != 2:
		return 0, false
	case s.take(':'):
		minutes, digits = s.digits(2)
		if digits == 2 && s.take(':') {
			seconds = s.number(2, 2)
		}
		s.require(digits > 0)
	}
	offset := hours*Hour + minutes*Minute + seconds*Second
	return sign * offset, s.done() && minutes < 60 && seconds < 60 && offset <= maxOffset
}

// An offsetForm is a way to write an offset.
type offsetForm struct {
	zero        string // what stands for no offset
	colons      bool
	least, most int // how many of hours, minutes and seconds are written
}

var isoOffset = offsetForm{zero: "Z", colons: true, least: 2, most: 3}

func appendOffset(dst []byte, offset int64, form offsetForm) []byte {
	seconds := magnitude(offset) / Second
	parts := [3]uint64{seconds / 3600, seconds / 60 % 60, seconds % 60}
	n := form.most
	for n > 0 && parts[n-1] == 0 {
		n--
	}
	if n == 0 {
		return append(dst, form.zero...)
	}
	dst = append(dst, "+-"[uint64(offset)>>63])
	for i, part := range parts[:max(n, form.least)] {
		if i > 0 && form.colons {
			dst = append(dst, ':')
		}
		dst = appendPadded(dst, part, 2)
	}
	return dst
}

// offset reads an offset in a form.
func (s *scanner) offset(form offsetForm) int64 {
	if form.zero != "" && s.takeWord(form.zero) {
		return 0
	}
	s.require(s.atSign())
	sign, offset := s.sign(), s.number(2, 2)*Hour
	for i, unit := range []int64{Minute, Second}[:form.most-1] {
		before := *s
		s.require(!form.colons || s.take(':'))
		count := s.number(2, 2)
		s.require(count < 60)
		if s.failed && i+1 >= form.least {
			*s = before
			break
		}
		offset += count * unit
	}
	s.require(offset <= maxOffset)
	return sign * offset
}

// appendGMT appends an offset as GMT-08:00, or if it is short as GMT-8.
func appendGMT(dst []byte, offset int64, short bool) []byte {
	dst = append(dst, "GMT"...)
	if !short {
		return appendOffset(dst, offset, offsetForm{colons: true, least: 2, most: 3})
	}
	hours := len(dst) + 1
	dst = appendOffset(dst, offset, offsetForm{colons: true, least: 1, most: 3})
	if offset != 0 && dst[hours] == '0' {
		dst = append(dst[:hours], dst[hours+1:]...)
	}
	return dst
}

// gmt reads what appendGMT writes.
func (s *scanner) gmt(short bool) int64 {
	s.require(s.takeWord("GMT"))
	if !s.atSign() {
		return 0
	}
	if !short {
		return s.offset(offsetForm{colons: true, least: 2, most: 3})
	}
	sign, offset := s.sign(), s.number(1, 2)*Hour
	for unit := int64(Minute); unit >= Second && len(s.text) > 2 && isDigit(s.text[1]) && isDigit(s.text[2]) && s.take(':'); unit /= 60 {
		offset += s.number(2, 2) * unit
	}
	s.require(offset <= maxOffset)
	return sign * offset
}
