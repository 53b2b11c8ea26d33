package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTheTextOfAScriptLeadsWithARowForEachStep(t *testing.T) {
	outcomes := []string{"200× as fast +parsing", "too close( to call)?$", "1.50× as long +scheduling"}
	round := regexp.MustCompile(`(?i).{0,40}\brounds?\b.{0,40}`)
	for _, n := range []int{1, 22, 101} {
		for _, arms := range [][]string{{MapReduce, Cached}, sevenArms} {
			for _, r := range []*Report{queries(n, arms...), actions(n, arms...)} {
				name, text := fmt.Sprint(r.subject(), ", arms: ", len(arms)), render(t, r.WriteText)
				table := strings.Split(text, "\n\n")[2] // after the subject and the heading
				rows := regexp.MustCompile(fmt.Sprintf(`(?m)^ *(\d+)  (?:SELECT|a\.py).*?(?:\s+[\d.]+ m?s){%d} +(.*)`, len(arms))).FindAllStringSubmatch(table, -1)
				if len(rows) != n {
					t.Fatalf("%s: %d rows in\n%s", name, len(rows), table)
				}
				for i, row := range rows {
					if row[1] != fmt.Sprint(i+1) || !regexp.MustCompile("^"+outcomes[i%3]).MatchString(row[2]) {
						t.Errorf("%s: row %d is %q", name, i+1, row[0])
					}
				}
				for line := range strings.SplitSeq(text, "\n") {
					if utf8.RuneCountInString(line) > 100 {
						t.Fatalf("%s: too wide: %s", name, line)
					}
				}
				if n > 1 {
					continue
				}
				if _, body, _ := r.HTMLParts(); round.MatchString(text + string(body)) {
					t.Errorf("%s: it speaks of rounds: %q", name, round.FindAllString(text+string(body), 3))
				}
			}
		}
	}
}

func TestAMatchNamesTheCauseOfEachStep(t *testing.T) {
	if got := queries(3, MapReduce, Cached).Analyse().Matches[0].Causes; !slices.Equal(got, []string{"parse", "", "schedule"}) {
		t.Errorf("got %q", got)
	}
}
