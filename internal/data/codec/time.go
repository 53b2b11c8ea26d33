package codec

import (
	"encoding/binary"
	"sync"
	"time"
)

// appendTime keeps the zone's name, which time.Time's own encoding drops: date
// arithmetic across a change of clocks needs it.
func appendTime(dst []byte, t time.Time) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, uint64(t.Unix()))
	dst = binary.AppendUvarint(dst, uint64(t.Nanosecond()))
	if t.Location() == time.UTC {
		return append(dst, 0)
	}
	_, offset := t.Zone()
	dst = binary.LittleEndian.AppendUint32(append(dst, 1), uint32(offset))
	return appendText(dst, t.Location().String())
}

func (d *decoder) time(known *zones) time.Time {
	seconds, nanoseconds := d.take(8), d.uvarint()
	if nanoseconds >= 1e9 {
		d.fail("a time's nanoseconds exceed a second")
	}
	if d.err != nil {
		return time.Time{}
	}
	t := time.Unix(int64(binary.LittleEndian.Uint64(seconds)), int64(nanoseconds)).UTC()
	if !d.flag() {
		return t
	}
	offset, name := d.take(4), d.take(d.uvarint())
	if d.err != nil {
		return time.Time{}
	}
	return known.place(t, name, int(int32(binary.LittleEndian.Uint32(offset))))
}

// zones remembers locations, because loading one reads a file.
type zones struct {
	mu    sync.Mutex
	known map[zoneID]zone
}

type zoneID struct {
	name   string
	offset int
}

type zone struct{ named, fixed *time.Location }

// place puts t in the named zone if this machine agrees about its offset, and
// otherwise in a fixed one, so that the clock reads the same either way.
func (z *zones) place(t time.Time, name []byte, offset int) time.Time {
	const most = 4096
	z.mu.Lock()
	defer z.mu.Unlock()
	found, ok := z.known[zoneID{string(name), offset}]
	if !ok {
		found.fixed = time.FixedZone(string(name), offset)
		found.named = found.fixed
		if named, err := time.LoadLocation(string(name)); err == nil && named != time.UTC {
			found.named = named
		}
		if z.known == nil || len(z.known) == most {
			z.known = map[zoneID]zone{}
		}
		z.known[zoneID{string(name), offset}] = found
	}
	if _, here := t.In(found.named).Zone(); here == offset {
		return t.In(found.named)
	}
	return t.In(found.fixed)
}
