package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
)

type jobList struct {
	Search     wire.JobSearch
	Found      sheet[wire.JobInfo]
	Remembered int

	ShownStates []wire.JobState
	Apps        []appChoice
}

// An appChoice is an application that the list can be narrowed to.
type appChoice struct {
	ID    wire.AppID
	Label string
}

func (s site) jobs(r *http.Request) (page, error) {
	jobs, err := s.listJobs(r)
	view := jobList{Search: searchOf(r), Remembered: len(jobs), ShownStates: wire.ShownStates()}
	view.Apps = appChoices(jobs, view.Search.App)
	if err == nil && view.Narrowed() {
		jobs, err = wire.FindJobs.Call(r.Context(), s.cluster, view.Search)
		sortJobs(jobs)
		view.Remembered = max(view.Remembered, len(jobs)) // Some may have come between the calls.
	}
	view.Found = sheetOf(jobs, r)
	return page{"jobs.html", "Jobs", true, view}, err
}

func searchOf(r *http.Request) wire.JobSearch {
	search := wire.JobSearch{Words: strings.TrimSpace(r.FormValue("q")), App: wire.AppID(r.FormValue("app"))}
	if state := wire.JobState(r.FormValue("state")); slices.Contains(wire.ShownStates(), state) {
		search.State = state
	}
	return search
}

// Narrowed reports whether there is anything to search for.
func (l jobList) Narrowed() bool { return l.Search != wire.JobSearch{} }

// appChoices has the chosen application even if it has no jobs, so that the form shows what is searched for.
func appChoices(jobs []wire.JobInfo, chosen wire.AppID) (choices []appChoice) {
	offered := map[wire.AppID]bool{"": true}
	for _, job := range slices.Concat(jobs, []wire.JobInfo{{App: chosen}}) {
		if !offered[job.App] {
			offered[job.App] = true
			choices = append(choices, appChoice{job.App, strings.TrimPrefix(fmt.Sprintf("%.60s · %s", job.AppName, job.App), " · ")})
		}
	}
	return choices
}

func (s site) listJobs(r *http.Request) ([]wire.JobInfo, error) {
	jobs, err := wire.ListJobs.Call(r.Context(), s.cluster, wire.None{})
	sortJobs(jobs)
	return jobs, err
}

// sortJobs puts the running ones first, and then the latest to end, so that short jobs don't bury a long one.
func sortJobs(jobs []wire.JobInfo) {
	never := time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	slices.SortStableFunc(jobs, func(a, b wire.JobInfo) int { return cmp.Or(b.Ended, never).Compare(cmp.Or(a.Ended, never)) })
}
