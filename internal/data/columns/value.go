package columns

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// These methods give one value at a time, for what isn't worth a loop for each type.

// Whole returns the whole number that holds value i: an integer, a decimal's digits, or
// a count of days or of a time's units.
func (v *Vector) Whole(i int) Int128 {
	switch v.Type.Kind {
	case Int8:
		return Widen(int64(Values[int8](v)[i]))
	case Int16:
		return Widen(int64(Values[int16](v)[i]))
	case Int32, Date, YearMonth:
		return Widen(int64(Values[int32](v)[i]))
	case Uint8:
		return Int128{Low: uint64(v.Data[i])}
	case Uint16:
		return Int128{Low: uint64(Values[uint16](v)[i])}
	case Uint32:
		return Int128{Low: uint64(Values[uint32](v)[i])}
	case Uint64:
		return Int128{Low: Values[uint64](v)[i]}
	case Decimal:
		if v.Type.Precision > narrowPrecision {
			return Values[Int128](v)[i]
		}
	}
	return Widen(Values[int64](v)[i])
}

// Float returns the float that is nearest to value i of any kind of number.
func (v *Vector) Float(i int) float64 {
	switch v.Type.Kind {
	case Float32:
		return float64(Values[float32](v)[i])
	case Float64:
		return Values[float64](v)[i]
	}
	return v.Whole(i).DecimalFloat(v.Type.Scale)
}

// SecondsPerDay is the length of a Date's unit.
const SecondsPerDay = 24 * 60 * 60

// Instant returns value i of a Date or of either kind of timestamp, in UTC.
func (v *Vector) Instant(i int) time.Time {
	if v.Type.Kind == Date {
		return time.Unix(int64(Values[int32](v)[i])*SecondsPerDay, 0).UTC()
	}
	units, perSecond := Values[int64](v)[i], int64(time.Second/v.Type.Unit)
	return time.Unix(units/perSecond, units%perSecond*int64(v.Type.Unit)).UTC()
}

// localLayout is RFC 3339 with no zone.
const localLayout = "2006-01-02T15:04:05.999999999"

// Spell returns value i as text. It must be neither null nor nested.
func (v *Vector) Spell(i int) string {
	switch kind := v.Type.Kind; {
	case kind.Bytes():
		return v.Text(i)
	case kind == Bool:
		return strconv.FormatBool(Bitmap(v.Data).Get(i))
	case kind.Float():
		return strconv.FormatFloat(v.Float(i), 'f', -1, 8*v.Type.Width())
	case kind == Date:
		return v.Instant(i).Format(time.DateOnly)
	case kind == Timestamp:
		return v.Instant(i).Format(time.RFC3339Nano)
	case kind == LocalTimestamp:
		return v.Instant(i).Format(localLayout)
	case kind == Time:
		return v.Instant(i).Format("15:04:05.999999999")
	}
	whole := v.Whole(i)
	if small, fits := whole.Int64(); fits && v.Type.Scale == 0 {
		return strconv.FormatInt(small, 10)
	}
	return whole.DecimalText(v.Type.Scale)
}

// Any returns value i as nil, a bool, int64, uint64, float64, json.Number (a decimal),
// string, []byte, time.Time, time.Duration (a time of day), []any or map[string]any.
// A Map is a list of its entries, each with a key and a value.
func (v *Vector) Any(i int) any {
	switch kind := v.Type.Kind; {
	case v.IsNull(i):
		return nil
	case kind == Bool:
		return Bitmap(v.Data).Get(i)
	case kind.Unsigned():
		return v.Whole(i).Low
	case kind.Integer():
		return int64(v.Whole(i).Low)
	case kind.Float():
		return v.Float(i)
	case kind == Decimal:
		return json.Number(v.Spell(i))
	case kind == String:
		return v.Text(i)
	case kind == Binary:
		return []byte(v.Text(i))
	case kind.Instant():
		return v.Instant(i)
	case kind == Time:
		return time.Duration(Values[int64](v)[i]) * v.Type.Unit
	case kind == Struct:
		fields := make(map[string]any, len(v.Children))
		for j, child := range v.Children {
			fields[v.Type.Fields[j].Name] = child.Any(i)
		}
		return fields
	}
	elements := make([]any, v.Offsets[i+1]-v.Offsets[i])
	for j := range elements {
		elements[j] = v.Children[0].Any(int(v.Offsets[i]) + j)
	}
	return elements
}

// A ValueError is a value that a format can't hold.
type ValueError struct{ Column, Problem string }

func (e *ValueError) Error() string { return fmt.Sprintf("column %q %s", e.Column, e.Problem) }
