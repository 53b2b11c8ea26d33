package javaregex

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const spaces = " \t\n\v\f\r"

// The classes that a letter names, in Go's syntax. The same letter in upper case is their opposite.
var letterClasses = map[rune]string{
	'd': `0-9`, 's': spaces, 'w': `\w`, 'v': `\v\f` + lineEnds,
	'h': ` \t\x{a0}\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}`,
}

var posixClasses = []string{"Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space"}

var (
	alphabetic = []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase}
	// properties are those that follow Is, in lower case.
	properties = map[string][]*unicode.RangeTable{
		"alphabetic": alphabetic, "letter": {unicode.L}, "digit": {unicode.Nd}, "punctuation": {unicode.P}, "control": {unicode.Cc},
		"whitespace": {unicode.White_Space}, "white_space": {unicode.White_Space}, "ideographic": {unicode.Ideographic},
		"word": slices.Concat(alphabetic, []*unicode.RangeTable{unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control}),
	}
	// unicodeLetterClasses are the properties that the flag U puts in place of some letterClasses.
	unicodeLetterClasses = map[rune]string{'d': "digit", 's': "whitespace", 'w': "word"}

	propertyName = regexp.MustCompile(`^(?:\{([^}]+)\}|([^{]))`)
)

// namedClass reads the escape that begins with a backslash and r, if it stands for a class.
func (t *translator) namedClass(r rune) (c class, is bool) {
	switch lower := r | ' '; {
	case !isLetter(r):
		return nil, false
	case lower == 'p':
		c = t.property()
	case t.has(unicodeClasses) && unicodeLetterClasses[lower] != "":
		c = tableClass(properties[unicodeLetterClasses[lower]]...)
	case letterClasses[lower] != "":
		c = goClass(letterClasses[lower])
	default:
		return nil, false
	}
	if unicode.IsUpper(r) {
		return c.negated(), true
	}
	return c, true
}

func (t *translator) property() class {
	written := t.match(propertyName)
	if written == nil {
		t.fail(`a \p with no name`)
		return nil
	}
	name := written[1] + written[2]
	if slices.Contains(posixClasses, name) && !t.has(unicodeClasses) {
		if t.has(ignoreCase) && (name == "Lower" || name == "Upper") {
			name = "Alpha"
		}
		return goClass("[:" + strings.ToLower(name) + ":]")
	}
	category := cutAny(name, "Is", "gc=", "general_category=")
	if t.has(ignoreCase) && (category == "Lu" || category == "Ll" || category == "Lt") {
		return tableClass(unicode.Lu, unicode.Ll, unicode.Lt)
	}
	if table := unicode.Categories[category]; table != nil {
		return tableClass(table)
	}
	if tables := properties[strings.ToLower(category)]; tables != nil && strings.HasPrefix(name, "Is") {
		return tableClass(tables...)
	}
	for script, table := range unicode.Scripts {
		if bare := cutAny(name, "Is", "sc=", "script="); bare != name && strings.EqualFold(bare, script) {
			return tableClass(table)
		}
	}
	t.refuse(`the class \p{` + name + `}`)
	return nil
}

// cutAny removes the first of the prefixes that s has.
func cutAny(s string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(s, prefix); found {
			return rest
		}
	}
	return s
}

// goClass returns the class that Go's syntax has between brackets.
func goClass(members string) (c class) {
	tree, err := syntax.Parse("["+members+"]", syntax.Perl)
	if err != nil {
		panic(err)
	}
	for ends := range slices.Chunk(tree.Rune, 2) {
		c = append(c, [2]rune(ends))
	}
	return c
}

func tableClass(tables ...*unicode.RangeTable) (c class) {
	add := func(low, high, stride rune) {
		if stride == 1 {
			c = append(c, [2]rune{low, high})
			return
		}
		for r := low; r <= high; r += stride {
			c = append(c, [2]rune{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return c
}
