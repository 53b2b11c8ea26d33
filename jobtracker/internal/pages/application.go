package pages

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
)

// What an application's page draws. Each dataset has a page of its own for the rest.
const (
	drawnDatasets = 6
	drawnLanes    = 16 // of each
)

// An app is an application's row in a table.
type app struct{ wire.AppInfo }

func (a app) Title() string { return cmp.Or(a.Name, string(a.ID)) }

// Dated reports whether its times and counts were recorded, as an earlier release's weren't.
func (a app) Dated() bool { return !a.Opened.IsZero() }

func (a app) Took() time.Duration { return took(wire.JobInfo{Submitted: a.Opened, Ended: a.Ended}) }

func appRows(infos []wire.AppInfo) (rows []app) {
	for _, info := range infos {
		rows = append(rows, app{info})
	}
	return rows
}

// Applications has the newest of those that are open, and the last few to end.
func (o overview) Applications() []app {
	const most = 20
	open := slices.Clone(o.Apps[max(len(o.Apps)-most, 0):])
	slices.Reverse(open)
	return appRows(append(open, o.EndedApps...))
}

type applications struct {
	Search string
	Apps   sheet[app]
}

func (s site) applications(r *http.Request) (page, error) {
	apps, err := wire.ListApps.Call(r.Context(), s.cluster, wire.None{})
	search := r.FormValue("q")
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		apps = slices.DeleteFunc(apps, func(a wire.AppInfo) bool {
			return !strings.Contains(strings.ToLower(a.Name+" "+string(a.ID)+" "+string(a.State)), word)
		})
	}
	return page{"all applications", "Applications", true, applications{search, sheetOf(appRows(apps), r)}}, err
}

type application struct {
	App     app
	Detail  wire.AppDetail
	Drawn   []dataset
	Undrawn []wire.Dataset
	Jobs    sheet[wire.JobInfo]
}

// Forgotten counts the datasets that it has persisted, and that the leader doesn't list.
func (a application) Forgotten() int { return max(a.App.Datasets-len(a.Detail.Known), 0) }

func (s site) application(r *http.Request) (page, error) {
	id := wire.AppID(r.PathValue("app"))
	detail, err := wire.ShowApp.Call(r.Context(), s.cluster, id)
	if err != nil {
		return page{}, err
	}
	drawn := min(len(detail.Known), drawnDatasets)
	view := application{App: app{detail.AppInfo}, Detail: detail, Undrawn: detail.Known[drawn:]}
	for _, known := range detail.Known[:drawn] {
		copies, err := wire.ShowDataset.Call(r.Context(), s.cluster, wire.AppDataset{App: id, Dataset: known.ID})
		if wire.Refused(err, http.StatusNotFound) {
			continue // The leader has forgotten it since the first call.
		} else if err != nil {
			return page{}, err
		}
		view.Drawn = append(view.Drawn, drawDataset(id, copies, drawnLanes))
	}
	jobs, err := wire.FindJobs.Call(r.Context(), s.cluster, wire.JobSearch{App: id})
	sortJobs(jobs)
	view.Jobs = sheetOf(jobs, r)
	return page{"application.html", view.App.Title(), !detail.Over(), view}, err
}
