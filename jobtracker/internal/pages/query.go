package pages

import (
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// What the page shows at first, so that a large query leaves room for the rest of it.
const (
	wholeLines   = 10  // A text with more has a preview,
	wholeBytes   = 600 // and so has one of more bytes.
	previewBytes = 260
	openLines    = 30 // In a longer plan, the other jobs' parts are folded.
	linkedJobs   = 40 // those nearest to this one
	deepestLine  = 20
)

type query struct {
	*wire.Query
	Preview   string // the start of a long text
	Links     []queryJob
	Parts     []planPart
	Forgotten bool // Some of its jobs have left the history.
	Partial   bool // Some of its tasks haven't finished.
	Unrun     bool // Some operator has no figures.
	Blocks    bool // Some operator counts blocks.
}

type queryJob struct {
	wire.QueryJob
	Sample bool // It picks the ranges for the next, whose number it shares.
}

type planPart struct {
	Title string
	Own   bool // It is this job's, and others are not.
	Open  bool
	Gist  string
	Ran   bool
	Time  time.Duration
	Lines []planLine
}

type planLine struct {
	wire.PlanLine
	meter.Figures
	Name, Details string
	Ran           bool
	Share         string // of the slowest operator's time
}

// Indent has an element for each level of the line's depth.
func (l planLine) Indent() []struct{} { return make([]struct{}, min(max(l.Depth, 0), deepestLine)) }

// queryOf returns the view of a job's query, or nil.
func queryOf(j wire.JobDetail) *query {
	if j.Query == nil {
		return nil
	}
	q := &query{Query: j.Query, Preview: preview(j.Query.Text)}
	own := slices.IndexFunc(q.Jobs, func(other wire.QueryJob) bool { return other.ID == j.ID })
	first := max(0, min(own-linkedJobs/2, len(q.Jobs)-linkedJobs))
	for _, other := range q.Jobs[first:min(first+linkedJobs, len(q.Jobs))] {
		q.Links = append(q.Links, queryJob{other, strings.Contains(other.Name, " (sample)")})
	}
	q.noteMissingJobs()
	var slowest time.Duration
	lines := 0
	for _, part := range q.Plan {
		lines += len(part.Lines)
		for _, line := range part.Lines {
			slowest = max(slowest, q.Operators[line.Operator].Time)
		}
	}
	for _, part := range q.Plan {
		shown := q.layOut(part, slowest)
		shown.Own = part.Job == q.Job && len(q.Plan) > 1
		shown.Open = shown.Own || part.Job == 0 || len(q.Plan) == 1 || lines <= openLines
		q.Parts = append(q.Parts, shown)
	}
	return q
}

func (q *query) noteMissingJobs() {
	last := 0
	for _, other := range q.Jobs {
		q.Forgotten = q.Forgotten || other.Job > last+1
		q.Partial = q.Partial || other.State != wire.Succeeded && other.State != wire.Retried
		last = other.Job
	}
	q.Partial = q.Partial || slices.ContainsFunc(q.Plan, func(part wire.PlanPart) bool { return part.Job > last })
}

// queryGoesOn reports whether the page of a job that has ended may still gain figures from its query's later jobs.
func (j job) queryGoesOn() bool {
	const betweenJobs = time.Minute // The driver submits the next well within this, unless it has gone.
	q := j.Asked
	return q != nil && (q.Partial && time.Since(j.Ended) < betweenJobs ||
		slices.ContainsFunc(q.Jobs, func(other wire.QueryJob) bool { return other.State == wire.Running }))
}

func (q *query) layOut(part wire.PlanPart, slowest time.Duration) planPart {
	shown := planPart{Title: part.Title}
	var gist []string
	for _, line := range part.Lines {
		l := planLine{PlanLine: line, Details: line.Text}
		if line.Operator != "" {
			l.Name, l.Details, _ = strings.Cut(line.Text, " ")
			l.Figures, l.Ran = q.Operators[line.Operator]
			l.Share = share(l.Time, slowest)
			shown.Ran, shown.Time = shown.Ran || l.Ran, shown.Time+l.Time
			q.Unrun, q.Blocks = q.Unrun || !l.Ran, q.Blocks || l.Ran && l.Blocks
		}
		if step := l.gist(); step != "" && !slices.Contains(gist, step) {
			gist = append(gist, step)
		}
		shown.Lines = append(shown.Lines, l)
	}
	slices.Sort(gist)
	shown.Gist = strings.Join(gist, ", ")
	return shown
}

// gist names the operator in a folded part's heading, unless nearly every part has such a one.
func (l planLine) gist() string {
	switch l.Name {
	case "Project", "Receive", "Filter":
		return ""
	case "Scan":
		table, _, _ := strings.Cut(l.Details, " [")
		return "Scan " + table
	}
	return l.Name
}

// preview returns the start of a long text on one line, or "" for one that is shown whole.
func preview(text string) string {
	if strings.Count(text, "\n") < wholeLines && len(text) <= wholeBytes {
		return ""
	}
	words := strings.Join(strings.Fields(text), " ")
	if len(words) <= previewBytes {
		return words
	}
	return strings.ToValidUTF8(words[:previewBytes], "") + "…"
}
