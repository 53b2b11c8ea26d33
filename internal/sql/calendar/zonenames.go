package calendar

import (
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for a machine that has no database of zones

	"example.com/tandem/internal/sql/sqlerr"
)

// regions has the regions that have been read, by name.
var regions = struct {
	sync.RWMutex
	byName map[string]*Zone
}{byName: map[string]*Zone{}}

// regionName leaves out what Go takes for a zone and Java doesn't, such as Local and right/UTC.
var regionName = regexp.MustCompile(`^([A-Z][\w+-]*/)*[A-Z][\w+-]*$`)

// region returns the region of a name, or nil.
func region(name string) *Zone {
	regions.RLock()
	z := regions.byName[name]
	regions.RUnlock()
	if z != nil || !regionName.MatchString(name) || name == "Local" || name == "Factory" || name == "ROC" {
		return z
	}
	location, err := time.LoadLocation(historyOf(name))
	if err != nil {
		return nil
	}
	z = readRegion(location)
	z.name = strings.Clone(name)
	regions.Lock()
	defer regions.Unlock()
	regions.byName[z.name] = z
	return z
}

func readRegion(location *time.Location) *Zone {
	offsetAt := func(t time.Time) int64 {
		_, seconds := t.Zone()
		return int64(seconds) * Second
	}
	t := time.Date(1000, 1, 1, 0, 0, 0, 0, location)
	z := &Zone{offset: offsetAt(t)}
	for t.UnixMicro() < horizon+Day {
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(t) { // Go ends a leap year's last period a day early.
			end = t.Add(24 * time.Hour)
		}
		if before, after := offsetAt(t), offsetAt(end); before != after || t.IsDST() != end.IsDST() {
			z.transitions = append(z.transitions, transition{end.UnixMicro(), after, end.UnixMicro() + max(before, after), end.IsDST()})
		}
		t = end
	}
	return z
}

// shortIDs are the abbreviations that Java takes for zones.
var shortIDs = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
	"ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
	"CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
	"EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "EST": "-05:00", "HST": "-10:00", //nolint:misspell // It is Java's id.
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia",
	"MST": "-07:00", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
	"SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}

// LoadZone returns the zone of a region, an offset such as +05:30 or GMT-8, or a short id such as PST.
func LoadZone(name string) (*Zone, error) {
	z, ok := findZone(name)
	if !ok {
		return nil, sqlerr.New("INVALID_TIMEZONE",
			"%q is no time zone; give a region such as America/Los_Angeles, or an offset from -18:00 to +18:00", name)
	}
	if z.name == "" {
		prefix, _ := cutOffsetPrefix(name)
		z.name = prefix
		if z.offset != 0 || prefix == "" {
			z.name += string(appendOffset(nil, z.offset, isoOffset))
		}
	}
	return &z, nil
}

// findZone doesn't allocate, and so leaves a fixed offset unnamed.
func findZone(name string) (Zone, bool) {
	if full, found := shortIDs[name]; found {
		name = full
	}
	prefix, rest := cutOffsetPrefix(name)
	switch {
	case name == "Z", prefix != "" && rest == "":
		return Zone{}, true
	case rest != "" && (rest[0] == '+' || rest[0] == '-'):
		offset, ok := parseOffset(rest)
		return Zone{offset: offset}, ok
	}
	if z := region(name); z != nil {
		return *z, true
	}
	return Zone{}, false
}

func cutOffsetPrefix(name string) (prefix, rest string) {
	for _, prefix := range [...]string{"UTC", "GMT", "UT"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			return prefix, rest
		}
	}
	return "", name
}
