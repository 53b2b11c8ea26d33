package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
)

// The invented reports of these tests: 1 GB of input, on two slots.
const inputBytes = 1_000_000_000

var (
	textRound   = Phases{Read: 0.2, Parse: 1.5, Compute: 0.01, Spill: 0.02, Shuffle: 0.01, Write: 0.06, Schedule: 0.2} // 2 s
	cachedRound = Phases{Compute: 0.008, Schedule: 0.002}                                                              // 10 ms
)

// invent makes an arm whose first round, and then each later one, has these phases.
// A round reads the whole input if it has a read phase.
func invent(name string, rounds int, first, later Phases) Arm {
	arm := Arm{Name: name, Slots: 2, Answer: json.RawMessage(`{"slope":0.5,"rows":1200}`)}
	for n := 1; n <= rounds; n++ {
		phases := later
		if n == 1 {
			phases = first
		}
		round := Round{Round: n, Seconds: phases.Total(), Phases: phases, Slots: 2, Tasks: 2, DeviceBytesRead: new(int64(0))}
		if phases.Read > 0 {
			round.InputBytesRead, round.DeviceBytesRead = inputBytes, new(int64(inputBytes))
		}
		busy := phases
		busy.Schedule = 0
		for task := range 2 {
			arm.Timeline = append(arm.Timeline, Attempt{Round: n, Stage: "map", Task: task, Tracker: "one",
				Start: arm.TotalSeconds + phases.Schedule, Seconds: busy.Total(), Phases: busy})
		}
		arm.Rounds = append(arm.Rounds, round)
		arm.TotalSeconds += round.Seconds
	}
	if name == Cached {
		arm.MemoryBytes = inputBytes / 2
	}
	return arm
}

func reportOf(arms ...Arm) *Report {
	return &Report{
		Schema: Schema, Workload: "yield", Agree: true, Arms: arms,
		Input:    Input{Paths: []string{"farm.csv"}, Files: 1, Bytes: inputBytes},
		Settings: Settings{Repeat: 1, PageCache: "cold", Embedded: true, Trackers: 1, Slots: 2, ExecutorMemory: 4 * inputBytes},
	}
}

func bothEngines(rounds int) *Report {
	return reportOf(invent(MapReduce, rounds, textRound, textRound), invent(Cached, rounds, textRound.plus(1, Phases{Compute: 0.5}), cachedRound))
}

func everyArm(rounds int) *Report {
	r := bothEngines(rounds)
	binary := textRound.plus(-1, Phases{Read: 0.1, Parse: 1.4})
	uncached := Phases{Read: 0.2, Parse: 1.5, Compute: 0.01, Schedule: 0.002}
	encoded := cachedRound.plus(1, Phases{Parse: 0.1})
	r.Arms = append(r.Arms,
		invent(SingleThread, rounds, uncached.plus(1, uncached), Phases{Compute: 0.016}),
		invent(MapReduceBinary, rounds, binary, binary),
		invent(Uncached, rounds, uncached, uncached),
		invent(CachedDisk, rounds, uncached, encoded.plus(1, Phases{Read: 0.1})),
		invent(CachedEncoded, rounds, uncached, encoded),
		withoutPhases(invent(Hadoop, rounds, Phases{Compute: 12}, Phases{Compute: 10})))
	r.Arm(MapReduceBinary).Prepare = &Round{Seconds: 2, Phases: textRound}
	r.Arm(MapReduceBinary).TotalSeconds += 2
	r.ProjectTo = &Target{Bytes: 4e12, Machines: 20, Memory: 64e9}
	return r
}

// queries makes a report of n queries on arms, which include mapreduce and cached. In turn, cached
// wins a query by not parsing, ties one, and loses one by scheduling.
func queries(n int, arms ...string) *Report {
	r := reportOf()
	r.Workload = "sql"
	for _, name := range arms {
		arm := Arm{Name: name, Slots: 2, Timeline: []Attempt{{Round: 1, Stage: "map", Seconds: 1, Phases: textRound}}}
		for i := range n {
			phases := textRound
			if name == Cached {
				phases = []Phases{cachedRound, textRound, textRound.plus(1, Phases{Schedule: 1})}[i%3]
			}
			label := fmt.Sprintf("SELECT %d, '%s' FROM farms WHERE %s", i+1, script, strings.Repeat("rain > 1 AND ", i%9))
			arm.Rounds = append(arm.Rounds, Round{Round: i + 1, Label: label, Slots: 2, Seconds: phases.Total(), Phases: phases})
			arm.TotalSeconds += phases.Total()
		}
		r.Arms = append(r.Arms, arm)
	}
	return r
}

var sevenArms = []string{MapReduce, MapReduceBinary, Uncached, CachedDisk, CachedEncoded, Cached, SingleThread}

// actions makes the same report of a program.
func actions(n int, arms ...string) *Report {
	r := queries(n, arms...)
	r.Workload, r.Script = "pyspark", "a.py"
	for _, arm := range r.Arms {
		for i := range arm.Rounds {
			arm.Rounds[i].Label, arm.Rounds[i].Source = "a.py:3 collect", "spark.sql(query).collect() # "+script
		}
	}
	return r
}

func withoutPhases(arm Arm) Arm {
	for i := range arm.Rounds {
		arm.Rounds[i].Phases, arm.Rounds[i].DeviceBytesRead = Phases{}, nil
	}
	arm.Timeline = nil
	return arm
}

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
