package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestConvergenceIsClaimedOnlyIfEveryArmShowsIt(t *testing.T) {
	if _, saved := sample(t); saved.Analyse().Convergence != nil {
		t.Error("a report that was saved without a judgement makes one")
	}
	r := bothEngines(8)
	r.Arms[0].Convergence = &Convergence{Settled: true, Evidence: "It stood.", Rule: "None is none."}
	r.Arms[1].Convergence = &Convergence{Evidence: "It moved.", Rule: "None is none.", MoreRounds: 3, Advice: "Be patient."}
	want := ConvergenceSummary{false, "Still moving after 8 rounds", "It moved. None is none. To settle it, run with --rounds 11. Be patient."}
	if got := r.Analyse().Convergence; *got != want {
		t.Errorf("got %+v", got)
	}
	if rows := readCSV(t, r); rows[6]["settled"] != "" || rows[7]["settled"] != "true" || rows[15]["settled"] != "false" {
		t.Errorf("the CSV has %v", rows)
	}
	if r.Agree = false; r.Analyse().Convergence != nil {
		t.Error("answers that differ are judged as one")
	}
}

func TestSpillThatAnEarlierVersionMeasuredIsExplained(t *testing.T) {
	const explanation = "keeping records in memory as spill"
	if _, saved := sample(t); !strings.Contains(fmt.Sprint(saved.Analyse().Findings), explanation) {
		t.Errorf("the saved report has the findings %q", saved.Analyse().Findings)
	}
	if findings := bothEngines(2).Analyse().Findings; strings.Contains(fmt.Sprint(findings), explanation) {
		t.Errorf("a new report has the findings %q", findings)
	}
}

func TestAChangeAmongTheTrackersIsTold(t *testing.T) {
	r := bothEngines(4)
	r.Settings.Trackers, r.Settings.Slots, r.Settings.Repeat = 3, 6, 2
	r.TrackerChanges = []TrackerChange{{"b", Lost, MapReduce, 2, "during", 3, 2, 4, Redo{2, 1, 0}}}
	for range 6 {
		r.TrackerChanges = append(r.TrackerChanges, TrackerChange{"c", Silent, Cached, 1, "before", 1, 2, 4, Redo{}})
	}
	text := strings.Join(strings.Fields(render(t, r.WriteText)+r.clusterSize()+render(t, r.WriteCSV)), " ")
	for _, want := range []string{
		"4 rounds, 4 to 6 slots",
		"b was lost during round 3 of mapreduce, in run 2 of 2. The work done again was 2 attempts and 1 map output. That made 2 task trackers and 4 slots in place of 6",
		"c fell silent before round 1 of cached, in run 1 of 2. !",
		"2 more changes",
		"2 to 3 task trackers, 4 to 6 slots (3 and 6 at the start, 2 and 4 at the end)",
		",b was lost during this round in run 2,",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from: %s", want, text)
		}
	}
}
