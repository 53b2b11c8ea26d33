package lab

import (
	"context"
	"fmt"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/prose"
)

const (
	fitPartitions = 20
	fitRounds     = 3 // after the one that fills the cache
)

var farmHarvests = cachedengine.Define("lab-harvests", func(path string) cachedengine.Data[harvest] {
	return cachedengine.Map(cachedengine.Read(farmRows(path)), farmRow.harvest)
})

var totalHarvest = cachedengine.DefineAction("lab-total-harvest", func(harvests cachedengine.Dataset[harvest]) cachedengine.Action[harvest] {
	return cachedengine.AggregateBatches(harvests, func() harvest { return harvest{} }, func(total harvest, batch []harvest) harvest {
		for _, h := range batch {
			total = total.plus(h)
		}
		return total
	}, harvest.plus)
})

// A fitRound is the median later round, with some share of the partitions allowed in memory.
type fitRound struct {
	cost
	Resident   int   `json:"resident"`
	FromDisk   int   `json:"from_disk"`
	Recomputed int   `json:"recomputed"`
	DiskBytes  int64 `json:"local_bytes_read"`
	// DeviceBytes is nil where it can't be known.
	DeviceBytes *int64 `json:"device_bytes_read"`
}

type fitStep struct {
	Share         float64  `json:"share"`
	MemoryOnly    fitRound `json:"memory_only"`
	MemoryAndDisk fitRound `json:"memory_and_disk"`
}

type fitFindings struct {
	Steps []fitStep `json:"steps"`
}

func doesNotFit(ctx context.Context, s *session) (findings, error) {
	f := &fitFindings{[]fitStep{{Share: 0}, {Share: 0.25}, {Share: 0.5}, {Share: 0.75}, {Share: 1}}}
	s.splitInto(fitPartitions)
	return f, s.withApp(ctx, func(app *tandem.App) (err error) {
		for i := range f.Steps {
			step := &f.Steps[i]
			ctx := progress.Within(ctx, prose.Percent(step.Share)+" in memory")
			if step.MemoryOnly, err = laterRound(ctx, app, farmHarvests.New(app, s.farm).PersistShare(cachedengine.MemoryOnly, step.Share)); err != nil {
				return err
			}
			if step.MemoryAndDisk, err = laterRound(ctx, app, farmHarvests.New(app, s.farm).PersistShare(cachedengine.MemoryAndDisk, step.Share)); err != nil {
				return err
			}
		}
		return nil
	})
}

func laterRound(ctx context.Context, app *tandem.App, harvests cachedengine.Dataset[harvest]) (_ fitRound, err error) {
	rounds := make([]fitRound, 1+fitRounds)
	for i := range rounds {
		round := &rounds[i]
		round.cost, err = measure(ctx, func(ctx context.Context) error {
			_, report, err := totalHarvest.Run(ctx, app, harvests)
			for _, used := range report.Datasets {
				round.Resident, round.FromDisk, round.Recomputed = used.Resident, used.FromDisk, used.Recomputed
			}
			return err
		})
		if err != nil {
			return fitRound{}, err
		}
		round.DiskBytes = round.counters[meter.LocalBytesRead]
		if device, known := round.counters[meter.DeviceBytesRead]; known {
			round.DeviceBytes = &device
		}
	}
	return medianBy(rounds[1:], func(r fitRound) float64 { return r.Seconds }), harvests.Unpersist(ctx)
}

func (f *fitFindings) show(d *document) {
	d.say("A round adds up a dataset of %d partitions, of which only a share is allowed in memory. Each time is the median of %d rounds after the first.", fitPartitions, fitRounds)
	t := d.table("lrrrrrl", "level", "allowed", "resident", "from disk", "recomputed", "round", "")
	row := func(level cachedengine.Level, share float64, r fitRound) {
		name := ""
		if share == 0 {
			name = level.String()
		}
		t.row(name, prose.Percent(share), r.Resident, r.FromDisk, r.Recomputed, prose.Seconds(r.Seconds), bar(r.Seconds))
	}
	for _, step := range f.Steps {
		row(cachedengine.MemoryOnly, step.Share, step.MemoryOnly)
	}
	for _, step := range f.Steps {
		row(cachedengine.MemoryAndDisk, step.Share, step.MemoryAndDisk)
	}
}

func (f *fitFindings) explain() []string {
	none, most, all := f.Steps[0], f.Steps[len(f.Steps)-2], f.Steps[len(f.Steps)-1]
	disk := none.MemoryAndDisk
	source := "Whether the device or the page cache delivered them can't be known here."
	if disk.DeviceBytes != nil {
		source = "The device delivered " + prose.Bytes(*disk.DeviceBytes) + " of them."
		if *disk.DeviceBytes < disk.DiskBytes/2 {
			source += " The page cache had the rest, so a machine that is really short of memory would pay more."
		}
	}
	reason := "The misses don't show in the time: run the lesson again, on a quiet machine or with more --rows."
	if most.MemoryOnly.Seconds > alike*all.MemoryOnly.Seconds {
		reason = "A miss costs so much more than a hit that the misses set the time."
	}
	misses := fmt.Sprintf("With %d of them left out, a round parsed %s and took %s. %s", most.MemoryOnly.Recomputed, prose.Plural(most.MemoryOnly.LinesParsed, "line"),
		against(most.MemoryOnly.Seconds, all.MemoryOnly.Seconds, "with everything"), reason)
	if all.MemoryOnly.Recomputed > 0 {
		misses = "No more than that found room, whatever was allowed. To see them all resident, take fewer --rows or raise tasktracker.memory."
	}
	return []string{
		fmt.Sprintf("At the level \"%v\", a round with %d of the %d partitions in memory took %s. %s", cachedengine.MemoryOnly, all.MemoryOnly.Resident, fitPartitions,
			against(all.MemoryOnly.Seconds, none.MemoryOnly.Seconds, "with none"),
			because(none.MemoryOnly.LinesParsed > 0, "A partition that doesn't fit is read and parsed again in every round, and no job fails for it.")),
		misses,
		fmt.Sprintf("At the level \"%v\", which is the default, a round with nothing in memory took %s. It parsed %s, and read %s of encoded partitions from local files. %s",
			cachedengine.MemoryAndDisk, against(disk.Seconds, none.MemoryOnly.Seconds, "for recomputing"), prose.Plural(disk.LinesParsed, "line"), prose.Bytes(disk.DiskBytes), source),
	}
}
