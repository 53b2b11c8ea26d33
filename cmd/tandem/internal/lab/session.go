package lab

import (
	"context"
	"errors"
	"path/filepath"

	"example.com/tandem"
	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/interrupt"
	"example.com/tandem/internal/data/gen"
	"example.com/tandem/internal/filesys"
)

// A session is one run of a lesson.
type session struct {
	dir    string
	config configs.Config
	// The generated farm records.
	farm        string
	rows, bytes int64
}

func (s *session) path(name string) string { return filepath.Join(s.dir, name) }

func (s *session) generateFarm(ctx context.Context) (err error) {
	files := filesys.New(filesys.Options{})
	defer files.Close()
	s.farm = s.path("farm.csv")
	s.bytes, err = gen.File(ctx, files, s.farm, gen.Options{Kind: "farm", Rows: s.rows, Seed: 1})
	return err
}

// splitInto has jobs cut the farm records into so many splits.
func (s *session) splitInto(splits int64) {
	s.config.Job.SplitSize = configs.Size((s.bytes + splits - 1) / splits)
}

// withApp connects for as long as run takes.
func (s *session) withApp(ctx context.Context, run func(*tandem.App) error) (err error) {
	defer interrupt.OutlivePipes()()
	app, err := tandem.Connect(ctx, s.config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	// Whichever engine went first would otherwise be timed starting the executor.
	if _, _, err := countOne.Run(ctx, app, struct{}{}); err != nil {
		return err
	}
	return run(app)
}

var countOne = cachedengine.DefineAction("lab-start", func(struct{}) cachedengine.Action[int64] {
	return cachedengine.Count(cachedengine.FromSlice([]int{0}, 1))
})
