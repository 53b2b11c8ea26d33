package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestTilesFollowTheVerdictAndItsCauses(t *testing.T) {
	pair := func(rounds int, baseline, contender Phases) *Report {
		return reportOf(invent(MapReduce, rounds, baseline, baseline), invent(Cached, rounds, contender, contender))
	}
	prepared := pair(1, Phases{Parse: 2}, Phases{Compute: 1})
	prepared.Arms[1].Prepare, prepared.Arms[1].TotalSeconds = &Round{Seconds: 3, Phases: Phases{Parse: 2, Spill: 1}}, 4
	for name, c := range map[string]struct {
		report *Report
		want   string
	}{
		"scheduling": {
			pair(3, Phases{Read: 0.07, Compute: 1.1, Schedule: 0.83}, Phases{Compute: 1}),
			"a later round 2.0× as fast | the whole job 2.0× as fast | main cause: scheduling 83% | next cause: computing 10%",
		},
		"a loss": {
			pair(3, Phases{Compute: 1}, Phases{Compute: 1, Shuffle: 2}),
			"a later round 3.0× as long | the whole job 3.0× as long | main cause: shuffling 100%",
		},
		"no gap": {
			pair(1, Phases{Parse: 3, Write: 1}, Phases{Parse: 1, Compute: 3}),
			"the whole job too close to call | largest phase: parsing 75% | largest phase: computing 75%",
		},
		"one pass that wins in a job that loses": {
			prepared, "the whole job 2.0× as long | main cause: computing 50% | next cause: spilling 50%",
		},
		"no phases": {
			reportOf(withoutPhases(invent(Hadoop, 1, textRound, textRound)), withoutPhases(invent(Cached, 1, cachedRound, cachedRound))),
			"the whole job 200× as fast",
		},
		"queries": {
			queries(1, MapReduce, Cached),
			"the whole script 200× as fast | the queries alone 200× as fast | main cause: parsing 75% | next cause: reading 10%",
		},
	} {
		a := c.report.Analyse()
		var tiles []string
		for _, tile := range c.report.tiles(&a) {
			tiles = append(tiles, strings.TrimPrefix(tile.Label, "cached, ")+" "+tile.Figure)
			if _, doing, isCause := strings.Cut(tile.Label, "cause: "); isCause && !strings.Contains(fmt.Sprint(a.Findings), doing+" ("+tile.Figure+")") {
				t.Errorf("%s: the tile %v isn't among the findings %q", name, tile, a.Findings)
			}
		}
		if got := strings.Join(tiles, " | "); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTheGapOfALossHasItsCausesAsPositive(t *testing.T) {
	won, lost := Phases{Compute: 2}, Phases{Compute: 1, Shuffle: 1, Write: 1, Schedule: 1}
	r := reportOf(invent(MapReduce, 3, won, won), invent(Cached, 3, lost, lost))
	a := r.Analyse()
	// Two tiles of 50% would otherwise seem to be the whole of it.
	if tile := r.tiles(&a)[3]; tile.Figure != "50%" || !strings.HasSuffix(tile.Detail, "saves time elsewhere") {
		t.Errorf("the last tile is %v", tile)
	}
	if rows, told := gapRows(&a); told != "The gap is cached less mapreduce." || rows[4].Gap != "1.00 s" || rows[4].Share != "50%" || rows[2].Share != "-50%" {
		t.Errorf("the page has %q over %v", told, rows)
	}
	if text := strings.Join(strings.Fields(render(t, r.WriteText)), " "); !strings.Contains(text, "shuffle 0 1.00 s 1.00 s █") {
		t.Errorf("the text has no bar for a cause: %s", text)
	}
}
