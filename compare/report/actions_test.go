package report

import (
	"strings"
	"testing"
)

func TestALongLoopOfActionsIsItsFirstCallAndTheMeanOfTheRest(t *testing.T) {
	r := Report{Workload: "pyspark", Script: "a.py", Agree: true, Arms: []Arm{{Name: MapReduce}, {Name: Cached, MemoryBytes: 1}}}
	for i := range 1001 {
		r.Arms[0].Rounds = append(r.Arms[0].Rounds, Round{Label: "a.py:3 sum", Seconds: float64(1 + 2*(i%2)), InputBytesRead: 1000})
		r.Arms[1].Rounds = append(r.Arms[1].Rounds, Round{Label: "a.py:3 sum", Seconds: 0.5})
	}
	r.Arms[1].Rounds[0].InputBytesRead = 1000
	r.Arms[1].Rounds = append(r.Arms[1].Rounds, Round{Label: "a.py:9 count", Seconds: 7})
	var page strings.Builder
	if err := r.WriteText(&page); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(page.String()), " ")
	for _, want := range []string{
		"1 a.py:3 sum 1.00 s 500 ms 2.0× as fast a.py:3 sum, mean of 1,000 more 2.00 s 500 ms 4.0× as fast 1002 a.py:9 count not run 7.00 s",
		"ran 1,001 times. mapreduce read input every time (1.00 MB in all), and cached read input only the first time",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, &page)
		}
	}
}
