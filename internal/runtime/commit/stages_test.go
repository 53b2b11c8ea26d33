package commit

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/testkit/tasktest"
)

func TestCommitAndAbortStages(t *testing.T) {
	host, local := tasktest.Host(t), filesys.New(filesys.Options{})
	run := func(stage wire.Stage, winners ...wire.Output) {
		c := task.New(t.Context(), host, local, wire.Launch{Kind: stage.Kind, StageSpec: stage.Spec, Inputs: map[wire.StageID][]wire.Output{1: winners}})
		if _, failure := c.Run(); failure != nil {
			t.Fatal(failure)
		}
	}
	// Two attempts write the same part, and the second wins.
	twins := func() (filesys.Output, wire.Output) {
		folder, err := local.Claim(filepath.Join(t.TempDir(), "out"), "job")
		if err != nil {
			t.Fatal(err)
		}
		c := tasktest.Attempt(t, host, 1, 0)
		for c.Attempt.Try = range 2 {
			w, err := records.NewWriter(c, records.TextOut[int](""), folder, "part")
			if err != nil || w.Write([]int{c.Attempt.Try}) != nil || w.Close() != nil {
				t.Fatal("couldn't write", err)
			}
		}
		return folder, wire.Output{Attempt: c.Attempt}
	}

	folder, winner := twins()
	for range 2 {
		run(commitStage(2, spec{Folder: folder}), winner)
	}
	if got, err := os.ReadFile(filepath.Join(folder.Dir, "part")); string(got) != "1\n" {
		t.Errorf("the part holds %q, %v", got, err)
	}
	if _, err := os.Stat(filepath.Join(folder.Dir, filesys.SuccessName)); err != nil {
		t.Error(err)
	}

	folder, _ = twins()
	run(newStage(3, abortKind, spec{Folder: folder}))
	if _, err := os.Stat(folder.Dir); !os.IsNotExist(err) {
		t.Error("an aborted output remains:", err)
	}
}
