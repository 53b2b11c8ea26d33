// Package lab is a course of short lessons. Each poses a question, runs real jobs
// on a cluster of its own, and explains what it measured.
//
// A lesson's findings are plain figures, and all that it says of them is worked out
// from those, so that a slow or odd machine gets a true account too.
package lab

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/scratch"
)

// A Lesson is a question, and an experiment that answers it.
type Lesson struct {
	Name     string `json:"name"`
	Question string `json:"question"`
	// Rows is the usual size of its generated input, or 0 if the input is fixed.
	Rows int64 `json:"rows"`

	run func(context.Context, *session) (findings, error)
}

// findings are what a lesson measured. They are also its JSON.
type findings interface {
	show(*document)
	explain() []string
}

// Lessons lists the lessons, in the order in which to take them.
func Lessons() []Lesson {
	return []Lesson{
		{"one-job", "What happens to three rows on their way through a MapReduce job?", 0, oneJob},
		{"rounds", "What does each of 20 rounds cost, with and without the rows in memory?", 3_000_000, rounds},
		{"questions", "How long does an analyst wait for the answer to a follow-up?", 5_000_000, questions},
		{"parse-calls", "When does a dataset's code run, and how often?", 0, parseCalls},
		{"lost-machine", "What does each engine redo when a machine dies?", 3_000_000, lostMachine},
		{"stages", "Where is a job cut into stages, and which are run again?", 3_000_000, stages},
		{"does-not-fit", "What does a round cost when only some of the data fits in memory?", 3_000_000, doesNotFit},
		{"single-pass", "What does the cache gain in a job that reads its input once?", 3_000_000, singlePass},
		{"group-vs-reduce", "Why reduce before a shuffle, and what if one key is hot?", 3_000_000, groupVsReduce},
		{"dataframes", "What can a planner do for a query that the engine can't do for your functions?", 3_000_000, dataFrames},
	}
}

//go:embed pyspark/*.py
var scripts embed.FS

// PySpark returns the lesson's jobs as a script, or "" if a script can't do what it does.
func (l Lesson) PySpark() string {
	text, _ := scripts.ReadFile("pyspark/" + strings.ReplaceAll(l.Name, "-", "_") + ".py")
	return string(text)
}

// The limits of Options.Rows. With fewer rows than the least, some district lacks a year.
const (
	minRows = 20_000
	maxRows = 1_000_000_000
)

// Options adjust a lesson.
type Options struct {
	// Rows is the size of the generated input. 0 takes the lesson's.
	Rows int64
	// Machine gives the slots, memory and scratch folder. Lessons kill trackers and
	// read their files, so they never run on a cluster that others use.
	Machine configs.TaskTracker
}

// A Result is a lesson that has been run.
type Result struct {
	Lesson               // with the Rows that were used
	Seconds     float64  `json:"seconds"`
	Measured    findings `json:"measured"`
	Explanation []string `json:"explanation"`
	Script      string   `json:"pyspark,omitempty"`
}

// Check refuses options that don't suit the lesson.
func (l Lesson) Check(options Options) error {
	switch {
	case options.Rows == 0:
		return nil
	case l.Rows == 0:
		return fmt.Errorf("the input of %s is fixed, so it takes no number of rows", l.Name)
	case options.Rows < minRows || options.Rows > maxRows:
		return fmt.Errorf("a lesson takes %s to %s rows", prose.Count(minRows), prose.Count(maxRows))
	}
	return nil
}

// Run runs the lesson, and leaves no file or process behind.
func (l Lesson) Run(ctx context.Context, options Options) (_ *Result, err error) {
	if err := l.Check(options); err != nil {
		return nil, err
	}
	start := time.Now()
	l.Rows = cmp.Or(options.Rows, l.Rows)
	dir, err := scratch.New(options.Machine.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, dir.Remove()) }()

	s := &session{dir: dir.Path, rows: l.Rows, config: configs.Default()}
	tracker := &s.config.TaskTracker
	tracker.Dir, tracker.Memory, tracker.Slots = dir.Path, options.Machine.Memory, cmp.Or(options.Machine.Slots, tracker.Slots)
	s.config.Job.AppName = "tandem lab " + l.Name
	s.config.Job.Backups = false // Backup attempts would blur the count of what was redone.
	ctx = progress.Within(ctx, l.Name)
	if l.Rows > 0 {
		if err := s.generateFarm(ctx); err != nil {
			return nil, err
		}
	}
	measured, err := l.run(ctx, s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Name, err)
	}
	return &Result{l, time.Since(start).Seconds(), measured, measured.explain(), l.PySpark()}, nil
}

// WriteText writes the question, the figures and their explanation.
func (r *Result) WriteText(w io.Writer) error {
	text := r.content()
	text.blocks = slices.Insert(text.blocks, 0, block(heading(r.Question)))
	return text.writeText(w)
}

// content is all that follows the question.
func (r *Result) content() *document {
	d := &document{}
	r.Measured.show(d)
	d.heading("What it shows")
	for _, paragraph := range r.Explanation {
		d.say("%s", paragraph)
	}
	if r.Script != "" {
		d.heading("The same in PySpark")
		d.verbatim(r.Script)
		d.say("To save it: tandem lab %s --pyspark > lesson.py", r.Name)
	}
	d.say("The lesson took %s. docs/lessons.md has exercises for it.", prose.Seconds(r.Seconds))
	return d
}
