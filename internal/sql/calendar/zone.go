package calendar

import "math"

// A Zone is a time zone: a fixed offset, or a region's history of them.
type Zone struct {
	name        string
	offset      int64 // before the first transition
	transitions []transition
}

// A transition is a change of a region's offset.
type transition struct {
	instant, offset int64
	// local is the first reading of the clock that means the new offset. Readings in a gap
	// or an overlap mean the old one.
	local  int64
	summer bool
}

// UTC is the zone whose clocks show the instant.
var UTC = &Zone{name: "UTC"}

// A region's transitions are listed up to the horizon, in 2570. The last era before it repeats for ever.
const (
	era     = eraDays * Day
	horizon = era + era/2
)

// String returns the zone's name as Java writes it.
func (z *Zone) String() string { return z.name }

// Offset returns how far the zone's clocks are ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if z.transitions == nil {
		return z.offset
	}
	return z.search(instant, false).offset
}

// localOffset returns the offset that a reading of the clock means.
func (z *Zone) localOffset(local int64) int64 {
	if z.transitions == nil {
		return z.offset
	}
	return z.search(local, true).offset
}

// search returns the last transition at or before an instant, or a reading of the clock.
func (z *Zone) search(t int64, local bool) transition {
	if t >= horizon {
		t = horizon - era + (t-horizon)%era
	}
	last := transition{offset: z.offset}
	for rest := z.transitions; len(rest) > 0; {
		middle := len(rest) / 2
		start := rest[middle].instant
		if local {
			start = rest[middle].local
		}
		if start <= t {
			last, rest = rest[middle], rest[middle+1:]
		} else {
			rest = rest[:middle]
		}
	}
	return last
}

// ToLocal returns what the zone's clocks show at an instant. Within a day of the ends of
// the range it may wrap round, which Split never does.
func (z *Zone) ToLocal(instant int64) int64 { return instant + z.Offset(instant) }

// ToInstant returns when the zone's clocks show a local timestamp. A time that they skip is
// moved later by the length of the gap, and of one that they show twice it takes the first.
// Within a day of the ends of the range it may wrap round, which Join reports.
func (z *Zone) ToInstant(local int64) int64 { return local - z.localOffset(local) }

// Split returns the zone's date and clock at an instant.
func (z *Zone) Split(instant int64) (days int32, clock int64) {
	clock = floorMod(instant, Day) + z.Offset(instant)
	return int32(FloorDiv(instant, Day) + FloorDiv(clock, Day)), floorMod(clock, Day)
}

// Join is ToInstant for a date and a clock. It fails on overflow.
func (z *Zone) Join(days int32, clock int64) (int64, bool) {
	const most = math.MaxInt64/Day - 2
	local := min(max(int64(days), -most), most)*Day + clock
	if days > most {
		local += (int64(days)-most)%eraDays*Day - era
	}
	return MulAdd(int64(days), Day, clock-z.localOffset(local))
}

// Move is Join for a date and a clock that were computed from an instant. Of a time that is
// shown twice it takes the one with that instant's offset.
func (z *Zone) Move(from int64, days int32, clock int64) (int64, bool) {
	offset := z.Offset(from)
	if instant, ok := MulAdd(int64(days), Day, clock-offset); ok && z.Offset(instant) == offset {
		return instant, true
	}
	return z.Join(days, clock)
}

// Midnight returns the first instant of a date. It fails on overflow.
func (z *Zone) Midnight(days int32) (int64, bool) {
	instant, ok := z.Join(days, 0)
	if !ok || z.transitions == nil || z.ToLocal(instant)%Day == 0 {
		return instant, ok
	}
	// Midnight was skipped, by a gap that may have begun before it.
	for offset := z.Offset(instant); z.Offset(instant-Second) == offset; {
		instant -= Second
	}
	return instant, true
}

// Add adds months and then days to the zone's date, and then elapsed time. It fails on overflow.
func (z *Zone) Add(instant int64, months, days int32, micros int64) (int64, bool) {
	ok := true
	if months != 0 {
		date, clock := z.Split(instant)
		date, fits := AddMonths(date, months)
		instant, ok = z.Move(instant, date, clock)
		ok = ok && fits
	}
	if days != 0 && ok {
		date, clock := z.Split(instant)
		date, fits := Narrow(int64(date) + int64(days))
		instant, ok = z.Move(instant, date, clock)
		ok = ok && fits
	}
	instant, fits := MulAdd(micros, 1, instant)
	return instant, ok && fits
}
