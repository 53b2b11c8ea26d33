package streaming

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// keyFields are the parts of a key that options in the style of sort(1) pick.
type keyFields struct {
	Separator string
	Ranges    []keyRange
}

// A keyRange counts from 1. An end of 0 is that of the key, or of the field.
type keyRange struct {
	Field, Char       int
	EndField, EndChar int
	Numeric, Reverse  bool
}

var rangeSyntax = regexp.MustCompile(`^-k(\d{1,9})(?:\.(\d{1,9}))?[nr]*(?:,(\d{1,9})(?:\.(\d{1,9}))?[nr]*)?$`)

func parseKeyFields(options, separator string) (keyFields, error) {
	k := keyFields{Separator: separator}
	whole := keyRange{Field: 1, Char: 1}
	words := strings.Fields(options)
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "-k" && i+1 < len(words) {
			i++
			word += words[i]
		}
		numeric, reverse := strings.Contains(word, "n"), strings.Contains(word, "r")
		if word == "-n" || word == "-r" || word == "-nr" {
			whole.Numeric, whole.Reverse = whole.Numeric || numeric, whole.Reverse || reverse
			continue
		}
		parts := rangeSyntax.FindStringSubmatch(word)
		number := func(i int, otherwise string) int {
			n, _ := strconv.Atoi(cmp.Or(parts[i], otherwise)) // digits, and few
			return n
		}
		if parts == nil || number(1, "") == 0 || number(2, "1") == 0 {
			return k, fmt.Errorf("%q is not -n, -r, -nr or a range such as -k2,2nr or -k1.3,2, counted from 1", word)
		}
		k.Ranges = append(k.Ranges, keyRange{number(1, ""), number(2, "1"), number(3, "0"), number(4, "0"), numeric, reverse})
	}
	for i := range k.Ranges {
		if r := &k.Ranges[i]; !r.Numeric && !r.Reverse {
			r.Numeric, r.Reverse = whole.Numeric, whole.Reverse
		}
	}
	if len(k.Ranges) == 0 && len(words) > 0 {
		k.Ranges = []keyRange{whole}
	}
	return k, nil
}

// pick returns a range of key, unless its start is missing.
func (k *keyFields) pick(key string, r keyRange) (part string, found bool) {
	start, _, found := k.field(key, r.Field)
	start += r.Char - 1
	if !found || start >= len(key) {
		return "", false
	}
	end := len(key)
	if r.EndField > 0 {
		if from, length, found := k.field(key, r.EndField); found {
			end = min(from+cmp.Or(r.EndChar, length), end)
		}
	}
	return key[start:max(start, end)], true
}

// field places the nth field. With a separator of several bytes Hadoop misplaces all
// but the first, and so does this, or keys would land in other part files.
func (k *keyFields) field(key string, n int) (start, length int, found bool) {
	for ; ; n-- {
		length = strings.Index(key, k.Separator)
		switch {
		case length < 0 || key == "":
			return start, len(key), n == 1
		case n == 1:
			return start, length, true
		}
		start, key = start+length+len(k.Separator), key[length+1:]
	}
}
