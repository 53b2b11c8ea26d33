package prose

import (
	"strings"
	"testing"
)

func TestFiguresAtTheEdgesOfTheirUnits(t *testing.T) {
	for _, c := range [][2]string{
		{Seconds(0), "0"}, {Seconds(0.000042), "42 µs"}, {Seconds(0.0009996), "1.00 ms"}, {Seconds(0.9996), "1.00 s"},
		{Seconds(-0.25), "-250 ms"}, {Seconds(99.96), "100 s"}, {Seconds(150), "2.50 min"}, {Seconds(36000), "10.0 h"},
		{Bytes(999), "999 B"}, {Bytes(1000), "1.00 kB"}, {Bytes(999_999), "1.00 MB"}, {Bytes(574e6), "574 MB"}, {Bytes(4e12), "4.00 TB"},
		{Times(1.04), "1.04×"}, {Times(3.24), "3.2×"}, {Times(1234.5), "1,235×"},
		{Percent(0.004), "0.4%"}, {Percent(-0.0001), "0%"}, {Percent(0.755), "76%"},
		{Plural(1, "round"), "1 round"}, {Plural(1000, "round"), "1,000 rounds"}, {List([]string{"a", "b", "c"}), "a, b and c"},
		{Bar(0, 1, 4), ""}, {Bar(1e-9, 1, 4), "▏"}, {Bar(0.625, 1, 4), "██▌"}, {Bar(2, 1, 4), "████"}, {Bar(1, 0, 4), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestPage(t *testing.T) {
	var page Page
	page.Heading("Rain")
	page.Table("lr", [][]string{{"district", "mm"}, {"東京\x1b", "1,530"}})
	page.Items("-", strings.Repeat("word ", 19)+"12 ms")
	var out strings.Builder
	if err := page.Print(&out); err != nil {
		t.Fatal(err)
	}
	want := "Rain\n────\n\n  district     mm\n  東京\\x1b  1,530\n\n-" + strings.Repeat(" word", 19) + "\n  12 ms\n"
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}
