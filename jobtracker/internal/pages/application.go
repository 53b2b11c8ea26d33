package pages

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"example.com/tandem/internal/base/wire"
)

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
