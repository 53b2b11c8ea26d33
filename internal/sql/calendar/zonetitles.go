package calendar

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A title is what people call a zone's time, such as PST, in winter and in summer.
type title struct {
	short, long [2]string
	regions     []string // The title is read as the first.
}

func seasonal(winter, summer, place string, regions ...string) title {
	return title{[2]string{winter, summer}, [2]string{place + " Standard Time", place + " Daylight Time"}, regions}
}

func european(winter, summer, place string, regions ...string) title {
	return title{[2]string{winter, summer}, [2]string{place + " Standard Time", place + " Summer Time"}, regions}
}

// Java takes titles from Unicode's locale data, which tandem hasn't. These are the common
// ones, and a pattern that needs any other is refused.
var titles = []title{
	{[2]string{"UTC"}, [2]string{"Coordinated Universal Time"}, []string{"UTC", "Etc/UTC"}},
	{[2]string{"GMT"}, [2]string{"Greenwich Mean Time"}, []string{"GMT", "Etc/GMT"}},
	seasonal("PST", "PDT", "Pacific", "America/Los_Angeles", "America/Vancouver", "US/Pacific"),
	seasonal("MST", "MDT", "Mountain", "America/Denver", "America/Phoenix", "US/Mountain"),
	seasonal("CST", "CDT", "Central", "America/Chicago", "US/Central"),
	seasonal("EST", "EDT", "Eastern", "America/New_York", "America/Toronto", "US/Eastern"),
	seasonal("JST", "JDT", "Japan", "Asia/Tokyo"),
	seasonal("AEST", "AEDT", "Australian Eastern", "Australia/Sydney", "Australia/Melbourne"),
	seasonal("NZST", "NZDT", "New Zealand", "Pacific/Auckland"),
	european("WET", "WEST", "Western European", "Atlantic/Canary"),
	european("CET", "CEST", "Central European", "Europe/Paris", "Europe/Berlin", "Europe/Madrid", "Europe/Rome", "Europe/Zurich"),
	european("EET", "EEST", "Eastern European", "Europe/Bucharest", "Europe/Athens", "Europe/Helsinki"),
	// Java reads the short forms of these as other regions, so they are only written.
	{[2]string{"GMT", "BST"}, [2]string{"Greenwich Mean Time", "British Summer Time"}, []string{"", "Europe/London"}},
	seasonal("IST", "IDT", "India", "", "Asia/Kolkata", "Asia/Calcutta"),
	seasonal("CST", "CDT", "China", "", "Asia/Shanghai"),
}

// titleOf returns a zone's title, which for a fixed offset is its name.
func titleOf(z *Zone) (title, bool) {
	for _, t := range titles {
		if slices.Contains(t.regions, z.name) {
			return t, true
		}
	}
	names := [2]string{z.name, z.name}
	return title{short: names, long: names}, region(z.name) == nil
}

// A zoneWords gives the region for each word, in lower case, that a pattern's letter reads.
type zoneWords map[string]string

var (
	regionWords = sync.OnceValue(func() zoneWords { return wordsWith(func(title) [2]string { return [2]string{} }) })
	shortWords  = sync.OnceValue(func() zoneWords { return wordsWith(func(t title) [2]string { return t.short }) })
	longWords   = sync.OnceValue(func() zoneWords { return wordsWith(func(t title) [2]string { return t.long }) })
)

func wordsWith(forms func(title) [2]string) zoneWords {
	words := zoneWords{"z": "UTC"}
	for _, t := range titles {
		for _, word := range forms(t) {
			if word != "" && t.regions[0] != "" {
				words[strings.ToLower(word)] = t.regions[0]
			}
		}
	}
	return words
}

// zone reads an offset, which may follow UTC or GMT, a region's name, or else the longest of the words.
func (s *scanner) zone(words zoneWords) Zone {
	if s.takeWord("GMT0") {
		return Zone{}
	}
	if s.takeWord("UTC") || s.takeWord("GMT") || s.takeWord("UT") {
		ahead := *s
		offset := ahead.offset(isoOffset)
		if ahead.failed || !s.atSign() {
			return Zone{}
		}
		*s = ahead
		return Zone{offset: offset}
	}
	if s.atSign() {
		return Zone{offset: s.offset(isoOffset)}
	}
	name, length := s.longestWord(words)
	if written := regionAtStart(s.text); len(written) > length && shortIDs[written] == "" && region(written) != nil {
		name, length = written, len(written)
	}
	if length == 0 {
		s.failed = true
		return Zone{}
	}
	s.text = s.text[length:]
	return *region(name)
}

// longestWord returns the region of the longest word that the text starts with, and that word's length.
func (s *scanner) longestWord(words zoneWords) (name string, length int) {
	var lower [40]byte // longer than any word
	n := copy(lower[:], s.text)
	for i, b := range lower[:n] {
		if isLetter(b) {
			lower[i] |= 0x20
		}
	}
	for ; n > 0; n-- {
		if name, found := words[string(lower[:n])]; found {
			return name, n
		}
	}
	return "", 0
}

// regionAtStart returns as much of the text as could be a name such as Europe/Paris.
func regionAtStart(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/_+-", r)
	})
	return text[:len(text)-len(rest)]
}
