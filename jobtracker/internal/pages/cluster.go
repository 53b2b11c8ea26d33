package pages

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"example.com/tandem/internal/base/wire"
)

const latestJobs = 10

type overview struct {
	wire.ClusterInfo
	Trackers             sheet[wire.TrackerInfo]
	Jobs                 []wire.JobInfo
	Running, Busy, Slots int
	Resident, Memory     int64
}

func (s site) overview(r *http.Request) (page, error) {
	cluster, err := wire.ShowCluster.Call(r.Context(), s.cluster, wire.None{})
	if err != nil {
		return page{}, err
	}
	jobs, err := s.listJobs(r)
	view := overview{ClusterInfo: cluster, Trackers: sheetOf(cluster.TaskTrackers, r), Jobs: jobs[:min(len(jobs), latestJobs)]}
	for _, t := range cluster.TaskTrackers {
		view.Busy, view.Slots = view.Busy+t.Running, view.Slots+t.Slots
		view.Resident, view.Memory = view.Resident+t.Resident, view.Memory+t.Memory
	}
	for _, app := range cluster.Apps {
		view.Running += app.Jobs
	}
	return page{"overview.html", "Cluster", true, view}, err
}

func (s site) jobs(r *http.Request) (page, error) {
	jobs, err := s.listJobs(r)
	return page{"jobs.html", "Jobs", true, sheetOf(jobs, r)}, err
}

// listJobs puts the running ones first, so that short jobs don't bury a long one.
func (s site) listJobs(r *http.Request) ([]wire.JobInfo, error) {
	jobs, err := wire.ListJobs.Call(r.Context(), s.cluster, wire.None{})
	slices.SortStableFunc(jobs, func(a, b wire.JobInfo) int { return urgency(a.State, wire.Running) - urgency(b.State, wire.Running) })
	return jobs, err
}

// urgency is a state's place among those that come first.
func urgency(state wire.JobState, first ...wire.JobState) int {
	return slices.Index(append(first, state), state)
}

type application struct {
	ID       wire.AppID
	Ended    bool
	Datasets []dataset
	Jobs     sheet[wire.JobInfo]
}

// A dataset is a persisted one, and where it is.
type dataset struct {
	ID      wire.DatasetID
	All     held
	Holders []held
}

// held is some stored copies of partitions.
type held struct {
	Tracker      string
	Partitions   []int
	Memory, Disk int64
}

func (h *held) add(stored wire.Holding) {
	h.Partitions, h.Memory, h.Disk = append(h.Partitions, stored.Index), h.Memory+stored.Memory, h.Disk+stored.Disk
}

func (s site) application(r *http.Request) (page, error) {
	id := wire.AppID(r.PathValue("app"))
	jobs, err := s.listJobs(r)
	if err != nil {
		return page{}, err
	}
	jobs = slices.DeleteFunc(jobs, func(job wire.JobInfo) bool { return job.App != id })
	holdings, err := wire.AppHoldings.Call(r.Context(), s.cluster, id)
	view, title := application{ID: id, Datasets: byDataset(holdings), Jobs: sheetOf(jobs, r)}, string(id)
	if len(jobs) > 0 {
		title = cmp.Or(jobs[0].AppName, title)
		if wire.Refused(err, http.StatusNotFound) {
			view.Ended, err = true, nil
		}
	}
	return page{"application.html", title, !view.Ended, view}, err
}

func byDataset(holdings wire.Holdings) (datasets []dataset) {
	copies := map[wire.DatasetID][]wire.Holding{}
	for _, stored := range holdings.Partitions {
		copies[stored.Dataset] = append(copies[stored.Dataset], stored)
	}
	for _, id := range slices.Sorted(maps.Keys(copies)) {
		d := dataset{ID: id}
		slices.SortStableFunc(copies[id], func(a, b wire.Holding) int { return cmp.Compare(a.Tracker, b.Tracker) })
		for i, stored := range copies[id] {
			if i == 0 || stored.Tracker != copies[id][i-1].Tracker {
				d.Holders = append(d.Holders, held{Tracker: stored.Tracker})
			}
			d.All.add(stored)
			d.Holders[len(d.Holders)-1].add(stored)
		}
		datasets = append(datasets, d)
	}
	return datasets
}
