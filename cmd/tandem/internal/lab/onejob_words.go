package lab

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/tandem/internal/base/prose"
)

func showPairs(pairs []tonnage) string {
	return cmp.Or(strings.Trim(fmt.Sprint(pairs), "[]"), "nothing")
}

func (f *oneJobFindings) show(page *prose.Page) {
	page.Say("The job totals tonnes by district and by crop, with %s. Its input:", prose.Plural(threeRowsReducers, "reducer"))
	rows, offset := [][]string{{"bytes", "district,year,crop,rain_mm,tonnes,hectares,irrigated"}}, int64(0)
	for _, line := range f.Input {
		rows = append(rows, []string{byteRange{offset, int64(len(line)) + 1}.String(), line})
		offset += int64(len(line)) + 1
	}
	page.Table("rl", rows)

	page.Say("1. Split and map. Each split is a range of bytes, and gets a map task.")
	rows = [][]string{{"map", "split", "was called with", "and emitted"}}
	for _, call := range f.Maps {
		rows = append(rows, []string{fmt.Sprint(call.Task), f.Splits[call.Task].String(), call.Row, showPairs(call.Emitted)})
	}
	page.Table("rrll", rows)

	page.Say("2. Spill. Each map task wrote one file on its tracker's disk: an index, and then a region for each reducer. This is read from those files.")
	rows = [][]string{{"map", "for reducer", "bytes", "holding"}}
	for _, r := range f.Regions {
		rows = append(rows, []string{fmt.Sprint(r.Map), fmt.Sprint(r.Reducer), r.String(), showPairs(r.Pairs)})
	}
	page.Table("rrrl", rows)

	page.Say("3. Shuffle, sort and reduce. Each reducer fetched its region of every file, and merged them by key.")
	rows = [][]string{{"reducer", "was called with", "and the values"}}
	for _, call := range f.Reduces {
		rows = append(rows, []string{fmt.Sprint(call.Task), call.Key, strings.Trim(fmt.Sprint(call.Values), "[]")})
	}
	page.Table("rll", rows)

	page.Say("4. Commit. Each reducer's file was moved into the output folder, and _SUCCESS came last.")
	rows = [][]string{{"file", "lines"}}
	for _, file := range f.Output {
		rows = append(rows, []string{file.Name, strings.Join(file.Lines, " ")})
	}
	page.Table("ll", rows)
}

func (f *oneJobFindings) explain() []string {
	emitters := map[string]map[int]bool{} // the map tasks that emitted each key
	var shared []string
	for _, r := range f.Regions {
		for _, pair := range r.Pairs {
			if emitters[pair.Key] == nil {
				emitters[pair.Key] = map[int]bool{}
			}
			if !emitters[pair.Key][r.Map] && len(emitters[pair.Key]) == 1 {
				shared = append(shared, pair.Key)
			}
			emitters[pair.Key][r.Map] = true
		}
	}
	return []string{
		fmt.Sprintf("The file was cut into %s by size alone, with no regard for rows. A row belongs to the split in which it starts, "+
			"so the mapper was called %s for %s.", prose.Plural(len(f.Splits), "split"),
			prose.Plural(len(f.Maps), "time"), prose.Plural(len(f.Input), "row")),
		fmt.Sprintf("%s came from more than one map task. The hash of a key chooses its region, so its values meet at one reducer though no map task "+
			"knows of another. Each region is sorted, so the reducers only had to merge: %s became %s of the reduce function.",
			cmp.Or(prose.List(shared), "No key"), prose.Plural(f.Cost.ShuffledRecords, "pair"), prose.Plural(len(f.Reduces), "call")),
		fmt.Sprintf("Even this job took %s in %s, the last to commit. It wrote %s of map output to disk and read it back, and kept nothing in memory for the next job.",
			prose.Plural(f.Cost.Tasks, "task"), prose.Plural(f.Cost.Stages, "stage"), prose.Bytes(f.Cost.ShuffledBytes)),
	}
}
