package prose

import (
	"strings"
	"testing"
)

func TestNoLineEndsBeforeAUnit(t *testing.T) {
	for _, figure := range []string{"42 µs", "(1.5 s)", "2.50 min,", "100 MB/s", "1,000 rounds", "22 queries", "3 task", "Round 1"} {
		for words := 40; words < 55; words++ {
			if text := wrap(strings.Repeat("a ", words)+figure, "", ""); !strings.Contains(text, figure) {
				t.Errorf("%q is split:\n%s", figure, text)
			}
		}
	}
}

func TestUnbrokenHTMLChangesOnlySentences(t *testing.T) {
	got := UnbrokenHTML(`<p title="1 s">2 s in 3 rounds, 4 sheep <code>LIMIT 5 rows</code><b>6 kB</b></p><path d="M0 0 h 7"/>`)
	want := `<p title="1 s">2~s in 3~rounds, 4 sheep <code>LIMIT 5 rows</code><b>6~kB</b></p><path d="M0 0 h 7"/>`
	if got = strings.ReplaceAll(got, "\u00a0", "~"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
