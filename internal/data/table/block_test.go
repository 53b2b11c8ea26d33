package table

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestBlocksGiveWhatSingleRowsDo(t *testing.T) {
	type row struct {
		_     struct{} `table:"place"`
		Year  Optional[float64]
		Crop  Optional[string]
		Count float64
		Area  float64
	}
	odd := []string{
		"", "NA", " 7", "7 ", `"8"`, `"a,b"`, `"a;b c"`, "\"x\ny\"", "1.5", "-3", "12345678", "123456789012", "1e3", "9x", "é", "#c",
		"1,2", "1;2", "\t", "\r", "\n", "\r\n", "\n\n", "0007", "/", ":", `\N`, "Total", "Subhash",
	}
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 400 {
		separator, end := []string{",", ";", "\t", " "}[trial%4], []string{"\n", "\r\n", "\r"}[trial/4%3]
		rarity := []int{8, 100, 2000}[random.IntN(3)]
		var words, numbers strings.Builder
		for line := range 600 {
			cells := []string{"Sehore", fmt.Sprint(2000 + line%24), "wheat", fmt.Sprint(random.IntN(1e6)), fmt.Sprint(random.IntN(5000))}
			for i := range cells {
				if random.IntN(rarity) == 0 {
					cells[i] = odd[random.IntN(len(odd))]
				}
			}
			words.WriteString(strings.Join(cells, separator) + end)
			numbers.WriteString(strings.Join(append(cells[1:2:2], cells[3:]...), separator) + end)
		}
		options := Options{Separator: separator, Comment: "#", NoHeader: true}
		sameByBlocks[row](t, options, strings.Join([]string{"A", "1", "rye", "2", "3"}, separator)+end, words.String())
		sameByBlocks[[]float64](t, options, strings.Join([]string{"1", "2", "3"}, separator)+end, numbers.String())
	}
}

// sameByBlocks reads text, whose layout is that of the first row, in both ways.
func sameByBlocks[T any](t *testing.T, options Options, first, text string) {
	t.Helper()
	read := func(byBlocks bool) (results []any) {
		p, _ := newParser[T](t, options, first)
		if p.byBlocks != vectorised {
			t.Fatal("this layout isn't read by blocks")
		}
		starts := make([]int32, 150)
		for p.Reset(first + text); !p.Done(); {
			p.byBlocks = byBlocks && vectorised // even where it has given them up
			rows, bad := p.Parse(starts)
			for i, row := range As[T](rows) {
				results = append(results, starts[i], row)
			}
			if bad != nil {
				results = append(results, bad.Start, bad.Err.Error())
			}
		}
		return append(results, p.Lines)
	}
	if got, want := read(true), read(false); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q\nby blocks: %v\nby rows: %v", text, got, want)
	}
}
