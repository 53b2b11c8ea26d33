package pages

import (
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
)

type overview struct {
	wire.ClusterInfo
	Trackers             sheet[wire.TrackerInfo]
	EventList            eventList
	Jobs                 []wire.JobInfo
	Failures             failures
	Running, Busy, Slots int
	Resident, Memory     int64
}

func (s site) overview(r *http.Request) (page, error) {
	cluster, err := wire.ShowCluster.Call(r.Context(), s.cluster, wire.None{})
	if err != nil {
		return page{}, err
	}
	jobs, err := s.listJobs(r)
	view := overview{ClusterInfo: cluster, Trackers: sheetOf(cluster.TaskTrackers, r), Jobs: latest(jobs, time.Now())}
	view.EventList, view.Failures = listEvents(cluster), recentFailures(jobs, time.Now())
	for _, t := range cluster.TaskTrackers {
		view.Busy, view.Slots = view.Busy+t.Running, view.Slots+t.Slots
		view.Resident, view.Memory = view.Resident+t.Resident, view.Memory+t.Memory
	}
	for _, app := range cluster.Apps {
		view.Running += app.Jobs
	}
	return page{"overview.html", "Cluster", true, view}, err
}
