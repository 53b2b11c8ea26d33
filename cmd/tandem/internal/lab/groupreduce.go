package lab

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/data/shuffle"
)

// A credit is an amount for an account.
type credit = cachedengine.Pair[string, int64]

var ledgers = [][]credit{
	{{Key: "SAV2001", Value: 50000}, {Key: "SAV2001", Value: 25000}, {Key: "CUR3001", Value: 100000}},
	{{Key: "SAV2001", Value: 75000}, {Key: "SAV2001", Value: 30000}, {Key: "CUR3001", Value: 50000}, {Key: "CUR3001", Value: 80000}},
}

// The ways to total each key.
const (
	byGrouping = "GroupByKey"
	byReducing = "ReduceByKey"
	bySalting  = "salted GroupByKey"
)

const (
	totalPartitions = 8
	salts           = 64
	hotKey          = "State depot"
)

type totalQuery struct {
	Farm string // "" takes the ledgers
	Hot  bool   // all but wheat goes to hotKey
	Way  string
}

func (t totalQuery) credits() cachedengine.Data[credit] {
	if t.Farm == "" {
		return cachedengine.Union(cachedengine.FromSlice(ledgers[0], 1), cachedengine.FromSlice(ledgers[1], 1))
	}
	return cachedengine.Map(cachedengine.Read(farmRows(t.Farm)), func(r farmRow) credit {
		if t.Hot && !isWheat(r) {
			return credit{Key: hotKey, Value: r.Tonnes}
		}
		return credit{Key: r.District, Value: r.Tonnes}
	})
}

func sumGroup[K any](_ K, amounts iter.Seq[int64]) (total int64) {
	for amount := range amounts {
		total += amount
	}
	return total
}

var totalByKey = cachedengine.DefineAction("lab-total-by-key", func(t totalQuery) cachedengine.Action[[]credit] {
	switch t.Way {
	case byGrouping:
		return cachedengine.Collect(cachedengine.GroupByKey(t.credits(), sumGroup[string]))
	case bySalting:
		parts := cachedengine.GroupByKey(cachedengine.Salt(t.credits(), salts), sumGroup[cachedengine.Salted[string]])
		return cachedengine.Collect(cachedengine.ReduceByKey(cachedengine.Unsalt(parts), add))
	default:
		return cachedengine.Collect(cachedengine.ReduceByKey(t.credits(), add))
	}
})

// A totalRun is one way of totalling one input.
type totalRun struct {
	Way string `json:"way"`
	cost
	// Received is the records that each task after the first shuffle read.
	Received []int64          `json:"received"`
	Totals   map[string]int64 `json:"totals"`
}

// heaviest is the busiest task's share of the records.
func (r totalRun) heaviest() float64 {
	var all, most int64
	for _, records := range r.Received {
		all, most = all+records, max(most, records)
	}
	return prose.Ratio(most, all)
}

// Each pair of runs is plain grouping, and then its remedy.
type groupReduceFindings struct {
	Small   [2]totalRun `json:"small"`
	AtScale [2]totalRun `json:"at_scale"`
	HotKey  [2]totalRun `json:"hot_key"`
}

func groupVsReduce(ctx context.Context, s *session) (findings, error) {
	f := &groupReduceFindings{}
	s.splitInto(totalPartitions)
	return f, s.withApp(ctx, func(app *tandem.App) (err error) {
		if f.Small, err = totalBothWays(ctx, app, totalQuery{Way: byReducing}); err != nil {
			return err
		}
		if f.AtScale, err = totalBothWays(ctx, app, totalQuery{Farm: s.farm, Way: byReducing}); err != nil {
			return err
		}
		f.HotKey, err = totalBothWays(ctx, app, totalQuery{Farm: s.farm, Hot: true, Way: bySalting})
		return err
	})
}

// totalBothWays totals with GroupByKey, and then in the way that t names.
func totalBothWays(ctx context.Context, app *tandem.App, t totalQuery) (runs [2]totalRun, err error) {
	for i, way := range []string{byGrouping, t.Way} {
		t.Way = way
		run := totalRun{Way: way, Totals: map[string]int64{}}
		run.cost, err = measure(ctx, func(ctx context.Context) error {
			totals, _, err := totalByKey.Run(ctx, app, t)
			for _, total := range totals {
				run.Totals[total.Key] = total.Value
			}
			return err
		})
		if err != nil {
			return runs, err
		}
		run.Received = secondStageInput(run.cost)
		runs[i] = run
	}
	if !maps.Equal(runs[0].Totals, runs[1].Totals) {
		return runs, errors.New(byGrouping + " and " + t.Way + " gave different totals")
	}
	return runs, nil
}

func secondStageInput(c cost) (records []int64) {
	stage := 0
	for i, winner := range c.winners {
		if i > 0 && winner.Attempt.Stage != c.winners[i-1].Attempt.Stage {
			stage++
		}
		if stage == 1 {
			records = append(records, winner.Meter.Counters[shuffle.ReduceInputRecords])
		}
	}
	return records
}

func showCosts(d *document, runs []totalRun) {
	t := d.table("lrrrl", "way", "records shuffled", "bytes shuffled", "time", "")
	for _, run := range runs {
		t.row(run.Way, prose.Count(run.ShuffledRecords), prose.Bytes(run.ShuffledBytes), prose.Seconds(run.Seconds), bar(run.Seconds))
	}
}

func (f *groupReduceFindings) show(d *document) {
	d.heading("1. Seven credits")
	d.say("Two partitions of a bank's credits are totalled by account.")
	t := d.table("ll", "", "credits")
	for i, ledger := range ledgers {
		var credits []string
		for _, c := range ledger {
			credits = append(credits, fmt.Sprint(c.Key, " ", c.Value))
		}
		t.row(fmt.Sprint("partition ", i), strings.Join(credits, ", "))
	}
	var totals []string
	for _, account := range slices.Sorted(maps.Keys(f.Small[0].Totals)) {
		totals = append(totals, fmt.Sprint(account, " ", f.Small[0].Totals[account]))
	}
	t.row("totals", strings.Join(totals, ", "))
	t = d.table("lrl", "way", "records shuffled", "")
	for _, run := range f.Small {
		t.row(run.Way, run.ShuffledRecords, bar(run.ShuffledRecords))
	}

	d.heading("2. At scale")
	d.say("Farm records in %d partitions are totalled by district.", totalPartitions)
	showCosts(d, f.AtScale[:])

	d.heading("3. With a hot key")
	d.say("Every crop but wheat now goes to one key, %q. Salting adds a number below %d to each key, and a second step totals the parts.", hotKey, salts)
	plain, salted := f.HotKey[0].Received, f.HotKey[1].Received
	t = d.table("rrlrl", "task", "records, plain", "", "records, salted", "")
	for i := range plain {
		t.row(i, prose.Count(plain[i]), bar(plain[i]), prose.Count(salted[i]), bar(salted[i]))
	}
	showCosts(d, f.HotKey[:])
}

func (f *groupReduceFindings) explain() []string {
	grouped, reduced, plain, salted := f.AtScale[0], f.AtScale[1], f.HotKey[0], f.HotKey[1]
	return []string{
		fmt.Sprintf("For the same totals, grouping shuffled %d records and reducing %d. %s", f.Small[0].ShuffledRecords, f.Small[1].ShuffledRecords,
			because(f.Small[1].ShuffledRecords < f.Small[0].ShuffledRecords,
				"GroupByKey must deliver every value. ReduceByKey knows how to add two, so each partition sends one record for each of its keys.")),
		fmt.Sprintf("At scale, grouping shuffled %s and reducing %s. %s Reducing took %s.", prose.Bytes(grouped.ShuffledBytes), prose.Bytes(reduced.ShuffledBytes),
			because(reduced.ShuffledBytes < grouped.ShuffledBytes, "The one grows with the rows, and the other only with the keys."), against(reduced.Seconds, grouped.Seconds, "for grouping")),
		fmt.Sprintf("With a hot key, one task of %d got %s of the records; with salt, the busiest got %s. %s The salted job took %s. "+
			"Salt has costs of its own, in longer keys and a second shuffle, so it pays only where many slots would otherwise wait for the one.",
			len(plain.Received), prose.Percent(plain.heaviest()), prose.Percent(salted.heaviest()),
			because(salted.heaviest() < plain.heaviest(), "All of a key's values go to one task, so only more keys can spread them."),
			against(salted.Seconds, plain.Seconds, "with no salt")),
	}
}
