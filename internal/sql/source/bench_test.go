package source

import (
	"flag"
	"os"
	"testing"

	"example.com/tandem/internal/data/columns"
)

var benchTable = flag.String("table", "", "a file for the benchmarks to read as --table does")

func BenchmarkOpen(b *testing.B) {
	measure(b)
	for b.Loop() {
		must(open(b, at("", *benchTable), ""))
	}
}

func BenchmarkScan(b *testing.B) {
	measure(b)
	scan := scanOf(must(open(b, at("", *benchTable), "")))
	rows := 0
	for b.Loop() {
		must(run(b, scan, 0, func(batch columns.Batch) { rows += batch.Len }))
	}
	b.ReportMetric(float64(rows)/b.Elapsed().Seconds()/1e6, "Mrows/s")
}

func measure(b *testing.B) {
	if *benchTable == "" {
		b.Skip("name a file with -table")
	}
	b.SetBytes(must(os.Stat(*benchTable)).Size())
	b.ReportAllocs()
}
