package chain_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

// at returns a value of a summary's JSON, as jq would find it.
func at(summary mapreduce.ChainSummary, path ...any) (value any) {
	var text bytes.Buffer
	check(summary.WriteJSON(&text))
	check(json.Unmarshal(text.Bytes(), &value))
	for _, key := range path {
		if i, ok := key.(int); ok {
			value = value.([]any)[i]
		} else {
			value = value.(map[string]any)[key.(string)]
		}
	}
	return value
}

func TestAStepsJobsAreNamedForItsOutput(t *testing.T) {
	onEach(t, localStore, func(s site) {
		s.write("in", "a\n")
		s.expect(s.twoEdits(edit{}), "ran ran", "")
		if got := must(driver.Of(s.app).ShowCluster(s.Context())).Apps[0].LatestJob; got != "edit, out" {
			s.Errorf("the last job is named %q", got)
		}
	})
}

func TestASummaryTellsOfEachStep(t *testing.T) {
	onEach(t, localStore, func(s site) {
		s.write("in", "a\nbad\nb\n")
		gate := s.gate("fail")
		steps := func(c *mapreduce.Chain) {
			s.twoEdits(edit{Gate: gate})(c)
			s.start(c, edit{In: s.path("out"), Out: s.path("la\x1bst")})
		}
		failed := s.expect(steps, "ran failed blocked", "the gate is shut")
		check(os.Remove(gate))
		resumed := s.expect(steps, "reused ran ran", "")

		for _, summary := range []mapreduce.ChainSummary{failed, resumed} {
			for field, want := range map[string]any{
				"name": "first", "job": "edit", "engine": s.engine, "output": s.path("work/first"), "records": 2.0, "bad_records": 1.0, "error": nil,
			} {
				if got := at(summary, "steps", 0, field); got != want {
					s.Errorf("%s is %v, not %v", field, got, want)
				}
			}
			if at(summary, "schema") != 1.0 || at(summary, "steps", 0, "counters", "BAD_RECORDS") != 1.0 || at(summary, "steps", 1, "seconds") == 0.0 {
				s.Errorf("got %v", at(summary))
			}
		}
		for _, message := range []any{at(failed, "error", "message"), at(failed, "steps", 1, "error", "message")} {
			if !strings.Contains(message.(string), "the gate is shut") {
				s.Errorf("the message is %q", message)
			}
		}
		if kept, _ := os.ReadDir(at(resumed, "steps", 0, "bad_records_dir").(string)); len(kept) != 1 || at(resumed, "error") != nil {
			s.Errorf("the bad records are %v, and the summary %v", kept, at(resumed))
		}

		var text strings.Builder
		check(failed.WriteText(&text))
		for _, line := range []string{`first +ran .* 2 +1 +\S+/work/first`, `out +failed`, `la\\x1bst +blocked`, `first +BAD_RECORDS +1`, `The chain failed after .*step out`} {
			if !regexp.MustCompile(`(?m)^ *` + line).MatchString(text.String()) {
				s.Errorf("no line is %s in:\n%s", line, &text)
			}
		}
	})
}

func TestARunThatIsStoppedOrNeverBeginsHasASummary(t *testing.T) {
	s := site{T: t, app: tandemtest.App(t), dir: t.TempDir()}
	s.write("in", "a\n")
	ctx, stop := context.WithCancelCause(t.Context())
	var summary mapreduce.ChainSummary
	gate := s.gate("wait")
	err := mapreduce.RunChain(ctx, s.app, mapreduce.ChainOptions{Dir: s.path("work"), Summary: &summary}, func(c *mapreduce.Chain) error {
		s.twoEdits(edit{Gate: gate})(c)
		testenv.Eventually(t, "the second step runs", func() bool { return must(s.app.FS().Exists(gate + "-reached")) })
		second := s.expect(s.twoEdits(edit{}), "", "the chain is running already")
		if len(at(second, "steps").([]any)) > 0 || at(second, "error") == nil {
			t.Errorf("the second run has %v", at(second))
		}
		stop(errors.New("the night is over"))
		return os.Remove(gate)
	})
	if err == nil || at(summary, "error", "message") != "the night is over" || at(summary, "steps", 0, "status") != "ran" {
		t.Errorf("got %v and %v", err, at(summary))
	}
}
