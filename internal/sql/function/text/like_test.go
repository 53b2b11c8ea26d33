package text

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestLikeIsItsRegularExpression(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	draw := func(pieces ...string) (text string) {
		for range r.IntN(7) {
			text += pieces[r.IntN(len(pieces))]
		}
		return text
	}
	asRegexp := strings.NewReplacer(`\%`, "%", "%", ".*", "_", ".")
	for range 1000 {
		written := draw("a", "é", "%", "%", "_", `\%`)
		pattern, err := compileLike(written, `\`)
		if err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile(`(?s)\A` + asRegexp.Replace(written) + `\z`)
		for range 10 {
			if s := draw("a", "a", "é", "%", "\n"); pattern.matches(s) != want.MatchString(s) {
				t.Fatalf("%q LIKE %q should be %v", s, written, want.MatchString(s))
			}
		}
	}
}
