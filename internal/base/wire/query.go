package wire

import (
	"cmp"
	"strings"

	"example.com/tandem/internal/base/meter"
)

// A Query is the statement, or the action on a DataFrame or an RDD, that asked for a job. Its
// driver has taken out any credentials, and has cut whatever is long.
type Query struct {
	Number int    `json:"number"` // within its application; all its jobs have the same
	Job    int    `json:"job"`    // which of its jobs this is, from 1; a sample shares the number of the job that it is for
	Text   string `json:"text,omitempty"`
	Site   string `json:"site,omitempty"`   // such as etl.py:14
	Source string `json:"source,omitempty"` // the program's statement at that site
	Near   string `json:"near,omitempty"`   // the site of one of its expressions, if a client has sent no Site

	Session string `json:"session,omitempty"` // its name, if the program gave it one, as PySpark's appName does

	Plan    []PlanPart `json:"plan,omitempty"`
	PlanCut bool       `json:"plan_cut,omitempty"` // Some lines or parts are left out.

	// The job tracker adds these to a JobDetail.
	Operators meter.Operators `json:"operators,omitempty"` // of the winners, in all of Jobs
	Jobs      []QueryJob      `json:"jobs,omitempty"`      // those that it remembers, oldest first
}

// A PlanPart is a stage on the cached engine, and a job on MapReduce.
type PlanPart struct {
	Title string     `json:"title"`
	Job   int        `json:"job,omitempty"` // the Query.Job of the one that runs it, on MapReduce
	Lines []PlanLine `json:"lines"`
}

// A PlanLine is above those whose rows it reads, which are deeper.
type PlanLine struct {
	Depth    int              `json:"depth,omitempty"`
	Text     string           `json:"text"`
	Operator meter.OperatorID `json:"operator,omitempty"` // empty if nothing is measured for the line
	Blocks   bool             `json:"blocks,omitempty"`   // Its rows are an RDD's blocks, each of any number of records.
}

// A QueryJob is one of a query's jobs.
type QueryJob struct {
	ID    JobID    `json:"id"`
	Job   int      `json:"job"` // as in its Query
	Name  string   `json:"name"`
	State JobState `json:"state"`
}

// FirstWords returns the start of the query's text, or else of the program's statement, for a list.
// It is empty for a nil query.
func (q *Query) FirstWords() string {
	const length = 100
	if q == nil {
		return ""
	}
	var words []byte
	for line := range strings.Lines(cmp.Or(q.Text, q.Source)) {
		if strings.HasPrefix(strings.TrimSpace(line), "--") {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if words = append(append(words, ' '), word...); len(words) > length {
				return strings.ToValidUTF8(string(words[1:length]), "") + "…"
			}
		}
	}
	return strings.TrimSpace(string(words))
}
