package gen

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/tandem/internal/filesys"
)

func generate(t *testing.T, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(t.Context(), &out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachKindHasItsShapeAndFollowsItsSeed(t *testing.T) {
	shapes := map[string]string{
		"farm":   `[A-Z][a-z]+,20\d\d,(wheat|soybean|chickpea),\d+,\d+,[1-9]\d+,[01]`,
		"points": `(-?\d+\.\d{4},){9}[01]`,
		"edges":  `\d{1,3} \d{1,3}`,
		"text":   `[a-z]+( [a-z]+){9}`,
		"lines":  `\S{99}`,
	}
	for _, kind := range Kinds() {
		got := generate(t, Options{kind, 2000, 7})
		if rows := regexp.MustCompile(`(?m)^`+shapes[kind]+`\n`).FindAllString(got, -1); len(rows) != 2000 || strings.Join(rows, "") != got {
			t.Errorf("%s: %d of 2000 rows have the shape; it starts %.200q", kind, len(rows), got)
		}
		if got != generate(t, Options{kind, 2000, 7}) || got == generate(t, Options{kind, 2000, 8}) {
			t.Errorf("%s: the seed doesn't decide the rows", kind)
		}
	}
}

func TestWordsAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for rank := range uint64(500_000) {
		seen[string(appendWord(nil, rank))] = true
	}
	if len(seen) != 500_000 {
		t.Errorf("500,000 ranks gave %d words", len(seen))
	}
}

func TestTheDryYearHurtsLandThatIsNotIrrigated(t *testing.T) {
	tonnes, hectares := map[string]float64{}, map[string]float64{}
	for line := range strings.Lines(generate(t, Options{"farm", 100_000, 1})) {
		if cells := strings.Split(strings.TrimSpace(line), ","); cells[2] == "wheat" {
			produced, _ := strconv.ParseFloat(cells[4], 64)
			area, _ := strconv.ParseFloat(cells[5], 64)
			tonnes[cells[1]+cells[6]] += produced
			hectares[cells[1]+cells[6]] += area
		}
	}
	loss := func(irrigated string) float64 {
		return 1 - tonnes["2019"+irrigated]/hectares["2019"+irrigated]/(tonnes["2018"+irrigated]/hectares["2018"+irrigated])
	}
	if loss("0") < 0.1 || loss("1") > 0.05 {
		t.Errorf("2019 lost %.2f without irrigation and %.2f with it", loss("0"), loss("1"))
	}
}

func TestFileReplacesNothingAndLeavesNoPart(t *testing.T) {
	fs, dir := filesys.New(filesys.Options{}), t.TempDir()
	path := filepath.Join(dir, "farm.csv")
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := File(interrupted, fs, path, Options{"farm", 10, 1}); err == nil {
		t.Error("an interrupted File succeeded")
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	if _, err := File(t.Context(), fs, path, Options{"farm", 10, 1}); err != nil {
		t.Fatal(err)
	}
	if _, err := File(t.Context(), fs, path, Options{"text", 10, 1}); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("a second File gave %v", err)
	}
	if got, _ := os.ReadFile(path); string(got) != generate(t, Options{"farm", 10, 1}) {
		t.Errorf("the file holds %q", got)
	}
}
