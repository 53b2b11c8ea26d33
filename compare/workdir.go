package compare

import (
	"errors"
	"fmt"
	"strings"

	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// hdfsRoot returns the hdfs://host:port of a resolved path, or "" for a local one.
func hdfsRoot(path string) string {
	const scheme = "hdfs://"
	rest, onHDFS := strings.CutPrefix(path, scheme)
	if !onHDFS {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return scheme + host
}

// oneMachine reports whether every tracker shares the driver's disks and page cache.
func (c *comparison) oneMachine() bool { return mapred.OnOneMachine(c.trackers) }

// makeWorkDir makes the folder for what passes between rounds, once.
func (c *comparison) makeWorkDir() error {
	if c.workDir != "" {
		return nil
	}
	dir, err := c.chooseWorkDir()
	if err == nil {
		// It may hold a copy of the input, which not everyone may read.
		err = driver.Of(c.app).FS().MkdirPrivate(dir)
	}
	if err != nil {
		return fmt.Errorf("make a work folder (--work-dir chooses its place): %w", err)
	}
	c.workDir = dir
	return nil
}

func (c *comparison) chooseWorkDir() (dir string, err error) {
	name := "_" + c.name // hidden from a job that reads the folder above it
	input := ""          // A script may read no file.
	if len(c.input) > 0 {
		input = c.input[0].Path
	}
	switch {
	case c.options.WorkDir != "":
		dir = filesys.Join(c.options.WorkDir, name)
	case hdfsRoot(input) != "":
		dir = filesys.Join(hdfsRoot(input)+"/tmp", name)
	case c.oneMachine():
		if c.scratch, err = scratch.New(c.driver.Config().TaskTracker.Dir); err != nil {
			return "", err
		}
		dir = filesys.Join(c.scratch.Path, name)
	case input == "":
		return "", errors.New("there is no input to put it beside")
	default:
		dir = filesys.Join(filesys.Dir(input), name)
	}
	return c.app.FS().Resolve(dir)
}

// path names a folder for a job of this trial to write.
func (t *trial) path(name string) (string, error) {
	err := t.makeWorkDir()
	return filesys.Join(t.workDir, t.folder, name), err
}

// discard has a folder removed once the clock has stopped, since a round doesn't need that done.
func (t *trial) discard(dir string) {
	if dir != "" && !t.options.Keep {
		t.discarded = append(t.discarded, dir)
	}
}

func (t *trial) removeDiscarded() (err error) {
	for _, dir := range t.discarded {
		err = errors.Join(err, t.app.FS().RemoveAll(dir))
	}
	t.discarded = nil
	return err
}

// removeFiles frees the disk of a trial whose result has been seen.
func (t *trial) removeFiles() error {
	if t.workDir == "" || t.options.Keep {
		return nil
	}
	return t.app.FS().RemoveAll(filesys.Join(t.workDir, t.folder))
}
