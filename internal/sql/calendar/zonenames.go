package calendar

import (
	"archive/zip"
	_ "embed" // for the database of zones
	"io/fs"
	"strings"
	"sync"
	"time"

	"example.com/tandem/internal/sql/sqlerr"
)

// tzdata is Go's build of the IANA database, which is in the public domain. Package time/tzdata
// has the same, but yields to each machine's own files, and then trackers could disagree.
//
//go:generate cp $GOROOT/lib/time/zoneinfo.zip .
//go:embed zoneinfo.zip
var tzdata string

// regions has a function for each region's name, which reads the region once.
var regions = sync.OnceValue(func() map[string]func() *Zone {
	archive := must(zip.NewReader(strings.NewReader(tzdata), int64(len(tzdata))))
	byName := map[string]func() *Zone{}
	add := func(name, file string) {
		byName[name] = sync.OnceValue(func() *Zone {
			return readRegion(must(time.LoadLocationFromTZData(name, must(fs.ReadFile(archive, file)))))
		})
	}
	for _, file := range archive.File {
		add(file.Name, file.Name)
	}
	for file, names := range merged {
		for _, name := range names {
			add(name, file)
		}
	}
	// Java has neither of these.
	delete(byName, "Factory")
	delete(byName, "ROC")
	return byName
})

func must[T any](value T, err error) T {
	if err != nil {
		panic("calendar: the embedded time zones are damaged: " + err.Error())
	}
	return value
}

func readRegion(location *time.Location) *Zone {
	offsetAt := func(t time.Time) int64 {
		_, seconds := t.Zone()
		return int64(seconds) * Second
	}
	t := time.Date(1000, 1, 1, 0, 0, 0, 0, location)
	z := &Zone{name: location.String(), offset: offsetAt(t)}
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
	if read := regions()[name]; read != nil {
		return *read(), true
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
