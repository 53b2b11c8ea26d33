package source

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/tandem/internal/sql/sqlerr"
)

// options are those of a table or a destination. A format asks for all that it knows, to read
// or to write, and check then refuses any other.
type options struct {
	given map[string]string
	zone  string
	known []string
	err   error // the first value that is wrong
}

func newOptions(given map[string]string, zone string) *options {
	o := &options{given: map[string]string{}}
	for name, value := range given {
		o.given[strings.ToLower(name)] = value
	}
	o.zone = o.text("timeZone", zone)
	return o
}

// accept allows options that the format itself needn't act on.
func (o *options) accept(names ...string) { o.known = append(o.known, names...) }

func (o *options) lookup(name string) (value string, given bool) {
	o.accept(name)
	value, given = o.given[strings.ToLower(name)]
	return value, given
}

func (o *options) text(name, otherwise string) string {
	if value, given := o.lookup(name); given {
		return value
	}
	return otherwise
}

func (o *options) flag(name string, otherwise bool) bool {
	value, given := o.lookup(name)
	if !given {
		return otherwise
	}
	truth := strings.EqualFold(value, "true")
	if !truth && !strings.EqualFold(value, "false") {
		o.fail(sqlerr.New("INVALID_OPTIONS", "the option %s is true or false, and not '%s'", name, value))
	}
	return truth
}

// oneOf returns an option's value in lower case, or the first choice if it isn't given.
func (o *options) oneOf(name string, choices ...string) string {
	value := strings.ToLower(o.text(name, choices[0]))
	if !slices.Contains(choices, value) {
		o.fail(sqlerr.Refuse("the value %q of the option %s; it has %q", o.text(name, ""), name, slices.DeleteFunc(choices, func(c string) bool { return c == "" })))
	}
	return value
}

// onlyAs allows some options to be given only the value that they have by default.
func (o *options) onlyAs(value string, names ...string) {
	for _, name := range names {
		o.oneOf(name, value)
	}
}

// character returns an option that is one ASCII character, or 0 if it is empty.
func (o *options) character(name, otherwise string) byte {
	value := o.text(name, otherwise)
	if len(value) > 1 {
		o.fail(sqlerr.Refuse("the value %q of the option %s; it takes one ASCII character", value, name))
	}
	return (value + "\x00")[0]
}

func (o *options) fail(err error) { o.err = cmp.Or(o.err, err) }

func (o *options) check(format string) error {
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		if !slices.ContainsFunc(o.known, func(known string) bool { return strings.EqualFold(known, name) }) {
			return sqlerr.Refuse("the option %s for %s%s", name, format, sqlerr.Nearest(name, o.known))
		}
	}
	return o.err
}
