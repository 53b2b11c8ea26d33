package scheduler

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

var update = flag.Bool("update", false, "rewrite the transcripts' output")

// TestTranscripts runs each file in testdata. A line is a command (see transcript.run),
// a comment or, if it is indented, what the scheduler must do after the last command.
// An attempt is written JOB/STAGE/TASK/TRY, with a ' for each failover before it.
func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("found no transcripts")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			tr := &transcript{world: newWorld(t), attempts: map[string]wire.AttemptID{}, stages: map[wire.JobID][]wire.Stage{}}
			tr.watch, tr.ranOn = tr.print, map[wire.AttemptID]string{}
			want, err := os.ReadFile(file)
			tr.must(err)
			for line := range strings.Lines(string(want)) {
				if strings.HasPrefix(line, " ") {
					continue
				}
				tr.out.WriteString(line)
				if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
					tr.began = tr.clock
					if err := tr.run(words[0], words[1:]); err != nil {
						tr.printf("refused: %v", err)
					}
					tr.settle()
				}
			}
			if *update {
				tr.must(os.WriteFile(file, []byte(tr.out.String()), 0o600))
			} else if tr.out.String() != string(want) {
				t.Errorf("the transcript differs from %s:\n%s", file, tr.out.String())
			}
		})
	}
}

type transcript struct {
	*world
	out      strings.Builder
	began    time.Time // the current command
	attempts map[string]wire.AttemptID
	ranOn    map[wire.AttemptID]string
	stages   map[wire.JobID][]wire.Stage // as their blobs have them
}

// options are words of the form KEY=VALUE, or KEY.
type options map[string]string

func parseOptions(words []string) options {
	o := options{}
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		o[key] = cmp.Or(value, "yes")
	}
	return o
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // an option that is left out is 0
	return n
}

func duration(text string) time.Duration {
	d, _ := time.ParseDuration(text)
	return d
}

func (tr *transcript) run(command string, args []string) error {
	first, o := append(args, "")[0], parseOptions(args)
	n, app := tr.nodes[first], wire.AppID(cmp.Or(o["app"], "app"))
	switch command {
	case "tracker":
		return tr.link(tr.boot(wire.Tracker{
			Name: first, Slots: max(number(o["slots"]), 1), Boot: o["boot"], URL: o["url"], Datanode: o["datanode"], Platform: o["platform"],
		}))
	case "link":
		return tr.link(n)
	case "unlink":
		tr.unlink(n)
	case "silence":
		n.silent = true
	case "drain":
		n.draining = true
		tr.send(n, wire.Report{})
	case "store": // TRACKER PARTITION...
		for _, index := range args[1:] {
			n.stored = append(n.stored, wire.Storage{App: app, Partition: wire.Partition{Dataset: 1, Index: number(index)}, Memory: 1})
		}
		tr.send(n, wire.Report{Storage: n.stored})
	case "drop": // TRACKER PARTITION
		tr.drop(n, wire.Storage{App: app, Partition: wire.Partition{Dataset: 1, Index: number(args[1])}, Lost: o["lost"] != ""})
	case "show":
		return tr.showApp(wire.AppID(first))
	case "files": // TRACKER STAGE..., which it names when it next links
		n.files = []wire.Release{{App: app}}
		for _, stage := range args[1:] {
			n.files[0].Stages = append(n.files[0].Stages, wire.StageID(number(stage)))
		}
	case "unpersist":
		return tr.Release(wire.Release{App: app, Datasets: []wire.DatasetID{1}})
	case "job":
		if err := tr.Open(wire.App{ID: app, Platform: o["platform"]}); err != nil {
			return err
		}
		job := parseJob(app, args)
		tr.stages[job.ID] = job.Stages
		return tr.Submit(job, wire.Digest(o["offloaded"]))
	case "load":
		tr.Load(wire.JobID(first), tr.stages[wire.JobID(first)])
	case "kill":
		return tr.Kill(wire.JobID(first))
	case "close":
		return tr.Close(wire.AppID(first))
	case "release":
		return tr.Release(wire.Release{App: app, Stages: []wire.StageID{wire.StageID(number(first))}})
	case "status":
		return tr.status(wire.JobID(first))
	case "events":
		tr.events()
	case "story":
		return tr.story(wire.JobID(first))
	case "crash":
		tr.send(n, wire.Report{Crash: &wire.Crash{App: app, How: "signal: killed"}})
	case "holdings":
		holdings, err := tr.Holdings(app)
		tr.printf("%d partitions, stages %v", len(holdings.Partitions), holdings.Stages)
		return err
	case "progress":
		n, id := tr.find(first)
		tr.send(n, wire.Report{Progress: []wire.Progress{{Attempt: id}}})
	case "ok":
		n, id := tr.find(first)
		outcome := wire.Outcome{Checksum: uint64(number(o["sum"])), StoredResult: int64(number(o["stored"]))}
		if length := number(o["names"]); length > 0 {
			outcome.Files = wire.Files{strings.Repeat("f", length): 1}
		}
		tr.complete(n, id, outcome)
	case "retryable", "permanent", "killed", "input-lost", "input-missing":
		n, id := tr.find(first)
		failure := &wire.Failure{Kind: wire.FailureKind(command), Message: "oh no"}
		if o["lost"] != "" {
			failure.Lost = &wire.Output{Attempt: tr.attempts[o["lost"]], Tracker: tr.ranOn[tr.attempts[o["lost"]]]}
		}
		tr.complete(n, id, wire.Outcome{Failure: failure})
	case "wait":
		tr.wait(duration(first))
	case "pause": // the job tracker itself
		tr.clock = tr.clock.Add(duration(first))
		tr.Advance(tr.clock)
		tr.Tick()
	case "stall", "unstall":
		tr.stalled = command == "stall"
	case "failover":
		tr.failOver()
		tr.Elected("next")
	default:
		tr.Fatalf("unknown command %q", command)
	}
	return nil
}

// parseJob reads an id, options, and stages such as 2:4,needs=1,local (id 2, 4 tasks).
func parseJob(app wire.AppID, args []string) wire.Job {
	o := parseOptions(args)
	job := wire.Job{
		ID: wire.JobID(args[0]), App: app, MaxAttempts: cmp.Or(number(o["attempts"]), 4),
		Timeout: duration(o["timeout"]), Backups: o["backups"] != "", Detached: o["detached"] != "",
	}
	if o["cleanup"] != "" {
		job.Cleanup = &wire.Stage{ID: 99, Tasks: make([]wire.Task, 1)}
	}
	for _, arg := range args {
		parts := strings.Split(arg, ",")
		id, tasks, isStage := strings.Cut(parts[0], ":")
		if !isStage {
			continue
		}
		o := parseOptions(parts)
		stage := wire.Stage{ID: wire.StageID(number(id)), Name: "stage " + id, Local: o["local"] != "", Commit: o["commit"] != ""}
		for need := range strings.FieldsFuncSeq(o["needs"], func(r rune) bool { return r == '+' }) {
			stage.Needs = append(stage.Needs, wire.StageID(number(need)))
		}
		for index := range number(tasks) {
			var task wire.Task
			if o["cached"] != "" {
				task.Cached = []wire.Partition{{Dataset: 1, Index: index}}
			}
			if o["hosts"] != "" {
				task.Hosts = strings.Split(o["hosts"], "+")[index:][:1]
			}
			stage.Tasks = append(stage.Tasks, task)
		}
		job.Stages = append(job.Stages, stage)
	}
	return job
}

func (tr *transcript) find(name string) (*node, wire.AttemptID) {
	for _, n := range tr.nodes {
		if n.running[tr.attempts[name]] != nil {
			return n, tr.attempts[name]
		}
	}
	tr.Fatalf("%s isn't running:\n%s", name, tr.out.String())
	return nil, wire.AttemptID{}
}

func (tr *transcript) name(id wire.AttemptID) string {
	name := fmt.Sprintf("%s/%d/%d/%d%s", id.Job, id.Stage, id.Task, id.Try, strings.Repeat("'", int(id.Term-1)))
	tr.attempts[name] = id
	return name
}

func (tr *transcript) printf(format string, args ...any) {
	tr.out.WriteString("    ")
	if waited := tr.clock.Sub(tr.began); waited > 0 {
		fmt.Fprintf(&tr.out, "after %v: ", waited)
	}
	fmt.Fprintln(&tr.out, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " | "))
}

func (tr *transcript) status(id wire.JobID) error {
	status, err := tr.Collect(id)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s %s %d/%d", id, status.State, status.Done, status.Total)
	for _, winner := range status.Winners {
		text += " " + tr.name(winner.Attempt)
	}
	if len(status.Losers) > 0 {
		text += fmt.Sprintf(", %d lost", len(status.Losers))
	}
	if status.Failure != nil {
		text += fmt.Sprintf(": %s: %s", status.Failure.Kind, status.Failure.Message)
	}
	tr.printf("%s", strings.TrimSpace(text+" "+status.Waiting))
	return nil
}

func (tr *transcript) print(decided Decisions) {
	for _, entry := range decided.Entries {
		if entry.Leave != "" {
			tr.printf("%s is gone", entry.Leave)
		}
	}
	for _, to := range decided.Orders {
		for _, id := range to.Kill {
			tr.printf("%s: kill %s", to.Tracker, tr.name(id))
		}
		for _, release := range to.Release {
			if len(release.Stages) > 0 {
				tr.printf("%s: release %v", to.Tracker, release.Stages)
			}
			if len(release.Datasets) > 0 {
				tr.printf("%s: unpersist %v", to.Tracker, release.Datasets)
			}
		}
		for _, app := range to.End {
			tr.printf("%s: end %s", to.Tracker, app)
		}
		for _, launch := range to.Launch {
			tr.ranOn[launch.Attempt] = to.Tracker
			text := tr.name(launch.Attempt)
			for _, inputs := range inOrder(launch.Inputs) {
				text += " <"
				for _, input := range inputs {
					text += " " + tr.name(input.Attempt)
				}
			}
			tr.printf("%s: run %s", to.Tracker, text)
		}
	}
	for _, id := range decided.Ended {
		tr.must(tr.status(id))
	}
}
