package pages

import (
	"fmt"
	"net/http"
	"slices"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

type job struct {
	wire.JobDetail
	StageNames       map[wire.StageID]string
	Graph            graph
	Timeline         timeline
	Listed           sheet[wire.AttemptInfo]
	Launched, Failed int
	Phases           meter.Phases
}

func (s site) job(r *http.Request) (page, error) {
	detail, err := wire.ShowJob.Call(r.Context(), s.cluster, wire.JobID(r.PathValue("job")))
	view := job{JobDetail: detail, StageNames: stageNames(detail), Graph: layOutStages(detail.Stages), Timeline: layOutAttempts(detail)}
	for _, stage := range detail.Stages {
		view.Launched, view.Failed = view.Launched+stage.Launched, view.Failed+stage.Failed
		for phase, spent := range stage.Phases {
			view.Phases[phase] += spent
		}
	}
	view.Listed = sheetOf(slices.SortedStableFunc(slices.Values(detail.Attempts), func(a, b wire.AttemptInfo) int {
		return urgency(a.State, wire.Running, wire.Failed) - urgency(b.State, wire.Running, wire.Failed)
	}), r)
	return page{"job.html", detail.Name, detail.State == wire.Running, view}, err
}

func stageNames(job wire.JobDetail) map[wire.StageID]string {
	names := map[wire.StageID]string{}
	for _, stage := range job.Stages {
		names[stage.ID] = stage.Name
	}
	return names
}

type attempt struct {
	wire.AttemptInfo
	Job     wire.JobInfo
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
	i := slices.IndexFunc(detail.Attempts, func(a wire.AttemptInfo) bool { return a.Name == r.PathValue("attempt") })
	if i < 0 {
		return page{}, wire.Refuse(http.StatusNotFound, "job %s lists no such attempt", detail.ID)
	}
	view := attempt{AttemptInfo: detail.Attempts[i], Job: detail.JobInfo}
	log, err := s.cluster.Log(r.Context(), view.AttemptInfo)
	view.Cut = max(0, int64(len(log)-shownLog))
	view.Log, view.Problem = log[view.Cut:], err
	title := fmt.Sprintf("Task %d of %s", view.Task, stageNames(detail)[view.Stage])
	return page{"attempt.html", title, view.State == wire.Running, view}, nil
}
