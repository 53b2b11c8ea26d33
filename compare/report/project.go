package report

import (
	"cmp"
	"errors"
	"slices"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/data/task"
)

// A Target is an input and a cluster to project to. A field left at 0 stays as measured.
type Target struct {
	Bytes    int64 `json:"bytes"`
	Machines int   `json:"machines"`
	Memory   int64 `json:"memory"` // of each machine's executor
}

// A Projection is a model, not a measurement: a round takes a fixed time, and a time
// per byte that the slots share.
type Projection struct {
	Target      Target         `json:"target"`
	Slots       int            `json:"slots"`
	CacheBytes  int64          `json:"cache_bytes"` // the room for partitions, on all machines
	Arms        []ProjectedArm `json:"arms"`
	Findings    []string       `json:"findings"`
	Assumptions []string       `json:"assumptions"`
}

// A ProjectedArm is what the model expects of one arm.
type ProjectedArm struct {
	Name           string  `json:"name"`
	FirstSeconds   float64 `json:"first_round_seconds"` // with any preparation
	TypicalSeconds float64 `json:"typical_round_seconds"`
	FixedSeconds   float64 `json:"fixed_seconds"` // the part of TypicalSeconds that doesn't grow
	TotalSeconds   float64 `json:"total_seconds"`
	// MemoryBytes is what its partitions would need, and Resident the share of them
	// that would fit. Both are 0 for an arm that keeps nothing in memory.
	MemoryBytes int64   `json:"memory_bytes"`
	Resident    float64 `json:"resident"`
}

const (
	// A shuffle or an output below this share of the input is taken for a summary,
	// such as a model's weights, whose size doesn't follow the input's.
	summaryShare = 0.01
	// maxBytes keeps projected sizes within an int64.
	maxBytes = 1 << 62
)

// Project models the job on another input size and cluster.
func (r *Report) Project(to Target) (*Projection, error) {
	if to.Bytes < 0 || to.Machines < 0 || to.Memory < 0 {
		return nil, errors.New("the target's size, machines and memory can't be negative")
	}
	if r.isScript() {
		return nil, errors.New("the model takes rounds to be alike, and queries aren't")
	}
	if r.Input.Bytes <= 0 || r.Settings.Trackers <= 0 || r.Settings.Slots <= 0 {
		return nil, errors.New("the report has no input or no cluster to scale from")
	}
	to = Target{cmp.Or(to.Bytes, r.Input.Bytes), cmp.Or(to.Machines, r.Settings.Trackers), cmp.Or(to.Memory, r.Settings.ExecutorMemory)}
	p := &Projection{
		Target:     to,
		Slots:      max(1, int(float64(to.Machines)*prose.Ratio(r.Settings.Slots, r.Settings.Trackers))),
		CacheBytes: int64(min(task.CacheShare*float64(to.Machines)*float64(to.Memory), maxBytes)),
	}
	for _, arm := range r.Arms {
		if arm.Name != SingleThread && arm.Typical().Phases.Total() > 0 {
			p.Arms = append(p.Arms, r.projectArm(&arm, p))
		}
	}
	if len(p.Arms) == 0 {
		return nil, errors.New("it needs an arm whose phases were measured on the cluster")
	}
	slices.SortStableFunc(p.Arms, func(x, y ProjectedArm) int { return cmp.Compare(rank(x.Name), rank(y.Name)) })
	p.Findings = r.projectionFindings(p)
	p.Assumptions = r.assumptions(p)
	return p, nil
}

// inMemory reports whether the arm keeps in memory what fits, and the rest on local disk.
func inMemory(arm *Arm) bool {
	return (arm.Name == Cached || arm.Name == CachedEncoded) && len(arm.Rounds) > 1 && arm.MemoryBytes+arm.DiskBytes > 0
}

// diskPenalty is what a round of an in-memory arm would gain in seconds if all of its
// partitions were on disk, from the nearest thing that was measured.
func (r *Report) diskPenalty(arm *Arm) float64 {
	own, held := arm.Typical().Phases, arm.MemoryBytes+arm.DiskBytes
	if arm.DiskBytes > 0 {
		overflow := own.Read
		if arm.Name == Cached { // The cached arm decodes only what it reads from disk.
			overflow += own.Parse
		}
		return overflow * prose.Ratio(held, arm.DiskBytes)
	}
	if disk := r.Arm(CachedDisk); disk != nil {
		return max(0, disk.Typical().Phases.Read+disk.Typical().Phases.Parse-own.Parse)
	}
	return arm.Rounds[0].Phases.Read * prose.Ratio(held, arm.Rounds[0].InputBytesRead)
}

// split divides a round's time into what grows with the input and what doesn't.
func (r *Report) split(round Round) (fixed, growing float64) {
	p := round.Phases
	growing = p.Read + p.Parse + p.Compute + p.Spill
	if prose.Ratio(round.ShuffleBytes, r.Input.Bytes) >= summaryShare {
		growing += p.Shuffle
	}
	if prose.Ratio(round.OutputBytesWritten, r.Input.Bytes) >= summaryShare {
		growing += p.Write
	}
	return max(0, round.Seconds-growing), growing
}

func (r *Report) projectArm(arm *Arm, p *Projection) ProjectedArm {
	scale := prose.Ratio(p.Target.Bytes, r.Input.Bytes)
	// perSlot scales a time that was averaged over a round's slots.
	perSlot := func(round Round) float64 {
		return scale * prose.Ratio(cmp.Or(round.Slots, arm.Slots, r.Settings.Slots), p.Slots)
	}
	later := perSlot(arm.Typical())
	project := func(round *Round) float64 {
		if round == nil {
			return 0
		}
		fixed, growing := r.split(*round)
		return fixed + growing*perSlot(*round)
	}

	projected := ProjectedArm{Name: arm.Name, FirstSeconds: project(arm.Prepare) + project(&arm.Rounds[0])}
	fixed, growing := r.split(arm.Typical())
	finish := project(arm.Finish)
	if inMemory(arm) {
		held := arm.MemoryBytes + arm.DiskBytes
		projected.MemoryBytes = int64(min(float64(held)*scale, maxBytes))
		projected.Resident = min(1, prose.Ratio(p.CacheBytes, max(1, projected.MemoryBytes)))
		more := (prose.Ratio(arm.MemoryBytes, held) - projected.Resident) * r.diskPenalty(arm)
		growing += more
		projected.FirstSeconds += max(0, more) * later // Writing the partitions is taken to cost what reading does.
		if arm.Finish != nil && arm.Finish.Tasks > 0 { // Finishing is another pass.
			finish = max(0, finish+more*later)
		}
	}
	projected.FixedSeconds, projected.TypicalSeconds = fixed, fixed+growing*later
	projected.TotalSeconds = projected.FirstSeconds + float64(len(arm.Rounds)-1)*projected.TypicalSeconds + finish
	return projected
}
