package streaming_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"example.com/tandem/formats"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/streaming"
	"example.com/tandem/tandemtest"
)

type paths struct{ In, Out string }

var shout = mapreduce.Define("shout", func(p paths) mapreduce.Job[string] {
	return mapreduce.MapOnly(formats.Lines(p.In), func(_ *mapreduce.Task, line string, emit func(string)) error {
		emit(strings.ToUpper(line))
		return nil
	}, formats.TextOut[string](p.Out))
})

func TestAStreamingJobIsAStepOfAChain(t *testing.T) {
	app := tandemtest.App(t)
	dir := testenv.Folder(t, map[string]string{"in": "b\na\n", "lib/_suffix": "x"})
	chain := func(want string, wantReused bool) {
		t.Helper()
		options := mapreduce.ChainOptions{Dir: dir + "/chain", Keep: true, Log: io.Discard}
		err := mapreduce.RunChain(t.Context(), app, options, func(c *mapreduce.Chain) error {
			loud := shout.Start(c, paths{dir + "/in", c.Temp("loud")})
			step := must(streaming.Parse("-files", dir+"/lib,"+loud.Output.Path+"#loud", "-input", loud.Output.Path, "-output", c.Temp("sorted"),
				"-mapper", "sh -c 'cat - loud/part* lib/_suffix'")).Start(c)
			shout.Start(c, paths{step.Output.Path, dir + "/out"})
			result, err := step.Wait()
			if result.Reused != wantReused {
				t.Errorf("reused is %t", result.Reused)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		if got := parts(t, dir+"/out")["part-m-00000"]; got != "A\t\nA\t\nB\t\nB\t\n"+want {
			t.Errorf("got %q", got)
		}
	}
	chain("X\t\n", false)
	chain("X\t\n", true)
	if err := os.WriteFile(dir+"/lib/_suffix", []byte("yz"), 0o600); err != nil {
		t.Fatal(err)
	}
	chain("YZ\t\n", false)
}
