package report

import (
	"math"
	"strings"
	"testing"
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-9*max(1, math.Abs(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestGapIsSplitIntoPhases(t *testing.T) {
	gap := everyArm(20).Analyse().Gap
	if gap.Baseline != MapReduce || gap.Contender != Cached {
		t.Fatalf("compared %s with %s", gap.Baseline, gap.Contender)
	}
	near(t, "the speedup of a round", gap.Round.Speedup, 2/0.01)
	near(t, "the speedup of the job", gap.Total.Speedup, 40/(2.5+19*0.01))
	near(t, "parsing", gap.Phases.Parse, 1.5)
	near(t, "scheduling", gap.Phases.Schedule, 0.198)
	if gap.BreakEven != 2 {
		t.Errorf("broke even in round %d; 2.51 s first beats 4 s in round 2", gap.BreakEven)
	}
}

func TestOneSlowRoundMovesNeitherMedianNorSpread(t *testing.T) {
	r := bothEngines(20)
	r.Arm(Cached).Rounds[7].Seconds = 5
	a := r.Analyse()
	near(t, "the typical round", a.summary(Cached).Typical.Seconds, 0.01)
	near(t, "the top of the spread", a.summary(Cached).TypicalSpread.Max, 0.01)
}

func TestBreakEvenIsWhenTheLeadIsKept(t *testing.T) {
	r := bothEngines(10)
	r.Arm(Cached).Rounds[2].Seconds = 7 // ahead after round 2; then 9.52 s against 8 after round 4
	if got := r.Analyse().Gap.BreakEven; got != 5 {
		t.Errorf("broke even in round %d, want 5", got)
	}
}

func TestWordsFollowTheFigures(t *testing.T) {
	eachRound := func(r *Report, change func(*Round)) {
		for _, arm := range r.Arms {
			for i := range arm.Rounds {
				change(&arm.Rounds[i])
			}
		}
	}
	twentiethApart := func(r *Report, runs int) {
		r.Arms[1], r.Settings.Repeat = invent(Cached, 20, textRound, Phases{Compute: 1.9}), runs
		eachRound(r, func(round *Round) { round.Spread = Spread{round.Seconds - 0.01, round.Seconds + 0.01} })
		r.Arms[0].TotalSpread, r.Arms[1].TotalSpread = Spread{39.9, 40.1}, Spread{38, 38.2}
	}
	for _, c := range []struct {
		name       string
		change     func(*Report)
		says, omit []string
	}{
		{"the cache wins", func(*Report) {},
			[]string{"cached ran 200× as fast as mapreduce", "15× as fast", "end of round 2", "parsing (75%)", "290 ms of it, or 15%", "Reads were cold"},
			[]string{"emulated", "differ", "asked for, but"}},
		{"the cache loses", func(r *Report) {
			r.Arms[1] = invent(Cached, 20, textRound, textRound.plus(1, Phases{Compute: 1}))
		}, []string{"cached lost, taking 1.50× as long", "1.00 s of a later round on cached goes on computing (100%). None of it goes on files."}, []string{"as fast", "ahead"}},
		{"the spreads overlap", func(r *Report) {
			r.Arms[1] = invent(Cached, 20, textRound, Phases{Compute: 1.5})
			eachRound(r, func(round *Round) { round.Spread = Spread{round.Seconds - 0.3, round.Seconds + 0.3} })
			r.Arms[0].TotalSpread, r.Arms[1].TotalSpread = Spread{34, 46}, Spread{25, 36}
		}, []string{"too close to call: 1.50 s against 2.00 s"}, []string{"as fast", "lost", "goes on", "ahead"}},
		{"a single pass, measured once", func(r *Report) {
			r.Arms = []Arm{invent(MapReduce, 1, textRound, Phases{}), invent(Cached, 1, textRound.plus(-1, Phases{Parse: 0.1}), Phases{})}
		}, []string{"one round", "too close to call", "spread is unknown", "Each read about 1.00 GB"}, []string{"as fast", "later round"}},
		{"one round, and a pass to score it", func(r *Report) {
			*r = *bothEngines(1)
			r.Arms[0].Finish = &r.Arms[0].Rounds[0]
		}, []string{"mapreduce read 2.00 GB of input, and cached 1.00 GB"}, []string{"no difference"}},
		{"a twentieth apart, in two runs", func(r *Report) { twentiethApart(r, 2) }, []string{"too close to call"}, []string{"as fast"}},
		{"a twentieth apart, in five runs", func(r *Report) { twentiethApart(r, 5) }, []string{"1.05× as fast"}, []string{"too close"}},
		{"too few rounds to break even", func(r *Report) {
			// 10 s behind after round 1, gaining 1.99 s a round: six more rounds.
			r.Arms = []Arm{invent(MapReduce, 3, textRound, textRound), invent(Cached, 3, Phases{Read: 12}, cachedRound)}
		}, []string{"Over all 3 rounds, cached lost", "would break even in round 7"}, []string{"stayed ahead"}},
		{"answers differ", func(r *Report) { r.Agree, r.Disagreement = false, "slope is 0.5 on mapreduce and 0.7 on cached" },
			[]string{"don't compare like with like", "0.7 on cached"}, nil},
		{"an emulated disk", func(r *Report) { r.Settings.EmulatedDiskBandwidth = 100e6 },
			[]string{"2.00 s, on an emulated disk of 100 MB/s", "The disk was emulated"}, nil},
		{"eviction failed", func(r *Report) { eachRound(r, func(round *Round) { round.DeviceBytesRead = new(int64(0)) }) },
			[]string{"Reads were warm", "asked for, but"}, []string{"Reads were cold"}},
		{"one arm was warm", func(r *Report) { r.Arms[1].Rounds[0].DeviceBytesRead = new(int64(0)) },
			[]string{"partly cold", "0% to 100%"}, []string{"Reads were cold"}},
		{"device bytes are unknown", func(r *Report) { eachRound(r, func(round *Round) { round.DeviceBytesRead = nil }) },
			[]string{"can't be known"}, []string{"Reads were"}},
		{"the phases of one round miss time", func(r *Report) { r.Arms[0].Rounds[0].Phases.Parse /= 3 },
			[]string{"On mapreduce, the phases add up to 50%"}, nil},
		{"an arm has a note", func(r *Report) { r.Arms[1].Notes = []string{"3 partitions didn't fit"} },
			[]string{"On cached: 3 partitions didn't fit."}, nil},
		{"an arm has no phases", func(r *Report) { r.Arms[0] = withoutPhases(invent(Hadoop, 20, textRound, textRound)) },
			[]string{"200× as fast as hadoop"}, []string{"goes on", "add up"}},
		{"a plain loop wins", func(r *Report) { r.Arms = append(r.Arms, invent(SingleThread, 20, textRound, Phases{Compute: 0.005})) },
			[]string{"cached lost, taking 2.0× as long as single-thread"}, nil},
		{"one arm", func(r *Report) { r.Arms = r.Arms[:1] },
			[]string{"20 rounds took 40.0 s on mapreduce", "parsing (75%)"}, []string{"against"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := bothEngines(20)
			c.change(r)
			a := r.Analyse()
			words := strings.Join(append(append([]string{a.Verdict}, a.Findings...), a.Cautions...), "\n")
			for _, phrase := range c.says {
				if !strings.Contains(words, phrase) {
					t.Errorf("%q is missing from:\n%s", phrase, words)
				}
			}
			for _, phrase := range c.omit {
				if strings.Contains(words, phrase) {
					t.Errorf("%q is wrong in:\n%s", phrase, words)
				}
			}
		})
	}
}
