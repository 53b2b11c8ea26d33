package records

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/data/table"
	"example.com/tandem/internal/filesys"
)

func TestTotalsAreFoundAtAnySplitSize(t *testing.T) {
	half := strings.Repeat("a,1,2\n", 30_000) + "Subtotal,30000,60000\n"
	in := Table[[]float64](table.Options{}, file(t, half+half+"Total,60000,120000\n"))
	for _, size := range []int64{50_000, 180_021, 1 << 30} {
		if got := readSplits(t, in, size, false); len(got.records) != 60_000 || got.counters["TOTALS_ROWS_SKIPPED"] != 3 || got.err != nil {
			t.Errorf("in splits of %d: %d rows, %v, %v", size, len(got.records), got.counters, got.err)
		}
	}
}

func TestTotalsWithNoLabelAreFoundAtAnySplitSize(t *testing.T) {
	rows := strings.Repeat("1,2\n", 40_000)
	for last, want := range map[string]int{"40000,80000\n": 40_000, "40000,80000\n,\n,\n,\n,\n,\n,\n": 40_000, "40000,70000\n": 40_001, "40000,80000\n1,2\n": 40_002} {
		in := Table[[]float64](table.Options{}, file(t, rows+last))
		for _, size := range []int64{80_003, 1 << 30} {
			if got := readSplits(t, in, size, false); len(got.records) != want || got.err != nil {
				t.Errorf("ending with %q, in splits of %d: %d rows, %v", last, size, len(got.records), got.err)
			}
		}
	}
}

func TestTextThatMeansSomethingElseIsWrittenAsText(t *testing.T) {
	type count struct {
		Word table.Optional[string]
		N    int
	}
	var want []count
	for i, word := range []string{"NA", "NULL", "total", `\N`} {
		want = append(want, count{table.Optional[string]{Value: word, Valid: true}, i + 1})
	}
	paths, _ := write(t, TableOut[count](""), want)
	if got := readSplits(t, Table[count](table.Options{}, paths), 1<<30, false); !slices.Equal(got.records, want) {
		t.Errorf("read %v from %q", got, content(t, paths))
	}
}

func TestPlanningLooksAtFewFiles(t *testing.T) {
	dir := t.TempDir()
	for i := range 100 {
		text := "1;2\n" // no file shows a decimal separator
		if i%13 != 0 {
			text = "<html>" // planning would refuse this, if it looked
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d", i)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	splits, err := Plan(local, Table[[]float64](table.Options{}, []string{dir}), filesys.SplitOptions{})
	if err != nil || len(splits[0].Samples) != 1 {
		t.Error(splits, err)
	}
}
