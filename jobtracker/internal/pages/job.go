package pages

import (
	"net/http"
	"slices"

	"example.com/tandem/internal/base/describe"
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

type job struct {
	wire.JobDetail
	Asked            *query
	Incidents        []describe.Incident
	FailedRow        *attemptRow // nil unless an attempt that is listed failed the job
	Graph            graph
	Timeline         timeline
	Listed           sheet[attemptRow]
	OnlyLost         bool // the list has only what was lost or done again
	Launched, Failed int
	Phases           meter.Phases
}

func (s site) job(r *http.Request) (page, error) {
	detail, err := wire.ShowJob.Call(r.Context(), s.cluster, wire.JobID(r.PathValue("job")))
	rows := attemptRows(detail)
	view := job{
		JobDetail: detail, Graph: layOutStages(detail.Stages), Timeline: layOutAttempts(detail, rows),
		Asked: queryOf(detail), Incidents: describe.Incidents(detail), OnlyLost: r.FormValue("only") == "lost",
	}
	for _, stage := range detail.Stages {
		view.Launched, view.Failed = view.Launched+stage.Launched, view.Failed+stage.Failed
		for phase, spent := range stage.Phases {
			view.Phases[phase] += spent
		}
	}
	view.Listed = sheetOf(listed(rows, view.OnlyLost), r)
	if i := slices.IndexFunc(rows, func(a attemptRow) bool { return a.Name == detail.FailedAttempt }); i >= 0 {
		view.FailedRow = &rows[i]
	}
	unsettled := slices.ContainsFunc(detail.Events, func(e wire.Event) bool { return e.Kind == wire.TrackerOutOfReach })
	return page{"job.html", detail.Name, detail.State == wire.Running || unsettled || view.queryGoesOn(), view}, err
}

// listed puts first the attempts that an operator is likeliest to look for.
func listed(rows []attemptRow, onlyLost bool) []attemptRow {
	rank := func(a attemptRow) int {
		return slices.Index([]bool{a.State == wire.Running, a.State == wire.Failed, a.lostOrRedone(), true}, true)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(a attemptRow) bool { return onlyLost && !a.lostOrRedone() })
	slices.SortStableFunc(rows, func(a, b attemptRow) int { return rank(a) - rank(b) })
	return rows
}
