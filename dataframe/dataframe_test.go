package dataframe_test

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tandem/cachedengine"
	"example.com/tandem/dataframe"
	"example.com/tandem/formats"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func onBothEngines(t *testing.T, test func(*testing.T, *dataframe.Session, dataframe.Engine)) {
	app := tandemtest.App(t)
	for name, engine := range map[string]dataframe.Engine{"cached": dataframe.Cached, "mapreduce": dataframe.MapReduce} {
		t.Run(name, func(t *testing.T) { test(t, dataframe.NewSession(app, engine), engine) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collect[T any](t *testing.T, f dataframe.Frame) []T {
	t.Helper()
	rows, err := dataframe.Collect[T](t.Context(), f)
	must(t, err)
	return rows
}

// expect compares a frame with its columns' names and its rows, as in "a b: {1, 2} {3, 4}".
func expect(t *testing.T, f dataframe.Frame, want string) {
	t.Helper()
	schema, err := f.Schema(t.Context())
	must(t, err)
	var names []string
	for _, column := range schema {
		names = append(names, column.Name)
	}
	if got := strings.Join(names, " ") + ": " + strings.Join(collect[string](t, f.Select("CAST(struct(*) AS string)")), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTransformations(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *dataframe.Session, _ dataframe.Engine) {
		farms := s.Table("testdata/farms.csv")
		rice := farms.Where("crop = ?", "rice").Select("district", "year", "tonnes")
		states := s.SQL("VALUES ('Agra', 'UP'), ('Pune', :state) AS t(district, state)", sql.Named("state", "MH"))

		expect(t, rice.WithColumn("YEAR", "year + ?", 1).WithColumn("a b", "year * 2"), "district YEAR tonnes a b: {Agra, 2022, 90, 4044}")
		expect(t, farms.GroupBy("year % 2 AS odd", "7 AS seven").Agg("count(*) AS n").OrderBy("odd DESC"), "odd seven n: {1, 7, 3} {0, 7, 3}")
		expect(t, farms.Where("false").GroupBy().Agg("count(*)"), "count(1): {0}")
		expect(t, farms.Select("district").OrderBy("tonnes DESC").Limit(3), "district: {Karnal} {Karnal} {Agra}")
		expect(t, rice.JoinUsing(states, dataframe.Full, "district").OrderBy("state"), "district year tonnes state: {Pune, null, null, MH} {Agra, 2021, 90, UP}")
		expect(t, states.As("s").Join(farms.As("f"), dataframe.Anti, "s.district = f.district"), "district state: {Pune, MH}")
		expect(t, rice.Union(rice).Union(rice).Select("tonnes"), "tonnes: {90} {90} {90}")
		expect(t, rice.Union(rice).Distinct().Select("tonnes"), "tonnes: {90}")

		must(t, rice.CreateView(t.Context(), "v"))
		must(t, s.SQL("SELECT tonnes + 1 AS tonnes FROM v").CreateView(t.Context(), "V"))
		expect(t, s.SQL("TABLE v"), "tonnes: {91}")

		out := dataframe.Output{Dir: filepath.Join(t.TempDir(), "out"), PartitionBy: []string{"YEAR"}}
		must(t, rice.Write(t.Context(), out))
		if rice.Write(t.Context(), out) == nil {
			t.Error("a second write to the folder succeeded")
		}
		out.Mode = dataframe.Append
		must(t, rice.Write(t.Context(), out))
		expect(t, s.Table(out.Dir), "district tonnes year: {Agra, 90, 2021} {Agra, 90, 2021}")
	})
}

func TestF45ASelfJoinKeepsItsSidesApart(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *dataframe.Session, _ dataframe.Engine) {
		wheat := s.Table("testdata/farms.csv").Where("crop = 'wheat'")
		for _, all := range []dataframe.Frame{wheat, wheat.Cache()} {
			later := all.Where("year = 2021")
			pairs := all.As("a").Join(later.As("b"), dataframe.Inner, "a.district = b.district AND a.year < b.year")
			expect(t, pairs.Select("a.tonnes AS before", "b.tonnes AS after").OrderBy("before"), "before after: {300, 500} {900, 1000}")
			expect(t, pairs.WithColumn("gain", "b.tonnes - a.tonnes").Where("gain > 100").Select("b.year", "a.year"), "year year: {2021, 2020}")
			if _, err := all.Join(later, dataframe.Inner, "year < year").Count(t.Context()); dataframe.ErrorClass(err) != "AMBIGUOUS_REFERENCE" {
				t.Errorf("a name of both sides gave %v", err)
			}
		}
	})
}

func TestF46RandomSplitSurvivesALostTracker(t *testing.T) {
	const rows, copies = 4000, 2
	cluster := clustertest.Start(t, 2)
	s := dataframe.NewSession(cluster.App(), dataframe.Cached)
	grouped := s.SQL("SELECT id % ? AS id, sum(id / 7) AS x FROM range(?) GROUP BY 1", rows, 10*rows)
	parts, err := grouped.Union(grouped).RandomSplit(t.Context(), 7, 3, 1)
	must(t, err)

	first := collect[int64](t, parts[0].Select("id"))
	cluster.Trackers()[0].Kill()
	must(t, s.Exec(t.Context(), "SET spark.sql.shuffle.partitions = 3"))
	second := collect[int64](t, parts[1].Select("id"))

	for i, id := range slices.Sorted(slices.Values(slices.Concat(first, second))) {
		if id != int64(i/copies) {
			t.Fatalf("row %d is in both parts or in neither", i/copies)
		}
	}
	if len(first)+len(second) != copies*rows || math.Abs(float64(len(first))/(copies*rows)-0.75) > 0.03 {
		t.Errorf("the parts have %d and %d rows", len(first), len(second))
	}
	if !slices.ContainsFunc(second, func(id int64) bool { return slices.Contains(first, id) }) {
		t.Error("equal rows always went to the same part")
	}
}

func TestRandomRowsAreTheSameInEachAction(t *testing.T) {
	s := dataframe.NewSession(tandemtest.App(t), dataframe.Cached)
	drawn := s.SQL("FROM range(2000)").Sample(0.5, 1).WithColumn("r", "rand()").Select("r")
	first := collect[float64](t, drawn)
	if !slices.Equal(first, collect[float64](t, drawn)) || len(first) < 900 || len(first) > 1100 {
		t.Errorf("the sample has %d rows, or changed", len(first))
	}
}

// The expected fit was computed apart from tandem, in exact arithmetic.
const leastSquares = `
	WITH farms AS (SELECT Production / Area AS y, ANNUAL AS rain, Crop_Year AS year FROM rice),
	moments AS (
		SELECT count(*) AS n, avg(y) AS y, avg(rain) AS rain, avg(year) AS year, var_pop(rain) AS rr, var_pop(year) AS tt,
			covar_pop(rain, year) AS rt, covar_pop(rain, y) AS ry, covar_pop(year, y) AS ty
		FROM farms)
	SELECT n, (ry * tt - ty * rt) / (rr * tt - rt * rt) AS per_mm, (ty * rr - ry * rt) / (rr * tt - rt * rt) AS per_year,
		y - per_mm * rain - per_year * year AS intercept
	FROM moments`

func TestLeastSquaresOfRealDistricts(t *testing.T) {
	path := testenv.Data(t, "rice_district_with_rainfall.csv")
	onBothEngines(t, func(t *testing.T, s *dataframe.Session, engine dataframe.Engine) {
		rice := s.Table(path).Cache()
		must(t, rice.CreateView(t.Context(), "rice"))
		fit := collect[struct{ N, Intercept, PerMM, PerYear float64 }](t, s.SQL(leastSquares))[0]
		for _, pair := range [][2]float64{{fit.N, 14731}, {fit.Intercept, -53.0191391198991}, {fit.PerMM, -0.000174648418119155}, {fit.PerYear, 0.0275326899468178}} {
			if math.Abs(pair[0]/pair[1]-1) > 1e-9 {
				t.Errorf("got %v, want %v", pair[0], pair[1])
			}
		}

		bytesToCountDistricts := func() (read int64) {
			ctx := driver.Observe(t.Context(), func(job *driver.Result) {
				for _, attempt := range job.Winners {
					read += attempt.Meter.Counters[meter.InputBytes]
				}
			})
			if n, err := rice.Select("State_Name", "District_Name").Distinct().Count(ctx); n != 631 {
				t.Errorf("there are %d districts: %v", n, err)
			}
			return read
		}
		if read := bytesToCountDistricts(); (read == 0) != (engine == dataframe.Cached) {
			t.Errorf("a second question read %d bytes", read)
		}
		must(t, rice.Uncache(t.Context()))
		if bytesToCountDistricts() == 0 {
			t.Error("the uncached table read nothing")
		}
	})
}

type plot struct {
	ID      uint32
	Owner   string
	Sown    time.Time
	Rain    formats.Optional[float64]
	Crops   []string
	Stocks  map[string]int64
	Nearest *struct{ Well, Road int16 }
}

var (
	plots       = cachedengine.Define("plots", func(all []plot) cachedengine.Data[plot] { return cachedengine.FromSlice(all, 3) })
	plotRecords = dataframe.DefineRecords[plot]("plot records")
)

func TestDatasetsBecomeFramesAndBack(t *testing.T) {
	var all []plot
	for i := range 10_000 {
		p := plot{ID: math.MaxUint32 - uint32(i), Owner: fmt.Sprint("owner ", i%7), Sown: time.UnixMicro(int64(i) * 1_000_001).UTC()}
		if i%2 == 1 {
			p.Rain, p.Crops, p.Stocks = formats.Optional[float64]{Value: 0.5, Valid: true}, []string{"rice", p.Owner}, map[string]int64{"seed": int64(i)}
			p.Nearest = &struct{ Well, Road int16 }{1, int16(i)}
		}
		all = append(all, p)
	}
	app := tandemtest.App(t)
	frame := plotRecords.Frame(dataframe.NewSession(app, dataframe.Cached), plots.New(app, all))
	expect(t, frame.GroupBy().Agg("sum(rain) AS rain", "max(nearest.road) AS road", "max(id) AS id"), "rain road id: {2500.0, 9999, 4294967295}")

	back, err := plotRecords.Dataset(t.Context(), frame.OrderBy("id DESC"))
	must(t, err)
	got, _, err := back.Collect(t.Context())
	must(t, err)
	if !reflect.DeepEqual(got, all) {
		t.Errorf("%d records came back, starting with %+v", len(got), got[:2])
	}
	type road struct{ Nearest struct{ Road int } }
	if got := collect[road](t, frame.Where("nearest.road = 5")); len(got) != 1 || got[0].Nearest.Road != 5 {
		t.Errorf("a part of a struct is %v", got)
	}
	if err := plotRecords.Frame(dataframe.NewSession(app, dataframe.MapReduce), plots.New(app, all)).Err(); dataframe.ErrorClass(err) != "NOT_IMPLEMENTED" {
		t.Errorf("a dataset on MapReduce gave %v", err)
	}
}

func TestArgumentsStayValues(t *testing.T) {
	s := dataframe.NewSession(tandemtest.App(t), dataframe.Cached)
	text, when := `' OR 1=1; -- \ ?`, time.Date(2020, 1, 2, 3, 4, 5, 6000, time.UTC)
	got := collect[map[string]any](t, s.SQL("SELECT ? a, '?' b, ? c, ? d, ? e, ? f, ? g LIMIT ?", text, when, nil, []byte{255}, []int{1, 2}, 1<<40, 1))
	want := map[string]any{"a": text, "b": "?", "c": when, "d": nil, "e": []byte{255}, "f": []any{int64(1), int64(2)}, "g": int64(1 << 40)}
	if !reflect.DeepEqual(got[0], want) {
		t.Errorf("got %v, want %v", got[0], want)
	}
}

func TestAllStopsWithItsLoop(t *testing.T) {
	s := dataframe.NewSession(tandemtest.App(t), dataframe.Cached)
	next := int64(0)
	for id, err := range dataframe.All[int64](t.Context(), s.SQL("FROM range(1000000)")) {
		if id != next || err != nil {
			t.Fatalf("row %d is %d: %v", next, id, err)
		}
		if next++; next == 10_000 {
			return
		}
	}
	t.Errorf("there were only %d rows", next)
}

func failure[T any](f dataframe.Frame) error {
	_, err := dataframe.Collect[T](context.Background(), f)
	return err
}

func TestMistakesAreNamed(t *testing.T) {
	app := tandemtest.App(t)
	s := dataframe.NewSession(app, dataframe.Cached)
	one := s.SQL("SELECT 1 AS tonnes, CAST(NULL AS int) AS rain")
	for want, err := range map[string]error{
		"PARSE_SYNTAX_ERROR":       failure[int](one.Where("1 +").Select("tonnes").Cache()),
		"did you mean":             failure[int](one.Select("tones")),
		"has no argument":          failure[int](one.Where("tonnes = ?")),
		"no marker for argument":   failure[int](one.Where("tonnes = ?", 1, 2)),
		"can't be a chan int":      failure[int](one.Where("tonnes = ?", make(chan int))),
		"different sessions":       failure[int](one.Union(dataframe.NewSession(app, dataframe.Cached).SQL("SELECT 1, 2"))),
		"from no session":          failure[int](dataframe.Frame{}.Limit(1)),
		"Exec runs":                failure[int](s.SQL("DROP VIEW v")),
		"has 2 columns":            failure[int](one),
		`no column "Area"`:         failure[struct{ Area *int }](one),
		"is null":                  failure[struct{ Rain int }](one),
		"two have one name":        failure[map[string]any](one.Select("rain", "rain")),
		"has an interval":          failure[any](one.Select("INTERVAL 1 DAY")),
		"MISSING_GROUP_BY":         failure[int](one.WithColumn("x", "sum(rain)")),
		"the frame that Cache":     one.Uncache(t.Context()),
		"fraction is from 0 to 1,": failure[int](one.Sample(math.NaN(), 1)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
