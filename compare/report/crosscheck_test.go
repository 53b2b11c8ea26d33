package report

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// slow adds time to every round of an arm.
func slow(r *Report, name string, extra Phases) {
	arm := r.Arm(name)
	slowed := arm.Rounds[1].Phases.plus(1, extra)
	*arm = invent(name, len(arm.Rounds), slowed, slowed)
}

func TestCrossChecksAgreeOnlyWhenTheFiguresDo(t *testing.T) {
	r := everyArm(5)
	r.Settings.Repeat = 2
	a := r.Analyse()
	if len(a.Checks) != 5 || slices.ContainsFunc(a.Checks, func(c CrossCheck) bool { return !c.Agrees }) || a.CheckNotes != nil {
		t.Fatalf("want 5 checks that agree, got %+v and %q", a.Checks, a.CheckNotes)
	}

	slow(r, MapReduceBinary, Phases{Compute: 0.5})
	a = r.Analyse()
	near(t, "the cost by arms", a.Checks[0].WallSeconds, 1)
	near(t, "the cost by phases", a.Checks[0].PhaseSeconds, 1.5)
	want := "The cost of text in place of binary is uncertain: mapreduce less mapreduce-binary is 1.00 s, " +
		"but the phases read and parse differ by 1.50 s. The two arms also differ in compute, by -500 ms."
	if !slices.Equal(a.CheckNotes, []string{want}) || len(a.Cautions) > 0 {
		t.Errorf("with a quarter of the gap in doubt, the notes are %q and the cautions %q", a.CheckNotes, a.Cautions)
	}

	for i := range r.Arm(MapReduceBinary).Rounds {
		r.Arm(MapReduceBinary).Rounds[i].Tasks = 77
	}
	if notes := r.Analyse().CheckNotes; len(notes) != 1 || !strings.Contains(notes[0], " tasks and 77, ") {
		t.Errorf("with more tasks on one arm, the notes are %q", notes)
	}

	slow(r, MapReduceBinary, Phases{Compute: 0.7})
	if a = r.Analyse(); len(a.CheckNotes) != 1 || len(a.Cautions) != 1 || !strings.Contains(a.Cautions[0], "1.20 s apart, in a gap of 1.99 s") {
		t.Errorf("with most of the gap in doubt, the notes are %q and the cautions %q", a.CheckNotes, a.Cautions)
	}

	for i := range r.Arms[0].Rounds {
		r.Arms[0].Rounds[i].Spread = Spread{1, 4}
	}
	if a = r.Analyse(); len(a.Cautions)+len(a.CheckNotes) > 0 || !slices.Contains(checkRows(a.Checks)[1], "too noisy") {
		t.Errorf("with a wide spread, the check is %q and the cautions are %q", checkRows(a.Checks)[1], a.Cautions)
	}
}

func TestACheckOfOtherArmsLeavesTheVerdictAlone(t *testing.T) {
	r := everyArm(5)
	slow(r, CachedDisk, Phases{Compute: 5})
	if a := r.Analyse(); len(a.CheckNotes) != 2 || !strings.Contains(a.CheckNotes[1], "--repeat 5") || len(a.Cautions) > 0 {
		t.Errorf("the notes are %q and the cautions %q", a.CheckNotes, a.Cautions)
	}
}

func TestASlotThatWaitsForAnotherDoesNotFailACheck(t *testing.T) {
	r := reportOf(invent(Uncached, 3, textRound, Phases{Parse: 1, Schedule: 1.01}), invent(Cached, 3, textRound, cachedRound))
	if !r.Analyse().Checks[0].differs() {
		t.Error("the averages over two slots hold only half of one task's time, and should differ")
	}
	for i := range 3 {
		r.Arms[0].Rounds[i].WallPhases = Phases{Parse: 2, Schedule: 0.01}
	}
	if check := r.Analyse().Checks[0]; !check.Agrees {
		t.Errorf("%+v should agree", check)
	}
}

func TestAGraphIsCheckedOnlyWhereArmsDifferInOneCost(t *testing.T) {
	r := everyArm(5)
	slow(r, MapReduce, Phases{Write: 1})
	slow(r, Uncached, Phases{Compute: 6, Spill: 1, Shuffle: 1})
	r.Workload = "pagerank" // An older report says no more than this.
	saved, _ := json.Marshal(r)
	r, err := Read(bytes.NewReader(saved))
	if err != nil {
		t.Fatal(err)
	}
	a := r.Analyse()
	if len(a.Checks) != 4 || slices.ContainsFunc(a.Checks, func(c CrossCheck) bool { return !c.Agrees }) || len(a.Cautions) > 0 {
		t.Errorf("want 4 checks that agree, got %+v and %q", a.Checks, a.Cautions)
	}
	if len(a.CheckNotes) != 1 || !strings.Contains(a.CheckNotes[0], "no two arms differ only in running a whole job") {
		t.Errorf("the notes are %q", a.CheckNotes)
	}
}

func TestRoundOneIsNotCrossChecked(t *testing.T) {
	if checks := everyArm(1).Analyse().Checks; len(checks) > 0 {
		t.Errorf("got %+v", checks)
	}
}
