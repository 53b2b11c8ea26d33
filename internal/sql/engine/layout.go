package engine

import (
	"slices"

	"example.com/tandem/internal/sql/physical"
)

// A job is one MapReduce job of a query. Its maps send rows to an exchange, and its reducers run
// the stage that receives them. That stage's own rows go to files, which a later job's maps read.
type job struct {
	Inputs []mapInput
	Reduce *fragment // nil if the maps write the files themselves
	Sides  []sideInput
}

// A fragment is a stage on one of its sources.
type fragment struct{ Stage, Source int }

// A mapInput is a fragment's rows. The maps compute those, unless an earlier job has.
type mapInput struct {
	fragment
	Job int // the earlier job, or noJob
}

const noJob = -1

// A sideInput is the files of a broadcast stage, which every task reads.
type sideInput struct{ Stage, Job int }

// layOut returns a plan's jobs in the order that they run. The last writes the result.
func layOut(p *physical.Plan) []job {
	l := layout{Plan: p, reduced: map[fragment]int{}, written: map[int]int{}}
	l.writeStage(p.Last())
	return l.jobs
}

// A layout notes the jobs that it has made, since a stage may have several readers.
type layout struct {
	*physical.Plan
	jobs    []job
	reduced map[fragment]int
	written map[int]int // by stage
}

// writeStage returns the job whose files have all of a stage's rows.
func (l *layout) writeStage(stage int) int {
	if _, done := l.written[stage]; !done {
		if inputs := l.inputs(stage); len(inputs) == 1 && inputs[0].Job != noJob {
			l.written[stage] = inputs[0].Job
		} else {
			l.written[stage] = l.add(job{Inputs: inputs})
		}
	}
	return l.written[stage]
}

// inputs returns the ways in which maps get a stage's rows.
func (l *layout) inputs(stage int) (inputs []mapInput) {
	for i, source := range l.Sources(stage) {
		in := mapInput{fragment{stage, i}, noJob}
		switch {
		case len(source.Shuffled) > 0:
			in.Job = l.reduce(in.fragment, source)
		case source.Scan == nil && l.Stages[stage].To.Kind == physical.ByRange: // Only files can be sampled.
			in.Job = l.add(job{Inputs: []mapInput{in}})
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// reduce returns the job whose reducers run a fragment.
func (l *layout) reduce(f fragment, source physical.Source) int {
	if _, done := l.reduced[f]; !done {
		j := job{Reduce: &f}
		for _, stage := range source.Shuffled {
			j.Inputs = append(j.Inputs, l.inputs(stage)...)
		}
		l.reduced[f] = l.add(j)
	}
	return l.reduced[f]
}

// add puts a job after those that write its side inputs.
func (l *layout) add(j job) int {
	sources := sourcesOf{Plan: l.Plan}
	for _, f := range j.fragments() {
		for _, stage := range sources.at(f).Broadcast {
			if !slices.ContainsFunc(j.Sides, func(side sideInput) bool { return side.Stage == stage }) {
				j.Sides = append(j.Sides, sideInput{stage, l.writeStage(stage)})
			}
		}
	}
	l.jobs = append(l.jobs, j)
	return len(l.jobs) - 1
}

// fragments lists what the job's tasks compute.
func (j *job) fragments() (computed []fragment) {
	for _, in := range j.Inputs {
		if in.Job == noJob {
			computed = append(computed, in.fragment)
		}
	}
	if j.Reduce != nil {
		computed = append(computed, *j.Reduce)
	}
	return computed
}

// sourcesOf finds each stage's sources once, since a union may have thousands.
type sourcesOf struct {
	*physical.Plan
	found map[int][]physical.Source
}

func (s *sourcesOf) stage(stage int) []physical.Source {
	if s.found == nil {
		s.found = map[int][]physical.Source{}
	}
	if s.found[stage] == nil {
		s.found[stage] = s.Sources(stage)
	}
	return s.found[stage]
}

func (s *sourcesOf) at(f fragment) physical.Source { return s.stage(f.Stage)[f.Source] }
