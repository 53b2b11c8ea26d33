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

// onHadoop reports whether the application itself runs its jobs there.
func (b *bench) onHadoop() bool { return b.driver.Config().Job.Runner == configs.OnHadoop }

// connectHadoop readies the hadoop arm, if it is wanted. That is the mapreduce arm on
// an application whose runner is Hadoop.
func (b *bench) connectHadoop(ctx context.Context) (err error) {
	arms := b.options.arms()
	if b.onHadoop() {
		b.hadoop, b.options.Arms = b.app, nil
		for _, arm := range arms {
			switch arm {
			case report.MapReduce:
				arm = report.Hadoop // which is what it measures
			case report.Hadoop, report.SingleThread:
			default:
				return fmt.Errorf("the arm %s can't run on Hadoop: leave job.runner at tandem, and add the arm hadoop", arm)
			}
			b.options.Arms = append(b.options.Arms, arm)
		}
	} else if slices.Contains(arms, report.Hadoop) {
		config := b.driver.Config()
		config.Job.Runner = configs.OnHadoop
		if b.hadoop, err = tandem.Connect(ctx, config); err != nil {
			return err
		}
	} else {
		return nil
	}
	paths := []string{b.options.Output, b.options.WorkDir}
	for _, file := range b.input {
		paths = append(paths, file.Path)
	}
	return driver.Of(b.hadoop).Reaches(slices.DeleteFunc(paths, func(path string) bool { return path == "" })...)
}

func (b *bench) closeHadoop() error {
	if b.hadoop == nil || b.hadoop == b.app {
		return nil
	}
	return b.hadoop.Close()
}
