package streaming

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/filesys"
)

// An attempt is the folder and the environment in which one task's scripts run.
type attempt struct {
	*spec
	t     *mapred.Task
	dir   string // their working folder
	env   []string
	where string // for errors
}

// newAttempt prepares a map ("m") of a span, or a reduce ("r").
func (s *spec) newAttempt(t *mapred.Task, kind string, span *filesys.Span) (*attempt, error) {
	scratch, err := t.Scratch()
	if err != nil {
		return nil, err
	}
	a := &attempt{spec: s, t: t, dir: filepath.Join(scratch, "work")}
	temp := filepath.Join(scratch, "tmp")
	own := t.Claim.AttemptDir(t.Attempt.String())
	if err := errors.Join(os.Mkdir(a.dir, 0o700), os.Mkdir(temp, 0o700), a.linkFiles()); err != nil {
		return nil, err
	}
	if err := t.FS.Mkdir(own); err != nil {
		return nil, fmt.Errorf("the output %s isn't open to this task: %w", t.Claim.Dir, err)
	}

	// Scripts take these names apart, so they have Hadoop's form.
	job := fmt.Sprintf("%013d_0001", codec.Hash([]byte(t.Attempt.Job))%1e13)
	task := fmt.Sprintf("%s_%s_%06d", job, kind, t.Attempt.Task)
	settings := map[string]string{
		"mapreduce.job.id":          "job_" + job,
		"mapreduce.job.name":        s.Name,
		"mapreduce.job.reduces":     strconv.Itoa(t.Reducers),
		"mapreduce.task.id":         "task_" + task,
		"mapreduce.task.attempt.id": fmt.Sprintf("attempt_%s_%d", task, t.Attempt.Try),
		"mapreduce.task.partition":  strconv.Itoa(t.Attempt.Task),
		"mapreduce.task.ismap":      strconv.FormatBool(kind == "m"),
		"mapreduce.task.output.dir": hadoopPath(own),

		"mapreduce.output.fileoutputformat.outputdir": hadoopPath(t.Claim.Dir),
	}
	if span != nil {
		a.where = " of " + span.File.Path
		settings["mapreduce.map.input.file"] = hadoopPath(span.File.Path)
		settings["mapreduce.map.input.start"] = formatLong(span.Start)
		settings["mapreduce.map.input.length"] = formatLong(span.Length)
	}
	a.env = slices.Concat(os.Environ(), s.Variables, environment(settings), s.CmdEnv, []string{"TMPDIR=" + temp, "PWD=" + a.dir})
	return a, nil
}

func hadoopPath(resolved string) string {
	if strings.HasPrefix(resolved, "/") {
		return "file:" + resolved
	}
	return resolved
}

// find looks for a program in the working folder, and then in the tracker's PATH.
func (a *attempt) find(program string) (string, error) {
	if filepath.IsAbs(program) {
		return program, nil
	}
	for _, dir := range append([]string{a.dir}, filepath.SplitList(os.Getenv("PATH"))...) {
		path := filepath.Join(dir, program)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is neither in the task's folder nor in its PATH: send it with -files, and name it without its folder", program)
}
