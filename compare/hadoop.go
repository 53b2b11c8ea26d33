package compare

import (
	"context"
	"fmt"
	"slices"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/internal/runtime/driver"
)

// onHadoop reports whether the application itself runs its jobs on Hadoop.
func (c *comparison) onHadoop() bool { return c.driver.Config().Job.Runner == configs.OnHadoop }

// connectHadoop readies the hadoop arm, if it is wanted. That is the mapreduce arm on
// an application whose runner is Hadoop.
func (c *comparison) connectHadoop(ctx context.Context) (err error) {
	arms := c.options.arms()
	if c.onHadoop() {
		c.hadoop, c.options.Arms = c.app, nil
		for _, arm := range arms {
			switch arm {
			case report.MapReduce:
				arm = report.Hadoop // The report names what was measured.
			case report.Hadoop, report.SingleThread:
			default:
				return fmt.Errorf("the arm %s can't run on Hadoop: leave job.runner at tandem, and add the arm hadoop", arm)
			}
			c.options.Arms = append(c.options.Arms, arm)
		}
	} else if slices.Contains(arms, report.Hadoop) {
		config := c.driver.Config()
		config.Job.Runner = configs.OnHadoop
		config.Job.AppName += ", " + report.Hadoop
		if c.hadoop, err = tandem.Connect(ctx, config); err != nil {
			return err
		}
	} else {
		return nil
	}
	paths := []string{c.options.Output, c.options.WorkDir}
	for _, file := range c.input {
		paths = append(paths, file.Path)
	}
	return driver.Of(c.hadoop).Reaches(slices.DeleteFunc(paths, func(path string) bool { return path == "" })...)
}

func (c *comparison) closeHadoop() error {
	if c.hadoop == nil || c.hadoop == c.app {
		return nil
	}
	return c.hadoop.Close()
}
