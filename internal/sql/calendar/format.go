package calendar

// A moment is an instant with the fields that a pattern may write.
type moment struct {
	instant, clock   int64
	days             int32
	year, month, day int
}

// Append appends an instant.
func (p *Pattern) Append(dst []byte, instant int64) []byte {
	days, clock := p.zone.Split(instant)
	return p.appendAt(dst, instant, days, clock)
}

// AppendDate appends a date, as its midnight.
func (p *Pattern) AppendDate(dst []byte, days int32) []byte {
	instant, _ := p.zone.Midnight(days)
	return p.appendAt(dst, instant, days, 0)
}

func (p *Pattern) appendAt(dst []byte, instant int64, days int32, clock int64) []byte {
	m := moment{instant: instant, days: days, clock: clock}
	m.year, m.month, m.day = Civil(days)
	return p.appendElements(dst, p.elements, &m)
}

func (p *Pattern) appendElements(dst []byte, elements []element, m *moment) []byte {
	for i := range elements {
		switch e := &elements[i]; {
		case e.letter == 0:
			dst = append(dst, e.text...)
		case e.most > 0:
			dst = e.appendNumber(dst, m.value(e.field))
		case e.names != nil:
			dst = append(dst, e.names[m.value(e.field)]...)
		case e.letter == '[':
			dst = p.appendElements(dst, e.within, m)
		default:
			dst = p.appendZone(dst, e, m.instant)
		}
	}
	return dst
}

func (e *element) appendNumber(dst []byte, value int64) []byte {
	switch {
	case e.letter == 'S':
		value /= powersOfTen[9-e.count]
	case e.letter != 'y':
	case e.count == 2:
		value %= 100
	case value < 0:
		dst = append(dst, '-')
	case e.count > 3 && value >= powersOfTen[e.count]:
		dst = append(dst, '+')
	}
	return appendPadded(dst, magnitude(value), e.least)
}

func (p *Pattern) appendZone(dst []byte, e *element, instant int64) []byte {
	period, season := p.zone.search(instant, false), 0
	if period.summer {
		season = 1
	}
	switch {
	case e.letter == 'V':
		return append(dst, p.zone.name...)
	case e.letter == 'z' && e.count < 4:
		return append(dst, p.title.short[season]...)
	case e.letter == 'z':
		return append(dst, p.title.long[season]...)
	}
	form, gmt := e.offsetForm()
	if gmt {
		return appendGMT(dst, period.offset, e.count == 1)
	}
	return appendOffset(dst, period.offset, form)
}

func (m *moment) value(f field) int64 {
	switch f {
	case eraField:
		return int64(min(max(m.year, 0), 1))
	case yearField:
		return int64(m.year)
	case yearOfEra:
		return int64(max(m.year, 1-m.year))
	case quarterField:
		return int64(m.month+2) / 3
	case monthField:
		return int64(m.month)
	case dayField:
		return int64(m.day)
	case dayOfYear:
		return int64(YearDay(m.days))
	case dayOfWeek:
		return int64(Weekday(m.days))
	case alignedWeekday:
		return int64(m.day-1)%7 + 1
	case halfDay:
		return m.clock / (12 * Hour)
	case hourField:
		return m.clock / Hour
	case hourFromOne:
		return (m.clock/Hour+23)%24 + 1
	case halfDayHour:
		return m.clock / Hour % 12
	case halfDayHourFromOne:
		return (m.clock/Hour+11)%12 + 1
	case minuteField:
		return m.clock / Minute % 60
	case secondField:
		return m.clock / Second % 60
	}
	return m.clock % Second * 1000
}
