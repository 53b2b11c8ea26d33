package lab

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// A lineageStage is the steps between two shuffles, in the order in which they run.
type lineageStage struct {
	partitions int
	steps      []step
}

// A step is an operator, and the line of code that made it.
type step struct{ Name, Source string }

var explainedStep = regexp.MustCompile(`(?m)^[ |+-]*(?:\((\d+)\) )?(\w+)(?: at (\S+))?`)

// stagesOf reads what Explain says of a lineage with no branch, and returns the first stage first.
func stagesOf(lineage string) (stages []lineageStage) {
	for _, match := range explainedStep.FindAllStringSubmatch(lineage, -1) {
		if partitions, err := strconv.Atoi(match[1]); err == nil {
			stages = slices.Insert(stages, 0, lineageStage{partitions: partitions})
		}
		stages[0].steps = slices.Insert(stages[0].steps, 0, step{match[2], match[3]})
	}
	return stages
}

func (s lineageStage) name() string {
	var names []string
	for _, step := range s.steps {
		names = append(names, step.Name)
	}
	return strings.Join(names, " › ")
}

// A stageTracer tells from the jobs of successive actions what became of each stage of their lineage.
type stageTracer struct {
	known   map[wire.StageID]lineageStage
	deleted map[string]bool // by name, until they are rebuilt
}

// deletion is the moment at which the output of some stages was deleted.
func (t *stageTracer) deletion(stages []wire.StageID) moment {
	m := moment{Title: "shuffle output is deleted"}
	// A stage is numbered before those that it needs.
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(t.known))) {
		if stage := t.known[id]; slices.Contains(stages, id) {
			t.deleted[stage.name()] = true
			m.Stages = append(m.Stages, newStageFates(stage.name(), viaShuffle, stage.partitions, lost))
		}
	}
	m.Note = prose.Plural(m.count(lost), "partition")
	return m
}

// action is the moment in which jobs computed a lineage.
func (t *stageTracer) action(title string, lineage []lineageStage, c cost) moment {
	m := moment{Title: title, Note: prose.Plural(c.LinesParsed, "line") + " parsed"}
	for _, stage := range lineage {
		m.Stages = append(m.Stages, newStageFates(stage.name(), viaShuffle, stage.partitions, idle))
	}
	for _, job := range c.jobs {
		places := t.place(job, lineage)
		for _, winner := range job.Winners {
			i, inLineage := places[winner.Attempt.Stage]
			if !inLineage { // It is the task that commits a checkpoint's files.
				m.Stages = append(m.Stages, stageFates{Name: stageOf(job, winner).Name, Partitions: []partition{attempted(winner, ran)}})
				continue
			}
			what := ran
			if t.deleted[m.Stages[i].Name] {
				what = rebuilt
			}
			m.Stages[i].Partitions[winner.Attempt.Task] = attempted(winner, what)
			if i > 0 && winner.Meter.Counters[meter.ShuffleBytes] > 0 {
				m.Stages[i-1].reuseIdle()
			}
		}
	}
	clear(t.deleted)
	return m
}

// reuseIdle records that the stage's output was fetched: what hasn't just run was kept from before.
func (s stageFates) reuseIdle() {
	for i := range s.Partitions {
		if s.Partitions[i].Fate == idle {
			s.Partitions[i].Fate = reused
		}
	}
}

// place finds each of a job's stages in the lineage, by following their needs back from the result.
func (t *stageTracer) place(job *driver.Result, lineage []lineageStage) map[wire.StageID]int {
	places := map[wire.StageID]int{}
	for _, stage := range slices.Backward(job.Job.Stages) {
		if stage.Commit {
			continue
		}
		if len(places) == 0 {
			places[stage.ID] = len(lineage) - 1
		}
		i := places[stage.ID]
		t.known[stage.ID] = lineage[i]
		for _, need := range stage.Needs {
			places[need] = max(i-1, 0)
		}
	}
	return places
}

func stageOf(job *driver.Result, attempt wire.Outcome) wire.Stage {
	return job.Job.Stages[slices.IndexFunc(job.Job.Stages, func(s wire.Stage) bool { return s.ID == attempt.Attempt.Stage })]
}

// lineageFlow draws a lineage, with the records that each of its tasks handled in one action.
func lineageFlow(lineage string, action moment) *flow {
	f := &flow{Title: "The lineage", Note: fmt.Sprintf("Each partition is one task. The figures are those of “%s”.", action.Title)}
	var before []*line
	var shuffled int64
	for i, stage := range stagesOf(lineage) {
		c := f.column(fmt.Sprint("Stage ", i+1))
		c.Steps, c.Via, c.ViaNote = stage.steps, "Shuffle", prose.Plural(shuffled, "record")
		var tasks []*line
		shuffled = 0
		for n, p := range action.Stages[i].Partitions {
			tasks = append(tasks, c.box("partition %d", n).line("task", p.traffic(), before...))
			shuffled += p.Shuffled
		}
		before = tasks
	}
	return f
}

func (p partition) traffic() string {
	text := prose.Plural(p.Read, "record") + " in"
	if p.Shuffled > 0 {
		text += ", " + prose.Count(p.Shuffled) + " out"
	}
	return text
}
