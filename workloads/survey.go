package workloads

import (
	"context"
	"encoding/json"
	"iter"
	"strconv"
	"strings"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
)

// A survey counts the keys that an input's rows give. It is for an input that can't
// be read until something is known of all its rows, such as the highest feature of a
// libsvm file. It runs once, before any arm's clock starts.
type survey[A any] struct{ job *compare.Job[A] }

func defineSurvey[A, Row any](name string, input func(A) formats.Input[Row], keys func(row Row, emit func(string, int64))) survey[A] {
	return survey[A]{compare.DefineGrouping(name, func(argument A) compare.Grouping[Row, string, int64] {
		return compare.Grouping[Row, string, int64]{
			Input:   input(argument),
			Map:     keys,
			Combine: func(a, b int64) int64 { return a + b },
			Line:    func(key string, count int64) string { return strconv.FormatInt(count, 10) + " " + strconv.Quote(key) },
			Answer:  readCounts,
		}
	})}
}

func readCounts(_ compare.Totals, lines iter.Seq[string]) any {
	counts := map[string]int64{}
	for line := range lines {
		count, quoted, _ := strings.Cut(line, " ")
		key, _ := strconv.Unquote(quoted) // the survey wrote both
		counts[key], _ = strconv.ParseInt(count, 10, 64)
	}
	return counts
}

// run uses MapReduce, which is the engine that also runs on Hadoop.
func (s survey[A]) run(ctx context.Context, app *tandem.App, argument A, options compare.Options) (counts map[string]int64, _ error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	r, err := s.job.Compare(ctx, app, argument, compare.Options{Arms: []string{report.MapReduce}, PageCache: compare.Warm, WorkDir: options.WorkDir})
	if err != nil {
		return nil, err
	}
	return counts, json.Unmarshal(r.Arms[0].Answer, &counts)
}

// firstRecords reads up to n records. With an error it returns those before it.
func firstRecords[T any](ctx context.Context, fs *hdfsio.FS, input formats.Input[T], n int) (first []T, _ error) {
	for record, err := range input.All(ctx, fs) {
		if err != nil {
			return first, err
		}
		first = append(first, record)
		if len(first) == n {
			break
		}
	}
	return first, nil
}
