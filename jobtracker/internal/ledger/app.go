package ledger

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/base/wire"
)

// MaxEndedApps is how many applications are remembered after they end.
const MaxEndedApps = 1000

// An App is an application, and the map output that it keeps.
type App struct {
	wire.App
	Closed bool                     `json:",omitempty"`
	Lapsed bool                     `json:",omitempty"` // It was closed because its driver fell silent.
	Kept   map[wire.StageID]*Output // of its Local stages

	// These tell which of a returning tracker's holdings were released while it was away.
	Results   []wire.StageID          `json:",omitempty"` // that have stored results, until released
	Persisted map[wire.DatasetID]bool `json:",omitempty"` // that jobs have named, until released

	// These are for those who watch the cluster.
	Activity  wire.AppActivity                `json:",omitzero"`
	Described map[wire.DatasetID]wire.Dataset `json:",omitempty"` // those of Persisted that jobs have described
	Session   string                          `json:",omitempty"` // the name of the first of its sessions to have one
	Mixed     bool                            `json:",omitempty"` // Another has had a different name.
}

// Title is the application's name with that of its sessions, unless theirs differ, as a server's do.
func (a *App) Title() string {
	if a.Mixed {
		return a.Name
	}
	return a.titleIn(a.Session)
}

// titleFor is the application's name with that of a job's own session.
func (a *App) titleFor(job *wire.Job) string {
	if job.Query == nil {
		return a.Name
	}
	return a.titleIn(job.Query.Session)
}

func (a *App) titleIn(session string) string {
	if session == "" || session == a.Name {
		return a.Name
	}
	return a.Name + " (" + session + ")"
}

// Info describes the application as far as the ledger knows it.
func (a *App) Info() wire.AppInfo {
	return wire.AppInfo{ID: a.ID, Name: a.Title(), State: wire.AppRunning, AppActivity: a.Activity}
}

// Dataset describes one of the application's datasets, by its id alone if no job has said more.
func (a *App) Dataset(id wire.DatasetID) wire.Dataset {
	dataset := a.Described[id]
	dataset.ID = id
	return dataset
}

func (a *App) clone() *App {
	clone := *a
	clone.Kept = cloneMap(a.Kept, (*Output).clone)
	clone.Results, clone.Persisted, clone.Described = slices.Clone(a.Results), maps.Clone(a.Persisted), maps.Clone(a.Described)
	return &clone
}

func (l *Ledger) open(spec *wire.App, at time.Time) {
	l.Apps[spec.ID] = &App{App: *spec, Kept: map[wire.StageID]*Output{}, Activity: wire.AppActivity{Opened: at}}
	l.EndedApps = slices.DeleteFunc(l.EndedApps, func(ended wire.AppInfo) bool { return ended.ID == spec.ID })
}

func (l *Ledger) retire(id wire.AppID, at time.Time) {
	ended := l.Apps[id].Info()
	ended.State, ended.Ended = wire.AppEnded, at
	if l.Apps[id].Lapsed {
		ended.State = wire.AppLapsed
	}
	delete(l.Apps, id)
	l.EndedApps = append(l.EndedApps, ended)
	l.EndedApps = l.EndedApps[max(len(l.EndedApps)-MaxEndedApps, 0):]
}

// submitted takes note of a job, whose tasks name the given datasets.
func (a *App) submitted(job *wire.Job, datasets []wire.DatasetID) {
	a.Activity.Submitted++
	a.Activity.LatestJob, a.Activity.Progress = job.Name, job.Progress
	if job.Query != nil && job.Query.Session != "" {
		a.Session = cmp.Or(a.Session, job.Query.Session)
		a.Mixed = a.Mixed || job.Query.Session != a.Session
	}
	if job.Retries != "" && a.Activity.Failed > 0 {
		a.Activity.Failed-- // To its user, a job that the engine has retried didn't fail.
	}
	for _, id := range datasets {
		a.persist(id)
	}
	for _, dataset := range job.Datasets {
		a.persist(dataset.ID)
		if a.Described == nil {
			a.Described = map[wire.DatasetID]wire.Dataset{}
		}
		a.Described[dataset.ID] = dataset
	}
}

func (a *App) persist(id wire.DatasetID) {
	if a.Persisted == nil {
		a.Persisted = map[wire.DatasetID]bool{}
	}
	if !a.Persisted[id] {
		a.Persisted[id] = true
		a.Activity.Datasets++
	}
}

func (a *App) release(r *wire.Release) {
	for _, stage := range r.Stages {
		delete(a.Kept, stage)
	}
	a.Results = slices.DeleteFunc(a.Results, func(stage wire.StageID) bool { return slices.Contains(r.Stages, stage) })
	for _, dataset := range r.Datasets {
		delete(a.Persisted, dataset)
		delete(a.Described, dataset)
	}
	if len(a.Persisted) == 0 {
		a.Persisted, a.Described = nil, nil // A snapshot would restore them as nil.
	}
}
