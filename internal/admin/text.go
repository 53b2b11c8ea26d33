package admin

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/describe"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

// row keeps the first line of each cell.
func row(cells ...any) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i], _, _ = strings.Cut(fmt.Sprint(cell), "\n")
	}
	return texts
}

// addTable adds a row for each item, and nothing if there are none.
func addTable[T any](p *prose.Page, header []string, items []T, cells func(T) []string) {
	rows := [][]string{header}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	if len(items) > 0 {
		p.Table("", rows)
	}
}

// addPrinted adds what a program printed, where tabs indent a stack trace.
func addPrinted(p *prose.Page, text string) {
	p.Verbatim(strings.NewReplacer("\t", "    ", "\r\n", "\n").Replace(text))
}

func of(part, whole int) string { return fmt.Sprint(part, "/", whole) }

// WriteDaemons lists the daemons that Init or Extend has configured.
func WriteDaemons(w io.Writer, daemons []Daemon) error {
	var p prose.Page
	addTable(&p, row("DAEMON", "URL", "CONFIGURATION"), daemons, func(d Daemon) []string { return row(d.Name, d.URL, d.Config) })
	return p.Print(w)
}

// WriteCluster shows a cluster's members, lost task trackers and applications.
func WriteCluster(w io.Writer, c wire.ClusterInfo) error {
	var p prose.Page
	addTable(&p, row("JOB TRACKER", "URL", "STATE"), c.JobTrackers, func(m wire.Member) []string {
		state := "follower"
		if m.Name == c.Leader {
			state = fmt.Sprint("leader of term ", c.Term)
		} else if !m.Reachable {
			state = "out of reach"
		}
		return row(m.Name, m.URL, state)
	})
	if len(c.TaskTrackers) == 0 {
		p.Say("No task tracker is live.")
	}
	addTable(&p, row("TASK TRACKER", "URL", "STATE", "BUSY SLOTS", "RESIDENT", "MEMORY", "PLATFORM"), c.TaskTrackers, func(t wire.TrackerInfo) []string {
		state := "live"
		if t.Draining {
			state = "draining"
		}
		if t.Silent > 0 {
			state = "silent for " + prose.Seconds(t.Silent.Seconds())
		}
		return row(t.Name, t.URL, state, of(t.Running, t.Slots), prose.Bytes(t.Resident), prose.Bytes(t.Memory), t.Platform)
	})
	addTable(&p, row("MISSING", "STATE", "SINCE", "CAUSE", "AFFECTED JOBS"), c.Lost, func(e wire.Event) []string {
		var jobs []string
		for _, job := range e.Jobs {
			jobs = append(jobs, string(job.ID))
		}
		if e.MoreJobs > 0 {
			jobs = append(jobs, prose.Count(e.MoreJobs)+" more")
		}
		return row(e.Daemon, describe.Kind(e.Kind), cmp.Or(e.LastHeard, e.At).Local().Format(time.DateTime), e.Cause, prose.List(jobs))
	})
	addTable(&p, row("APPLICATION", "NAME", "PROGRESS", "JOBS", "ATTEMPTS", "AVOIDS"), c.Apps, func(a wire.AppInfo) []string {
		return row(a.ID, a.Name, cmp.Or(a.Progress, a.LatestJob), a.Jobs, a.Running, strings.Join(a.Excluded, ", "))
	})
	return p.Print(w)
}

// WriteJobs lists jobs, a line each.
func WriteJobs(w io.Writer, jobs ...wire.JobInfo) error {
	var p prose.Page
	if addJobs(&p, jobs...); len(jobs) == 0 {
		p.Say("No job has been submitted.")
	}
	return p.Print(w)
}

func addJobs(p *prose.Page, jobs ...wire.JobInfo) {
	addTable(p, row("JOB", "STATE", "TASKS", "SUBMITTED", "TIME", "NAME"), jobs, func(j wire.JobInfo) []string {
		took := prose.Seconds(cmp.Or(j.Ended, time.Now()).Sub(j.Submitted).Seconds())
		return row(j.ID, j.ShownState(), of(j.Done, j.Total), j.Submitted.Local().Format(time.DateTime), took, j.Name, j.Waiting)
	})
}

// WriteJob shows a job's stages and counters, and its attempts: all, or else those
// that haven't won or whose output was lost.
func WriteJob(w io.Writer, job wire.JobDetail, all bool) error {
	var p prose.Page
	addJobs(&p, job.JobInfo)
	for _, incident := range describe.Incidents(job) {
		p.Say("%s %s", incident.What, incident.Cost)
	}
	addTable(&p, row("STAGE", "NAME", "TASKS", "LAUNCHED", "RUNNING", "FAILED", "KILLED", "LOST", "DATA-LOCAL"), job.Stages, func(s wire.StageInfo) []string {
		return row(s.ID, s.Name, of(s.Done, s.Tasks), s.Launched, s.Running, s.Failed, s.Killed, s.Lost, s.DataLocal)
	})
	addTable(&p, row("COUNTER", "TOTAL"), slices.Sorted(maps.Keys(job.Counters)), func(name string) []string {
		return row(name, prose.Count(job.Counters[name]))
	})
	attempts := slices.DeleteFunc(slices.Clone(job.Attempts), func(a wire.AttemptInfo) bool { return !all && a.State == wire.Succeeded && a.Lost == "" })
	addTable(&p, row("ATTEMPT", "STATE", "TRACKER", "TIME", "MESSAGE"), attempts, func(a wire.AttemptInfo) []string {
		return row(a.Name, describe.State(a), a.Tracker, prose.Seconds(a.Elapsed.Seconds()), cmp.Or(describe.Why(a), describe.Redo(a.Redoes)))
	})
	if all && job.Omitted > 0 {
		p.Say("The list leaves out %s, because the job is large or old.", prose.Plural(job.Omitted, "attempt"))
	}
	if job.Failure != "" {
		addPrinted(&p, job.Failure)
	}
	return p.Print(w)
}

// WriteLogs shows attempts' logs, each under a heading and above its failure.
func WriteLogs(w io.Writer, logs []Log) error {
	var p prose.Page
	for _, log := range logs {
		text := fmt.Sprintf("== %s on %s: %s\n", log.Name, log.Tracker, describe.State(log.AttemptInfo))
		for _, part := range []string{log.Text, log.Message, log.Error} {
			if part != "" {
				text += strings.TrimSuffix(part, "\n") + "\n"
			}
		}
		addPrinted(&p, text)
	}
	if len(logs) == 0 {
		p.Say("No attempt has printed anything.")
	}
	return p.Print(w)
}
