package filesys

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/tandem/internal/testkit/property"
)

var lineEnds = regexp.MustCompile("\r\n|\r|\n")

// linesOf is the reference: what the lines of a whole file are.
func linesOf(text string) []string {
	lines := lineEnds.Split(strings.TrimPrefix(text, utf8BOM), -1)
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func readSpan(f *FS, span Span, wrap func(io.Reader) io.Reader) (lines []string, err error) {
	r, err := f.OpenLines(span, wrap)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	for {
		chunk, _, err := r.Next()
		if err != nil {
			return lines, ignore(err, io.EOF)
		}
		lines = AppendLines(lines, string(chunk))
	}
}

// readLines reads pattern as a job would, split by split.
func readLines(f *FS, pattern string, splitSize int64) (lines []string, err error) {
	files, err := f.Expand(pattern)
	if err != nil {
		return nil, err
	}
	splits, err := f.Splits(files, SplitOptions{Size: splitSize})
	for _, split := range splits {
		for _, span := range split.Spans {
			more, spanErr := readSpan(f, span, nil)
			lines, err = append(lines, more...), errors.Join(err, spanErr)
		}
	}
	return lines, err
}

var texts = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{"\n", "\r", "\r\n", "a", "bc", "é", utf8BOM, strings.Repeat("x", overshoot-2)})
	return rapid.SampledFrom([]string{"", utf8BOM}).Draw(t, "mark") + strings.Join(rapid.SliceOfN(pieces, 0, 24).Draw(t, "pieces"), "")
})

func TestEverySplitSizeGivesEachLineOnce(t *testing.T) {
	f, name := New(Options{}), Join(t.TempDir(), "text")
	property.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		if err := f.WriteFile(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
		for _, size := range []int64{1, 2, 3, rapid.Int64Range(0, int64(len(text))+1).Draw(t, "size")} {
			if got, err := readLines(f, name, size); err != nil || !slices.Equal(got, linesOf(text)) {
				t.Fatalf("in splits of %d: %q, %v; want %q", size, got, err, linesOf(text))
			}
		}
	})
}

func TestCutLineAgreesWithAppendLines(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := "-" + texts.Draw(t, "text")
		var got []string
		for line, rest := []byte(nil), []byte(text); len(rest) > 0; got = append(got, string(line)) {
			line, rest = CutLine(rest)
		}
		if want := linesOf(text); !slices.Equal(got, want) || !slices.Equal(AppendLines(nil, text), want) {
			t.Fatalf("CutLine gives %q and AppendLines %q; want %q", got, AppendLines(nil, text), want)
		}
	})
}
