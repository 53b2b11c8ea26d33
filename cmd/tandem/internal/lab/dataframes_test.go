package lab

import (
	"strings"
	"testing"
)

func TestDataFrames(t *testing.T) {
	f, explanation := take[*dataFrameFindings](t, "dataframes")
	totals := map[string]int64{}
	for _, row := range farmCells(t) {
		totals[row[0]] += int64(number(row[4]))
	}
	expect(t, "the query's totals", f.Ways[2].Totals, totals)
	perPartition := totalPartitions * len(totals)
	expect(t, "records shuffled", []int64{f.Ways[0].ShuffledRecords, f.Ways[1].ShuffledRecords, f.Ways[2].ShuffledRecords}, []int{testRows, perPartition, perPartition})
	if !strings.Contains(f.Plan, "partial_sum") {
		t.Errorf("the plan is\n%s", f.Plan)
	}
	expectNoSurprise(t, explanation)
}
