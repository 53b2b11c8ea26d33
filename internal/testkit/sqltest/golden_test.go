package sqltest

import (
	"flag"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/testkit/goldentest"
	"example.com/tandem/tandemtest"
)

var (
	update = flag.Bool("update", false, "have TestGolden rewrite "+refusalsPath+" for the files that it runs")
	others = flag.String("golden", "", "have TestGolden run the files that match these globs, such as 'subquery/*/*,interval', and print only the disagreements")
)

// A goldenSet is some of Spark's golden files, and the share of their queries that must agree.
type goldenSet struct {
	name    string
	files   []string
	queries int
	percent int
}

var (
	basicFiles = goldenSet{"basic", strings.Fields(`group-by group-by-ordinal group-by-all having order-by-ordinal
		order-by-nulls-ordering limit inner-join outer-join cross-join natural-join using-join join-empty-relation union except-all
		intersect-all inline-table table-aliases count null-handling operators predicate-functions conditional-functions cte window`), 874, 95}
	nextFiles = goldenSet{"next", strings.Fields("cast string-functions math date timestamp array literals group-analytics pivot"), 967, 80}
)

func TestGolden(t *testing.T) {
	if *others != "" {
		findDisagreements(t, strings.Split(*others, ","))
		return
	}
	runSets(t, engine.Cached, *update, basicFiles, nextFiles)
}

func TestBasicFilesOnMapReduce_Long(t *testing.T) { runSets(t, engine.MapReduce, false, basicFiles) }

// runSets holds each query to Spark's answer or to the list of refusals.
func runSets(t *testing.T, kind engine.Kind, rewrite bool, sets ...goldenSet) {
	listed := readRefusals(t)
	var files []string
	for _, set := range sets {
		files = append(files, set.files...)
	}
	runFiles(t, kind, files, func(t *testing.T, file string, verdicts []verdict) {
		if !rewrite {
			listed.check(t, file, verdicts)
		}
	}, func(byFile map[string][]verdict) {
		if rewrite {
			listed.rewrite(t, byFile)
		}
		for _, set := range sets {
			set.checkAgreement(t, byFile)
		}
	})
}

func findDisagreements(t *testing.T, globs []string) {
	runFiles(t, engine.Cached, goldentest.Open(t).Glob(t, globs...), func(*testing.T, string, []verdict) {}, func(byFile map[string][]verdict) {
		var all []verdict
		for _, verdicts := range byFile {
			all = append(all, verdicts...)
		}
		t.Logf("of %d queries, %d agree, %d are refused, and %d follow from a refusal", len(all), count(all, agreed), count(all, refused), count(all, followed))
	})
}

// runFiles runs files side by side, and fails for each query that differs. It gives each file's
// verdicts to check, and at the end all of them to finish.
func runFiles(t *testing.T, kind engine.Kind, files []string, check func(*testing.T, string, []verdict), finish func(map[string][]verdict)) {
	jar, app := goldentest.Open(t), tandemtest.App(t)
	var mu sync.Mutex
	byFile := map[string][]verdict{}
	t.Cleanup(func() { finish(byFile) })
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			verdicts := judgeFile(newClient(t, app, kind), jar, file)
			for i, v := range verdicts {
				if v.outcome == differed {
					t.Errorf("%s %d: %s\n%s", file, i+1, brief(v.query), v.difference)
				} else if v.difference != "" && *update {
					t.Logf("%s %d is put down to %s: %s\n%s", file, i+1, v.refusal, brief(v.query), v.difference)
				}
			}
			check(t, file, verdicts)
			mu.Lock()
			defer mu.Unlock()
			byFile[file] = verdicts
		})
	}
}

// checkAgreement does nothing unless all of the set's files have run.
func (s goldenSet) checkAgreement(t *testing.T, byFile map[string][]verdict) {
	if slices.ContainsFunc(s.files, func(file string) bool { return byFile[file] == nil }) {
		return
	}
	var all []verdict
	for _, file := range s.files {
		all = append(all, byFile[file]...)
	}
	same := count(all, agreed)
	t.Logf("the %s files: %d of %d queries agree (%.1f%%), %d are refused, %d follow from a refusal, %d are tandem's own text, and %d differ",
		s.name, same, len(all), 100*float64(same)/float64(len(all)), count(all, refused), count(all, followed), count(all, ownText), count(all, differed))
	if len(all) != s.queries || 100*same < s.percent*s.queries {
		t.Errorf("%d%% of the %s %d queries must agree", s.percent, s.name, s.queries)
	}
}

func count(verdicts []verdict, o outcome) (n int) {
	for _, v := range verdicts {
		if v.outcome == o {
			n++
		}
	}
	return n
}
