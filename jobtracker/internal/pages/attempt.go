package pages

import (
	"fmt"
	"net/http"
	"slices"

	"example.com/tandem/internal/base/describe"
	"example.com/tandem/internal/base/wire"
)

// An attemptRow is an attempt as lists and the timeline show it.
type attemptRow struct {
	wire.AttemptInfo
	Path, StageName string
}

func attemptRows(job wire.JobDetail) []attemptRow {
	names := map[wire.StageID]string{}
	for _, stage := range job.Stages {
		names[stage.ID] = stage.Name
	}
	rows := make([]attemptRow, len(job.Attempts))
	for i, a := range job.Attempts {
		rows[i] = attemptRow{a, fmt.Sprintf("/jobs/%s/%s", job.ID, a.Name), names[a.Stage]}
	}
	return rows
}

func (a attemptRow) ShownState() string { return describe.State(a.AttemptInfo) }
func (a attemptRow) Why() string        { return describe.Why(a.AttemptInfo) }
func (a attemptRow) Redo() string       { return describe.Redo(a.Redoes) }

// Class is the style of its badge and its bar.
func (a attemptRow) Class() string {
	if a.Lost != "" {
		return "lost"
	}
	return string(a.State)
}

func (a attemptRow) lostOrRedone() bool { return a.Lost != "" || a.Redoes.What != "" }

type attempt struct {
	attemptRow
	Job     wire.JobInfo
	Others  []attemptRow // of its task
	Gone    *event       // its tracker's departure, if it hasn't come back
	Log     string
	Cut     int64 // bytes from its start
	Problem error // why there is no log
}

// shownLog is how much of the end of a log is on the page, which is fetched every second.
const shownLog = 256 << 10

func (s site) attempt(r *http.Request) (page, error) {
	detail, err := wire.ShowJob.Call(r.Context(), s.cluster, wire.JobID(r.PathValue("job")))
	if err != nil {
		return page{}, err
	}
	rows := attemptRows(detail)
	i := slices.IndexFunc(rows, func(a attemptRow) bool { return a.Name == r.PathValue("attempt") })
	if i < 0 {
		return page{}, wire.Refuse(http.StatusNotFound, "job %s lists no such attempt", detail.ID)
	}
	view := attempt{attemptRow: rows[i], Job: detail.JobInfo}
	view.Others = slices.DeleteFunc(rows, func(a attemptRow) bool { return a.Stage != view.Stage || a.Task != view.Task || a.Name == view.Name })
	for _, e := range detail.Events {
		if e.Daemon == view.Tracker && e.Departed() && e.CameBack.IsZero() {
			view.Gone = &event{e}
		}
	}
	if view.Gone == nil { // A hung tracker would keep the page waiting.
		log, err := s.cluster.Log(r.Context(), view.AttemptInfo)
		view.Cut = max(0, int64(len(log)-shownLog))
		view.Log, view.Problem = log[view.Cut:], err
	}
	title := fmt.Sprintf("Task %d of %s", view.Task, view.StageName)
	return page{"attempt.html", title, view.State == wire.Running, view}, nil
}
