package calendar

import (
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
	"example.com/tandem/internal/testkit/property"
)

func TestDaysAgreeWithPackageTime(t *testing.T) {
	check := func(days int32) {
		want := time.Unix(int64(days)*(Day/Second), 0).UTC()
		year, month, day := Civil(days)
		back, ok := Date(year, month, day)
		if year != want.Year() || month != int(want.Month()) || day != want.Day() || Year(days) != year || back != days || !ok ||
			YearDay(days) != want.YearDay() || (Weekday(days)+1)%7 != int(want.Weekday()) {
			t.Fatalf("day %d is %d-%d-%d, want %v", days, year, month, day, want)
		}
		wantYear, wantWeek := want.ISOWeek()
		if year, week := Week(days); year != wantYear || week != wantWeek {
			t.Fatalf("%v is in week %d of %d", want, week, year)
		}
	}
	for _, start := range []int32{math.MinInt32 + 7, -800_000, -eraDays / 2, math.MaxInt32 - 7 - eraDays} {
		for i := range int32(eraDays) {
			check(start + i)
		}
	}
}

func TestMulAddIsExact(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		a, b, c := rapid.Int64().Draw(t, "a"), rapid.Int64().Draw(t, "b"), rapid.Int64().Draw(t, "c")
		want := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		want.Add(want, big.NewInt(c))
		if got, ok := MulAdd(a, b, c); ok != want.IsInt64() || ok && got != want.Int64() {
			t.Fatalf("got %d, %v, want %v", got, ok, want)
		}
	})
}

func TestZonesAgreeWithPackageTime(t *testing.T) {
	for _, name := range []string{"Africa/Casablanca", "America/St_Johns", "Asia/Kathmandu", "Australia/Lord_Howe", "Europe/Dublin", "Europe/Oslo", "Pacific/Apia"} {
		z, location := must(LoadZone(name)), must(time.LoadLocation(historyOf(name)))
		for at := time.Date(1800, 1, 1, 0, 0, 0, 0, location); at.Year() < 4000; at = at.Add(1_001 * time.Hour) {
			if _, want := at.Zone(); z.Offset(at.UnixMicro()) != int64(want)*Second {
				t.Fatalf("%s has the offset %d at %v", name, z.Offset(at.UnixMicro()), at)
			}
		}
	}
}

func TestEveryTimestampComesBackFromText(t *testing.T) {
	z := must(LoadZone("America/St_Johns"))
	const pattern = "yyyyyy-MM-dd HH:mm:ss.SSSSSSXXXXX"
	formatter, parser := must(Formatter(pattern, z)), must(Parser(pattern, UTC))
	property.Check(t, func(t *rapid.T) {
		instant := rapid.Int64().Draw(t, "instant")
		text := string(AppendTimestamp(nil, instant, UTC))
		if back, ok := ParseLocalTimestamp(text); back != instant || !ok {
			t.Fatalf("%s is read as %d, %v", text, back, ok)
		}
		text = string(formatter.Append(nil, instant))
		if back, err := parser.Parse(text); back != instant || err != nil {
			t.Fatalf("%s is read as %d, %v", text, back, err)
		}
	})
}

func TestEveryIntervalComesBackFromText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		v := columns.CalendarInterval{
			Months: rapid.Int32().Draw(t, "months"), Days: rapid.Int32().Draw(t, "days"), Microseconds: rapid.Int64().Draw(t, "micros"),
		}
		text := string(AppendCalendarInterval(nil, v))
		if back, err := ParseCalendarInterval(text); back != v || err != nil {
			t.Fatalf("%s is read as %v, %v", text, back, err)
		}
		typ, length := types.DayTime, v.Microseconds
		if typ.From = columns.IntervalField(rapid.IntRange(0, 5).Draw(t, "from")); typ.From <= columns.Month {
			typ.Kind, typ.To, length = columns.YearMonth, columns.Month, int64(v.Months)
		}
		text = string(AppendInterval(nil, length, typ))
		if back, err := ParseInterval(text, typ); back != length || err != nil {
			t.Fatalf("%s is read as %v, %v", text, back, err)
		}
	})
}

func TestWhatIsNotBuiltIsRefused(t *testing.T) {
	_, untitled := Formatter("z", must(LoadZone("Africa/Lagos")))
	_, generic := Formatter("v", UTC)
	_, unknown := must(Parser("HH[ z]", UTC)).Parse("10 WAT")
	_, deep := Parser(strings.Repeat("[", 1e6), UTC)
	for err, want := range map[error]string{
		untitled: sqlerr.NotImplemented, generic: sqlerr.NotImplemented, unknown: sqlerr.NotImplemented, deep: sqlerr.LimitExceeded,
	} {
		if err == nil || sqlerr.Class(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	z, buffer := must(LoadZone("Europe/Paris")), make([]byte, 0, 256)
	formatter, parser := must(Formatter("EEE d MMM y HH:mm z O", z)), must(Parser("y-M-d[ HH:mm] z", z))
	allocations := testing.AllocsPerRun(10, func() {
		instant, zoned := ParseTimestamp("2024-03-31 02:30:00.5 Asia/Tokyo", z)
		_, offset := ParseTimestamp("2024-03-31T02:30:00+05:30", z)
		_, err := parser.Parse("2024-3-31 PST")
		_, mismatch := parser.Parse("never")
		length, bad := ParseInterval("1 02:03:04", types.DayTime)
		if !zoned || !offset || err != nil || mismatch == nil || bad != nil {
			t.Fatal(zoned, offset, err, mismatch, bad)
		}
		AppendInterval(formatter.Append(AppendTimestamp(buffer, instant, z), instant), length, types.DayTime)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzText checks that no text or pattern panics, and that a date which is read is written the same way again.
func FuzzText(f *testing.F) {
	f.Add("2024-02-29 01:02:03.4 GMT+5:30", "yyyy-MM-dd[ HH:mm:ss.S O]")
	f.Add("interval -'1 2:3:4.5' day to second", "'o''clock' VV z X")
	f.Add("1 year -2.5 seconds", "G yMMdd D a h")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		if days, ok := ParseDate(text); ok {
			if back, _ := ParseDate(string(AppendDate(nil, days))); back != days {
				t.Errorf("day %d comes back as %d", days, back)
			}
		}
		instant, _ := ParseTimestamp(text, UTC)
		_, _ = ParseInterval(text, types.DayTime)
		_, _ = ParseCalendarInterval(text)
		if p, err := Formatter(pattern, UTC); err == nil {
			p.Append(nil, instant)
		}
		if p, err := Parser(pattern, UTC); err == nil {
			_, _ = p.Parse(text)
		}
	})
}

func BenchmarkYear(b *testing.B) {
	years := make([]int, columns.BatchRows)
	for b.Loop() {
		for i := range years {
			years[i] = Year(int32(i))
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
