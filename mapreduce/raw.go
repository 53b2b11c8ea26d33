package mapreduce

import (
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/rawjob"
)

// Raw is how package streaming makes its jobs. Other programs can't call it.
func Raw(raw rawjob.Job) Job[string] {
	in := inputOf(raw.Input)
	in.plan = raw.Split
	j := job{
		name: raw.Name, inputs: []input{in}, dir: raw.Output, tune: raw.Tune, fileSettings: raw.FileSettings,
		sideFiles: raw.SideFiles, packSideFile: raw.Pack, mapsWrite: true, hadoopGlobs: true,
		runMap: func(t *Task, _ int, splits []records.Split) error { return raw.Map(t.raw(), splits) },
	}
	if raw.Reduce != nil {
		j.runReduce = func(t *Task) error { return raw.Reduce(t.raw()) }
	}
	return Job[string]{j}
}

func (t *Task) raw() rawjob.Task {
	s := t.spec
	return rawjob.Task{
		Context: t.attempt, Claim: s.Claim, Maps: s.Maps, Reducers: s.Reducers,
		Timeout: s.Timeout, Compress: s.Compress, SideFiles: s.SideFiles, Count: t.Count,
	}
}
