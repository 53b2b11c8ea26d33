package records

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

type farm struct {
	District                 string
	Year                     int
	Crop                     string
	RainMM, Tonnes, Hectares float64
}

// inParallel reads the two halves of an input at once.
func inParallel[T any](b *testing.B, in Input[T], read func(t *task.Context, half int, split Split) error) time.Duration {
	start := time.Now()
	splits, err := Plan(local, in, filesys.SplitOptions{Slots: 2})
	if err != nil {
		b.Fatal(err)
	}
	var group errgroup.Group
	for half := range 2 {
		t := attempt(b)
		group.Go(func() (err error) {
			for i := half; i < len(splits) && err == nil; i += 2 {
				err = read(t, half, splits[i])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

// BenchmarkFarmTable reads 15 million rows on two cores, beside a parser written
// by hand for them that checks nothing but the numbers.
func BenchmarkFarmTable(b *testing.B) {
	districts, crops := []string{"Vidisha", "Sehore", "Hoshangabad", "Dhar", "Raisen", "Narsinghpur"}, []string{"wheat", "rice", "soybean"}
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for range 1_000_000 {
		text = fmt.Appendf(text, "%s,%d,%s,%d,%d,%d\n", districts[random.IntN(6)], 1990+random.IntN(35), crops[random.IntN(3)],
			400+random.IntN(1000), 500+random.IntN(20000), 200+random.IntN(5000))
	}
	path := filepath.Join(b.TempDir(), "farms.csv")
	err := local.WriteWith(path, func(w io.Writer) (err error) {
		for i := 0; i < 15 && err == nil; i++ {
			_, err = w.Write(text)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	in := Table[farm](table.Options{}, []string{path})
	var ours, theirs time.Duration
	for b.Loop() {
		var got, want [2]float64
		ours += inParallel(b, in, func(t *task.Context, half int, split Split) error {
			return Read(t, in, split, nil, func(batch []farm, _ *Origin) error {
				tonnes := 0.0
				for i := range batch {
					tonnes += batch[i].Tonnes
				}
				got[half] += tonnes
				return nil
			})
		})
		theirs += inParallel(b, in, func(_ *task.Context, half int, split Split) error {
			tonnes, err := byHand(split.Spans[0])
			want[half] += tonnes
			return err
		})
		if got != want {
			b.Fatal(got, want)
		}
	}
	b.ReportMetric(ours.Seconds()/float64(b.N), "s/read")
	b.ReportMetric(float64(theirs)/float64(ours), "x-by-hand")
}

func byHand(span filesys.Span) (tonnes float64, err error) {
	from, err := local.Open(span.File.Path, span.Start)
	if err != nil {
		return 0, err
	}
	defer from.Close()
	lines := bufio.NewReaderSize(from, 128<<10)
	for at := span.Start; at <= span.Start+span.Length && at < span.File.Size; {
		line, err := lines.ReadSlice('\n')
		if err != nil {
			return 0, err
		}
		partial := at == span.Start && at > 0
		if at += int64(len(line)); partial {
			continue
		}
		for column := range 6 {
			end := len(line) - 1
			if column < 5 {
				end = bytes.IndexByte(line, ',')
			}
			if column != 0 && column != 2 {
				value, err := strconv.Atoi(string(line[:end]))
				if err != nil {
					return 0, err
				} else if column == 4 {
					tonnes += float64(value)
				}
			}
			line = line[end+1:]
		}
	}
	return tonnes, nil
}

// BenchmarkRecordFile reads pointer-free rows, beside reading the bytes alone.
func BenchmarkRecordFile(b *testing.B) {
	paths, err := write(b, RecordsOut[[3]float64](""), make([][3]float64, 10_000_000))
	if err != nil {
		b.Fatal(err)
	}
	in := Records[[3]float64](paths)
	var ours, bare time.Duration
	for b.Loop() {
		ours += inParallel(b, in, func(t *task.Context, _ int, split Split) error {
			return Read(t, in, split, nil, func([][3]float64, *Origin) error { return nil })
		})
		bare += inParallel(b, in, func(_ *task.Context, _ int, split Split) error {
			from, err := local.Open(paths[0], split.Spans[0].Start)
			if err != nil {
				return err
			}
			defer from.Close()
			_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, io.LimitReader(from, split.Spans[0].Length), make([]byte, flushSize))
			return err
		})
	}
	b.ReportMetric(0.24*float64(b.N)/ours.Seconds(), "GB/s")
	b.ReportMetric(float64(ours)/float64(bare), "x-bare-read")
}

func BenchmarkSmallFiles(b *testing.B) {
	dir := b.TempDir()
	for i := range 10_000 {
		text := "district,year,crop,rain_mm,tonnes,hectares\nVidisha,2019,wheat,640,9100,2600\n"
		if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	in := Table[farm](table.Options{}, []string{dir})
	b.Run("plan", func(b *testing.B) {
		for b.Loop() {
			inParallel(b, in, func(*task.Context, int, Split) error { return nil })
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			inParallel(b, in, func(t *task.Context, _ int, split Split) error {
				return Read(t, in, split, nil, func([]farm, *Origin) error { return nil })
			})
		}
	})
}
