package pages

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"example.com/tandem/internal/base/wire"
)

// allLanes bounds the lanes on a dataset's own page, whose table has every copy all the same.
const allLanes = 300

type datasetPage struct {
	App           app
	Detail        wire.AppDetail
	Dataset       dataset
	Trackers      []string
	Tracker, From string // as the reader has narrowed the table
	Copies        sheet[storedCopy]
}

// A storedCopy is one tracker's copy of one partition.
type storedCopy struct {
	group
	Index int
	Size  int64
}

func (s site) dataset(r *http.Request) (page, error) {
	id := wire.AppID(r.PathValue("app"))
	detail, err := wire.ShowApp.Call(r.Context(), s.cluster, id)
	if err != nil {
		return page{}, err
	}
	number, err := strconv.Atoi(r.PathValue("dataset"))
	if err != nil {
		return page{}, wire.Refuse(http.StatusNotFound, "%q is not a dataset's number", r.PathValue("dataset"))
	}
	copies, err := wire.ShowDataset.Call(r.Context(), s.cluster, wire.AppDataset{App: id, Dataset: wire.DatasetID(number)})
	if err != nil {
		return page{}, err
	}
	view := datasetPage{
		App: app{detail.AppInfo}, Detail: detail, Dataset: drawDataset(id, copies, allLanes),
		Tracker: r.FormValue("tracker"), From: r.FormValue("from"),
	}
	from, _ := strconv.Atoi(view.From) // Anything but a number means the first partition.
	var rows []storedCopy
	for _, g := range view.Dataset.groups {
		view.Trackers = append(view.Trackers, g.Tracker)
		for index, size := range g.Sizes {
			if index >= from && cmp.Or(view.Tracker, g.Tracker) == g.Tracker {
				rows = append(rows, storedCopy{g, index, size})
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b storedCopy) int { return cmp.Compare(a.Index, b.Index) })
	view.Trackers, view.Copies = slices.Compact(view.Trackers), sheetOf(rows, r)
	return page{"dataset.html", view.Dataset.Title(), !detail.Over(), view}, nil
}
