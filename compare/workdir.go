package compare

import (
	"errors"
	"fmt"

	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/engine/mapred"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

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

func (c *comparison) chooseWorkDir() (_ string, err error) {
	parent, input := c.options.WorkDir, "" // A script may read no file.
	if len(c.input) > 0 {
		input = c.input[0].Path
	}
	if parent == "" {
		if parent, err = mapred.ChooseWorkParent(c.driver, c.trackers, input); err != nil {
			return "", err
		}
	}
	if parent == "" {
		if c.scratch, err = scratch.New(c.driver.Config().TaskTracker.Dir); err != nil {
			return "", err
		}
		parent = c.scratch.Path
	}
	// The underscore hides it from a job that reads the folder above.
	return c.app.FS().Resolve(filesys.Join(parent, "_"+c.name))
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
