// Package tasktest makes attempts for tests of code that runs inside one.
package tasktest

import (
	"path/filepath"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
)

// Host returns a one-slot executor with 256 MiB, in a temporary folder.
func Host(tb testing.TB) *task.Host {
	dir := tb.TempDir()
	host := &task.Host{
		Tracker: "test",
		Slots:   1,
		Dir:     filepath.Join(dir, "executor"),
		Outputs: task.OutputDir(filepath.Join(dir, "outputs")),
		Log:     tb.Output(),
		OffHeap: func(int64) {},
		Stored:  func(wire.Partition, int64, int64) {},
	}
	host.Memory.Store(256 << 20)
	return host
}

// Attempt returns the first attempt of a task on host.
func Attempt(tb testing.TB, host *task.Host, stage wire.StageID, index int) *task.Context {
	fs := filesys.New(filesys.Options{})
	tb.Cleanup(func() { _ = fs.Close() })
	return task.New(tb.Context(), host, fs, wire.Launch{
		App:     wire.App{ID: "app"},
		Attempt: wire.AttemptID{Job: "job", Stage: stage, Task: index},
		Inputs:  map[wire.StageID][]wire.Output{},
	})
}
