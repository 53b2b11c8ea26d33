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

func (c reduceCall) values() string { return strings.Trim(fmt.Sprint(c.Values), "[]") }

func (f *oneJobFindings) show(d *document) {
	d.say("The job totals tonnes by district and by crop, with %s. Its input:", prose.Plural(threeRowsReducers, "reducer"))
	file := cutFile{"district, year, crop, rain_mm, tonnes, hectares, irrigated", f.rows(), f.Splits}
	t := d.picture("cut-file", file).table("rl", "bytes", file.Columns)
	for i, row := range file.Rows {
		t.row(row.Bytes, f.Input[i])
	}
	d.picture("flow", f.journey())

	d.heading("1. Split and map")
	d.say("Each split is a range of bytes, and gets a map task.")
	t = d.table("rrll", "map", "split", "was called with", "and emitted")
	for _, call := range f.Maps {
		t.row(call.Task, f.Splits[call.Task], call.Row, showPairs(call.Emitted))
	}

	d.heading("2. Spill")
	d.say("Each map task wrote one file on its tracker's disk: an index, and then a region for each reducer. This is read from those files.")
	t = d.table("rrrl", "map", "for reducer", "bytes", "holding")
	for _, r := range f.Regions {
		t.row(r.Map, r.Reducer, r.byteRange, showPairs(r.Pairs))
	}

	d.heading("3. Shuffle, sort and reduce")
	d.say("Each reducer fetched its region of every file, and merged them by key.")
	t = d.table("rll", "reducer", "was called with", "and the values")
	for _, call := range f.Reduces {
		t.row(call.Task, call.Key, call.values())
	}

	d.heading("4. Commit")
	d.say("Each reducer's file was moved into the output folder, and _SUCCESS came last.")
	t = d.table("ll", "file", "lines")
	for _, file := range f.Output {
		t.row(file.Name, strings.Join(file.Lines, " "))
	}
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
