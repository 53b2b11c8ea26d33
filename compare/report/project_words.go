package report

import (
	"fmt"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/data/task"
)

// Below this many bytes of input, what a task pays whatever its size outweighs the rest.
const tooSmallToScale = 10e6

func (p *Projection) title() string {
	return fmt.Sprintf("%s on %s with %s each", prose.Bytes(p.Target.Bytes), prose.Plural(p.Target.Machines, "machine"), prose.Bytes(p.Target.Memory))
}

func (r *Report) projectionFindings(p *Projection) []string {
	first, last := p.Arms[0], p.Arms[len(p.Arms)-1]
	told := fmt.Sprintf("By the model, a %s would take %s on %s", r.typicalName(), prose.Seconds(first.TypicalSeconds), first.Name)
	if len(p.Arms) > 1 {
		told += fmt.Sprintf(" and %s on %s", prose.Seconds(last.TypicalSeconds), last.Name)
	}
	findings := []string{told + "."}
	if r.Input.Bytes < tooSmallToScale && p.Target.Bytes > r.Input.Bytes {
		findings = append(findings, fmt.Sprintf("Don't rely on it: %s is too little to scale from, since what each task pays once is multiplied too. Measure %s or more.",
			prose.Bytes(r.Input.Bytes), prose.Bytes(10*tooSmallToScale)))
	}
	for _, arm := range p.Arms {
		switch {
		case arm.MemoryBytes == 0:
		case arm.Resident == 1:
			findings = append(findings, fmt.Sprintf("The partitions of %s would fit: %s, in room for %s.", arm.Name, prose.Bytes(arm.MemoryBytes), prose.Bytes(p.CacheBytes)))
		default:
			needed := int64(prose.Ratio(float64(arm.MemoryBytes), task.CacheShare*float64(p.Target.Memory))) + 1
			findings = append(findings, fmt.Sprintf("The partitions of %s would not fit: %s, in room for %s. Each round would read %s of them from local disk. It would take %s to hold them all.",
				arm.Name, prose.Bytes(arm.MemoryBytes), prose.Bytes(p.CacheBytes), prose.Percent(1-arm.Resident), prose.Plural(needed, "such machine")))
		}
	}
	return findings
}

func (r *Report) assumptions(p *Projection) []string {
	disk := "Each slot reads as fast as it did here."
	if r.emulated() != "" {
		disk = "Each machine's disk gives the emulated " + r.emulated() + "."
	} else if share := summarise(r.Arm(p.Arms[0].Name)).ColdShare; share == nil || *share < coldFrom {
		disk += " Those reads weren't shown to be cold, and an input beyond the page cache would be slower."
	}
	return []string{
		fmt.Sprintf("The records are like those of the measured %s, and are spread evenly over %s as fast as those measured.",
			prose.Bytes(r.Input.Bytes), prose.Plural(p.Slots, "slot")),
		"Reading, parsing, computing and spilling grow in step with the input. So do shuffling and writing, where they moved at least " +
			prose.Percent(summaryShare) + " of its size. The rest of a round is fixed.",
		prose.Percent(task.CacheShare) + " of an executor's memory holds partitions. Those that don't fit are written to local disk, and read from it in every round.",
		disk,
		"The network is never the limit, no task straggles, and no machine fails.",
	}
}
