package formats_test

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { tandemtest.Main(m) }

// archives are zip files with an entry for each reading, so they are read from their end.
func archives(paths ...string) formats.Input[reading] {
	return formats.Custom(func(file formats.File, emit func(reading)) error {
		archive, err := zip.NewReader(file, file.Size())
		if err != nil {
			return err
		}
		for _, entry := range archive.File {
			var r reading
			if _, err := fmt.Sscan(entry.Name, &r.Gauge, &r.RainMM); err != nil {
				return err
			}
			emit(r)
		}
		return nil
	}, paths...)
}

func archivesOut(dir string) formats.Output[reading] {
	return formats.CustomOut(dir, ".gauges", func(w io.Writer) (func(reading) error, func() error) {
		archive := zip.NewWriter(w)
		return func(r reading) error {
			if r.RainMM < 0 {
				return errors.New("rain can't be negative")
			}
			_, err := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(r.Gauge, r.RainMM)})
			return err
		}, archive.Close
	})
}

// A conversion goes from readings to archives, or back.
type conversion struct {
	In, Out     string
	Back        bool
	Compression hdfsio.Compression
}

func (c conversion) formats() (formats.Input[reading], formats.Output[reading]) {
	if c.Back {
		return archives(c.In), readingsOut(c.Out).Compressed(c.Compression)
	}
	return readings(c.In), archivesOut(c.Out).Compressed(c.Compression)
}

var convertByJob = mapreduce.Define("convert", func(c conversion) mapreduce.Job[reading] {
	in, out := c.formats()
	return mapreduce.MapOnly(in, func(_ *mapreduce.Task, r reading, emit func(reading)) error {
		emit(r)
		return nil
	}, out)
})

var convertByAction = cachedengine.DefineAction("convert", func(c conversion) cachedengine.Action[int64] {
	in, out := c.formats()
	return cachedengine.Save(cachedengine.Read(in), out)
})

// onBothEngines cuts files every 10,001 bytes, which is within a reading.
func onBothEngines(t *testing.T, test func(t *testing.T, convert func(conversion) error)) {
	app := smallSplits(t)
	t.Run("mapreduce", func(t *testing.T) {
		test(t, func(c conversion) error { _, err := convertByJob.Run(t.Context(), app, c); return err })
	})
	t.Run("cached", func(t *testing.T) {
		test(t, func(c conversion) error { _, _, err := convertByAction.Run(t.Context(), app, c); return err })
	})
}

func smallSplits(t *testing.T) *tandem.App {
	return tandemtest.App(t, func(c *configs.Config) { c.Job.SplitSize = 10_001 })
}

func someReadings() (all []reading) {
	for i := range 2500 {
		all = append(all, reading{int32(i), float64(i) / 4})
	}
	return all
}

func stored(all []reading) string {
	var data []byte
	for _, r := range all {
		data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(data, uint32(r.Gauge)), math.Float64bits(r.RainMM))
	}
	return string(data)
}

func wantReadings(t *testing.T, in formats.Input[reading]) {
	t.Helper()
	got, err := collect(t, in)
	slices.SortFunc(got, func(a, b reading) int { return int(a.Gauge - b.Gauge) })
	if err != nil || !slices.Equal(got, someReadings()) {
		t.Errorf("%v gave %d readings, %v", in, len(got), err)
	}
}

func TestOwnFormatsOnBothEngines(t *testing.T) {
	onBothEngines(t, func(t *testing.T, convert func(conversion) error) {
		for compression, extension := range map[hdfsio.Compression]string{hdfsio.None: "", formats.Gzip: ".gz"} {
			zipped, back := filepath.Join(t.TempDir(), "zipped"), filepath.Join(t.TempDir(), "back")
			if err := errors.Join(
				convert(conversion{file(t, stored(someReadings())), zipped, false, compression}),
				convert(conversion{zipped, back, true, compression}),
			); err != nil {
				t.Fatal(err)
			}
			if parts, _ := filepath.Glob(zipped + "/part-*.gauges" + extension); len(parts) != 3 {
				t.Errorf("three ranges were written as %q", parts)
			}
			wantReadings(t, archives(zipped))
			wantReadings(t, readings(back))
		}
	})
}

func TestOwnFormatsInAChain(t *testing.T) {
	app, dir, in := smallSplits(t), t.TempDir(), file(t, stored(someReadings()))
	options := mapreduce.ChainOptions{Dir: filepath.Join(dir, "work")}
	err := mapreduce.RunChain(t.Context(), app, options, func(c *mapreduce.Chain) error {
		zipped := convertByJob.Start(c, conversion{In: in, Out: c.Temp("zipped")})
		convertByJob.Start(c, conversion{zipped.Output.Path, filepath.Join(dir, "out"), true, formats.Zstd})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	wantReadings(t, readings(filepath.Join(dir, "out")))
}

func TestErrorsOfOwnFormatsNameTheFileAndRecord(t *testing.T) {
	negative := someReadings()
	negative[4].RainMM = -1
	onBothEngines(t, func(t *testing.T, convert func(conversion) error) {
		cut, out := file(t, stored(someReadings())[:2500*12-5]), filepath.Join(t.TempDir(), "out")
		for want, c := range map[string]conversion{
			cut + ", record 2500: unexpected EOF":            {In: cut, Out: out}, // It is in the third range.
			cut + ", record 1: zip: not a valid zip file":    {In: cut, Out: out, Back: true},
			"00000.gauges: record 5: rain can't be negative": {In: file(t, stored(negative)), Out: out},
		} {
			if err := convert(c); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			if _, err := os.Stat(out); err == nil {
				t.Fatal("a failed job left its output")
			}
		}
	})
}

func TestAReaderCannotHideADamagedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.gz")
	if err := os.WriteFile(path, []byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	careless := formats.Custom(func(file formats.File, emit func(int)) error {
		content, _ := io.ReadAll(file)
		emit(len(content))
		return nil
	}, path)
	if got, err := collect(t, careless); got != nil || err == nil || !strings.Contains(err.Error(), "in.gz: can't decompress it") {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAReaderStopsOnceItsRecordsAreNotWanted(t *testing.T) {
	read := 0
	in := formats.Custom(func(file formats.File, emit func(byte)) error {
		for ; ; read++ {
			b, err := file.ReadByte()
			if err != nil {
				return err
			}
			emit(b)
		}
	}, file(t, strings.Repeat("x", 1<<20)))
	for _, err := range in.All(t.Context(), hdfsio.New(hdfsio.Options{})) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if read > 100_000 {
		t.Errorf("%d bytes were read for one record", read)
	}
}

func TestParseAndEncodingAfterAnOwnReader(t *testing.T) {
	in := readings(file(t, stored(someReadings())))
	got, err := collect(t, formats.Parse(in, func(r reading) (int32, error) {
		if r.Gauge == 2000 {
			return 0, errors.New("it is broken")
		}
		return r.Gauge, nil
	}))
	if len(got) != 2000 || err == nil || !strings.HasSuffix(err.Error(), ", record 2001: it is broken") {
		t.Errorf("got %d records, %v", len(got), err)
	}
	if _, err := collect(t, in.Encoding("latin1")); err == nil || !strings.Contains(err.Error(), "is given the file's bytes") {
		t.Error(err)
	}
}
