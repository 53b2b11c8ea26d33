package calendar

import (
	"strings"

	"example.com/tandem/internal/sql/sqlerr"
)

// A Pattern is one of Spark's datetime patterns, such as yyyy-MM-dd'T'HH:mm[:ss], in a time zone.
// Its words are American English. It never changes, so goroutines may share it.
type Pattern struct {
	elements []element
	zone     *Zone
	title    title // the zone's, if the pattern writes it
}

// An element is a run of one letter, some literal text, or an optional section.
type element struct {
	letter byte // 0 for text, and [ for a section
	count  int
	text   string
	within []element

	field       field
	names       []string // for a field in words, by its value
	least, most int      // the digits of a field that is a number
	// reserved is the digits of the numbers of fixed width that directly follow this one.
	reserved int
}

// A field is a number that a pattern's letter stands for.
type field uint8

const (
	noField field = iota
	eraField
	yearField
	yearOfEra
	quarterField
	monthField
	dayField
	dayOfYear
	dayOfWeek
	alignedWeekday
	halfDay
	hourField
	hourFromOne
	halfDayHour
	halfDayHourFromOne
	minuteField
	secondField
	nanoField
	offsetField
	fieldCount
)

// letters has each letter's field, and the most times that it may be repeated.
var letters = map[byte]struct {
	field field
	most  int
}{
	'G': {eraField, 4}, 'y': {yearField, 6}, 'Q': {quarterField, 4}, 'q': {quarterField, 4},
	'M': {monthField, 4}, 'L': {monthField, 4}, 'd': {dayField, 2}, 'D': {dayOfYear, 3},
	'E': {dayOfWeek, 4}, 'F': {alignedWeekday, 1}, 'a': {halfDay, 1},
	'H': {hourField, 2}, 'k': {hourFromOne, 2}, 'K': {halfDayHour, 2}, 'h': {halfDayHourFromOne, 2},
	'm': {minuteField, 2}, 's': {secondField, 2}, 'S': {nanoField, 9},
	'X': {offsetField, 5}, 'x': {offsetField, 5}, 'Z': {offsetField, 5}, 'O': {offsetField, 4},
	'V': {noField, 2}, 'z': {noField, 4},
}

// words has the short and the long names of the values of the fields that have them.
var words = map[field][2][]string{
	eraField:     {{"BC", "AD"}, {"Before Christ", "Anno Domini"}},
	halfDay:      {{"AM", "PM"}},
	quarterField: {{"", "Q1", "Q2", "Q3", "Q4"}, {"", "1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}},
	monthField: {
		{"", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"},
		{"", "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"},
	},
	dayOfWeek: {
		{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"},
		{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"},
	},
}

// Formatter returns a pattern for writing times in a zone.
func Formatter(pattern string, z *Zone) (*Pattern, error) { return compile(pattern, z, false) }

// Parser returns a pattern for reading times, which are in a zone unless they name another.
func Parser(pattern string, z *Zone) (*Pattern, error) { return compile(pattern, z, true) }

const maxSections = 100 // one inside another

// A compiler reads a pattern.
type compiler struct {
	scanner
	letters string // the pattern without its quoted parts
	parsing bool
}

func compile(pattern string, z *Zone, parsing bool) (*Pattern, error) {
	c := compiler{scanner: scanner{text: pattern}, letters: unquoted(pattern), parsing: parsing}
	if nesting(c.letters) > maxSections {
		return nil, sqlerr.New(sqlerr.LimitExceeded, "a datetime pattern may nest at most %d optional sections", maxSections)
	}
	p := &Pattern{elements: c.section(), zone: z}
	if err := c.check(pattern); err != nil {
		return nil, err
	}
	if !parsing && strings.Contains(c.letters, "z") {
		var known bool
		if p.title, known = titleOf(z); !known {
			return nil, sqlerr.Refuse("the pattern letter z in the time zone %s; VV writes its region, and XXX its offset", z)
		}
	}
	return p, nil
}

// section reads elements up to the end, or to a ].
func (c *compiler) section() (elements []element) {
	variable := -1 // the number that leaves digits for those that directly follow it
	for c.text != "" && c.text[0] != ']' {
		e := c.element()
		switch {
		case e.most == 0 || e.letter == 'S' && e.least < e.most:
			variable = -1
		case variable >= 0 && e.least == e.most:
			elements[variable].reserved += e.most
		default:
			if variable >= 0 {
				elements[variable].reserved = 0
			}
			variable = len(elements)
		}
		elements = append(elements, e)
	}
	return elements
}

func (c *compiler) element() element {
	first := c.text[0]
	switch {
	case c.take('['):
		defer c.take(']')
		return element{letter: '[', within: c.section()}
	case c.take('\''):
		return element{text: c.quoted()}
	}
	n := 1
	for n < len(c.text) && (isLetter(first) && c.text[n] == first || first >= 0x80 && c.text[n] >= 0x80) {
		n++
	}
	run := c.text[:n]
	c.text = c.text[n:]
	if isLetter(first) {
		return c.run(first, n)
	}
	c.require(!strings.Contains("#{}", run))
	return element{text: run}
}

// quoted reads what follows an opening quote. Two quotes stand for one.
func (c *compiler) quoted() string {
	var parts []string
	for more := true; more; more = c.take('\'') {
		part, rest, closed := strings.Cut(c.text, "'")
		c.require(closed)
		parts, c.text = append(parts, part), rest
	}
	if len(parts) == 1 && parts[0] == "" {
		return "'"
	}
	return strings.Join(parts, "'")
}

func (c *compiler) run(letter byte, count int) element {
	const anyDigits = 19
	e := element{letter: letter, count: count, field: letters[letter].field}
	c.require(count <= letters[letter].most && (letter != 'V' || count == 2) && (letter != 'O' || count == 1 || count == 4))
	if e.field == yearField && strings.Contains(c.letters, "G") {
		e.field = yearOfEra
	}
	switch {
	case c.failed || e.field == noField || e.field == offsetField:
	case letter == 'G' || letter == 'E' || letter == 'a' || count > 2 && words[e.field][0] != nil:
		e.names = words[e.field][count/4]
	case letter == 'S' && c.parsing:
		e.least, e.most = 1, count
	case letter == 'S':
		e.least, e.most = count, count
	case count == 1 || letter == 'y' && count > 2:
		e.least, e.most = count, anyDigits
	case letter == 'D':
		e.least, e.most = count, 3
	default:
		e.least, e.most = count, count
	}
	return e
}

// offsetForm returns the form of X, x or Z, unless it is one that begins with GMT.
func (e *element) offsetForm() (form offsetForm, gmt bool) {
	count := e.count
	if e.letter == 'O' || e.letter == 'Z' && count == 4 {
		return form, true
	}
	if e.letter == 'Z' && count < 4 {
		count = 2
	}
	form = offsetForms[count]
	if e.letter == 'X' || e.letter == 'Z' && count == 5 {
		form.zero = "Z"
	}
	return form, false
}

var offsetForms = [...]offsetForm{
	1: {"+00", false, 1, 2}, 2: {"+0000", false, 2, 2}, 3: {"+00:00", true, 2, 2}, 4: {"+0000", false, 2, 3}, 5: {"+00:00", true, 2, 3},
}
