package hadoop

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
)

// What is in a job's folder, besides its plan.
const (
	tasksName    = "tasks"    // Hadoop's input: a line for each map
	outcomesName = "outcomes" // Hadoop's output
	failuresName = "failures" // a file for each attempt that failed
)

// runOnHadoop runs a job's maps and reduces, and notes their outcomes.
func (g *Gateway) runOnHadoop(ctx context.Context, j *job) error {
	dir := filesys.Join(g.shared, string(j.ID))
	defer g.fs.RemoveAll(dir)
	files, err := g.stage(ctx, j, dir)
	if err != nil {
		return fmt.Errorf("stage the job for Hadoop: %w", err)
	}
	err = g.runClient(ctx, j, g.arguments(j, dir, files))
	j.status.Losers, _ = g.readOutcomes(filesys.Join(dir, failuresName)) // one may be half written
	if err != nil {
		return j.explainFailure(err)
	}
	winners, err := g.readOutcomes(filesys.Join(dir, outcomesName))
	return cmp.Or(err, j.setWinners(winners))
}

// stage fills the job's folder, and returns what Hadoop must send to the tasks.
func (g *Gateway) stage(ctx context.Context, j *job, dir string) (files []string, err error) {
	p := plan{App: j.app, Job: j.ID, Maps: *j.maps, Reduces: j.reduces, Dir: dir, HDFS: g.access, Memory: g.memory()}
	p.MapCount, p.Maps.Tasks = len(j.maps.Tasks), nil
	err = cmp.Or(
		g.fs.MkdirAll(filesys.Join(dir, failuresName)),
		g.fs.WriteWith(filesys.Join(dir, planName), func(w io.Writer) error { return json.NewEncoder(w).Encode(p) }),
		g.fs.WriteWith(filesys.Join(dir, tasksName), func(w io.Writer) error {
			buffered := bufio.NewWriter(w)
			for i, task := range j.maps.Tasks {
				_ = json.NewEncoder(buffered).Encode(mapTask{i, task.Spec}) // Flush has the error
			}
			return buffered.Flush()
		}))
	files = []string{link(filesys.Join(dir, planName), planName)}
	for _, digest := range slices.Compact(slices.Sorted(slices.Values(j.maps.Blobs))) {
		err = cmp.Or(err, g.stageBlob(ctx, j.app.ID, digest))
		files = append(files, link(filesys.Join(g.shared, string(digest)), string(digest)))
	}
	err = cmp.Or(err, g.stageBlob(ctx, j.app.ID, j.app.Binary))
	return append(files, link(filesys.Join(g.shared, string(j.app.Binary)), processName)), err
}

// stageBlob copies a blob once for all jobs, so that each of Hadoop's nodes fetches it once.
func (g *Gateway) stageBlob(ctx context.Context, app wire.AppID, digest wire.Digest) error {
	g.staging.Lock()
	defer g.staging.Unlock()
	staged := filesys.Join(g.shared, string(digest))
	if exists, err := g.fs.Exists(staged); exists || err != nil {
		return err
	}
	path, err := g.blobs.Path(app, digest)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return g.fs.CopyFrom(ctx, file, staged, false)
}

// readOutcomes returns those in a folder's files.
func (g *Gateway) readOutcomes(dir string) (outcomes []wire.Outcome, err error) {
	files, err := g.fs.Expand(dir)
	for _, file := range files {
		text, readErr := g.fs.ReadFile(file.Path)
		err = errors.Join(err, readErr)
		for line := range strings.Lines(string(text)) {
			if l, ok := parseLine(line); ok && l.kind == outcomeLine {
				outcome, decodeErr := l.outcome()
				err = errors.Join(err, decodeErr)
				if decodeErr == nil {
					outcomes = append(outcomes, outcome)
				}
			}
		}
	}
	return outcomes, err
}
