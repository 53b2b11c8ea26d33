package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tandem/internal/base/prose"
)

// A step is one part of a script, with a bar for each arm that ran it.
type step struct {
	Name, Label string
	Source      string
	Calls       int // above 1, it is the mean of that many
	Bars        []stepBar
}

type stepBar struct {
	Round
	Arm   string
	Boxes []box
}

func (s step) bar(arm string) *stepBar {
	if i := slices.IndexFunc(s.Bars, func(bar stepBar) bool { return bar.Arm == arm }); i >= 0 {
		return &s.Bars[i]
	}
	return nil
}

var counterNames = []string{"input read", "lines parsed", "shuffled", "written"}

// Counters are in the order of counterNames.
func (b stepBar) Counters() []string {
	if b.Phases.Total() == 0 {
		return make([]string, len(counterNames))
	}
	return []string{prose.Bytes(b.InputBytesRead), prose.Count(b.RecordsParsed), prose.Bytes(b.ShuffleBytes), prose.Bytes(b.OutputBytesWritten)}
}

// steps returns the script's queries or actions. Only actions can be folded, since no query is like another.
func (r *Report) steps(a *Analysis, folded bool) (steps []step) {
	if r.Script != "" {
		return r.actionSteps(a, folded)
	}
	for i := range r.mostRounds() {
		s := step{Name: fmt.Sprint(i + 1)}
		for _, summary := range a.Arms {
			if rounds := r.Arm(summary.Name).Rounds; i < len(rounds) {
				s.Label, s.Bars = rounds[i].Label, append(s.Bars, stepBar{Round: rounds[i], Arm: summary.Name})
			}
		}
		steps = append(steps, s)
	}
	return steps
}

// total makes a step of the work that pick finds in each arm.
func (r *Report) total(a *Analysis, label string, pick func(*Arm) *Round) step {
	s := step{Label: label}
	for _, summary := range a.Arms {
		if round := pick(r.Arm(summary.Name)); round != nil {
			s.Bars = append(s.Bars, stepBar{Round: *round, Arm: summary.Name})
		}
	}
	return s
}

// parts divides the whole script into its steps and the work outside them.
func (r *Report) parts(a *Analysis) []step {
	all := r.total(a, "all "+r.roundName().Many, func(arm *Arm) *Round { return new(arm.queries()) })
	if r.Script != "" {
		return []step{all, r.total(a, "outside them", func(arm *Arm) *Round { return new(arm.outside()) })}
	}
	return slices.DeleteFunc([]step{
		r.total(a, "preparing", func(arm *Arm) *Round { return arm.Prepare }),
		all,
		r.total(a, "finishing", func(arm *Arm) *Round { return arm.Finish }),
	}, func(s step) bool { return s.Bars == nil })
}

// A stepChart is steps whose bars share one scale.
type stepChart struct {
	Keys     []key
	Counters []string
	Steps    []step
}

func newStepChart(steps []step, keys []key) stepChart {
	var full float64
	for _, s := range steps {
		for _, bar := range s.Bars {
			full = max(full, bar.Seconds)
		}
	}
	for _, s := range steps {
		for i := range s.Bars {
			bar := &s.Bars[i]
			width := percent(100 * prose.Ratio(bar.Seconds, full))
			bar.Boxes = bar.Phases.strip(0, 0, width, 100, "")
			if bar.Phases.Total() == 0 {
				bar.Boxes = []box{{0, 0, width, 100, "whole", "wall time: " + prose.Seconds(bar.Seconds)}}
			}
		}
	}
	return stepChart{keys, counterNames, steps}
}

// Above a script's overview there is room for this many cautions. The others follow it.
const leadingCautions = 2

func (r *Report) viewScript(v *view) {
	a := &v.Analysis
	v.Overview, v.Script = r.overview(a), r.Script
	if len(v.Cautions) > leadingCautions+1 {
		v.Cautions, v.LaterCautions = slices.Clone(v.Cautions[:leadingCautions]), v.Cautions[leadingCautions:]
		v.Cautions = append(v.Cautions, prose.Count(len(v.LaterCautions))+" more cautions follow the table.")
	}
	v.Parts, v.Steps = newStepChart(r.parts(a), v.PhaseKeys), newStepChart(r.steps(a, r.mostRounds() > textRows), v.PhaseKeys)
	for _, summary := range v.Arms {
		v.Timelines = append(v.Timelines, r.timelines(r.Arm(summary.Name))...)
	}
}

func (r *Report) textScript(page *prose.Page, a *Analysis) {
	page.Heading(r.label("Each " + r.roundName().One))
	r.overview(a).text(page)
	steps := r.steps(a, true)
	if r.Script != "" {
		textSources(page, steps)
	}

	names := []string{""}
	times, counters := [][]string{{"arm", "time"}}, [][]string{append([]string{"", "arm"}, counterNames...)}
	for _, phase := range phases {
		times[0] = append(times[0], phase.Name)
	}
	for _, s := range slices.Concat(steps, r.parts(a)) {
		name := cmp.Or(s.Name, s.Label)
		if s.Calls > 1 {
			name = prose.Count(s.Calls) + " more"
		}
		for _, bar := range s.Bars {
			row := []string{bar.Arm, prose.Seconds(bar.Seconds)}
			for _, seconds := range bar.Phases.list() {
				if bar.Phases.Total() > 0 {
					row = append(row, prose.Seconds(seconds))
				}
			}
			names, times = append(names, name), append(times, row)
			if s.Name == "" || r.Script != "" {
				counters = append(counters, append([]string{name, bar.Arm}, bar.Counters()...))
			}
			name = ""
		}
	}
	folding := ""
	if len(steps) < r.mostRounds() {
		folding = ", with a line's later calls as their mean"
	}
	page.Heading(r.label("Time by phase" + folding))
	page.LabelledTable("lrrrrrrrr", names, times)
	page.Heading("Bytes and lines" + folding)
	page.Table("llrrrr", counters)
}
