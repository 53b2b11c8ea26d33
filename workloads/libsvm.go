package workloads

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/formats"
)

// A libsvm file has lines such as "1 3:0.5 7:2": a label, and the features that aren't 0.
type libsvm struct {
	Features []int // those that are read, in order
}

// maxFeatures keeps points small, since they are held with all their zeros.
const maxFeatures = 10_000

var libsvmLine = regexp.MustCompile(`^[-+\d.,eE]+(\s+qid:\d+)?(\s+\d+:[^\s:,;]+)+(\s*$|\s+\d+:)`)

// libsvmLines leaves out comments.
func (f Files) libsvmLines() formats.Input[string] {
	return formats.Parse(f.filledLines(), func(line string) (string, error) {
		line, _, _ = strings.Cut(line, "#")
		if line == "" {
			return "", formats.ErrSkip
		}
		return line, nil
	})
}

// isLibSVM looks past the rows whose features are all 0, which are a label alone.
func isLibSVM(lines []string) bool {
	i := slices.IndexFunc(lines, func(line string) bool { return !isNumber(strings.TrimSpace(line)) })
	return i >= 0 && libsvmLine.MatchString(lines[i])
}

// parseLibSVM visits a line's features, and returns its label.
func parseLibSVM(line string, visit func(index int, value float64)) (label float64, err error) {
	fields, last := strings.Fields(line), -1
	label, err = strconv.ParseFloat(fields[0], 64)
	if err != nil || !finite(label) {
		return 0, fmt.Errorf("the label %.60q isn't a number", fields[0])
	}
	for _, field := range fields[1:] {
		name, text, _ := strings.Cut(field, ":")
		if name == "qid" {
			continue
		}
		index, badIndex := strconv.Atoi(name)
		value, badValue := strconv.ParseFloat(text, 64)
		if badIndex != nil || index < 0 || badValue != nil || !finite(value) {
			return 0, fmt.Errorf("%.60q isn't a feature's index, a colon and a number", field)
		} else if index <= last {
			return 0, fmt.Errorf("feature %d follows feature %d, and in libsvm they rise", index, last)
		}
		visit(index, value)
		last = index
	}
	return label, nil
}

// featureSurvey finds each row's lowest and highest index.
var featureSurvey = defineSurvey("find features",
	func(f Files) formats.Input[[2]int] {
		return formats.Parse(f.libsvmLines(), func(line string) ([2]int, error) {
			low, high := 1, 0
			_, err := parseLibSVM(line, func(index int, _ float64) { low, high = min(low, index), index })
			return [2]int{low, high}, err
		})
	},
	func(ends [2]int, emit func(string, int64)) {
		emit("from "+strconv.Itoa(ends[0]), 1)
		emit(strconv.Itoa(ends[1]), 1)
	})

// openLibSVM reads the features that are picked, or else all. They count from 1,
// unless some row has a feature 0, as scikit-learn's files do.
func (f Files) openLibSVM(ctx context.Context, app *tandem.App, options compare.Options) (*libsvm, error) {
	found, err := featureSurvey.run(ctx, app, f, options)
	if err != nil {
		return nil, err
	}
	low, high := 1, 0
	if found["from 0"] > 0 {
		low = 0
	}
	for key := range found {
		if index, err := strconv.Atoi(key); err == nil {
			high = max(high, index)
		}
	}
	ranges := f.Table.Pick
	if ranges == "" {
		ranges = fmt.Sprintf("%d-%d", low, high)
	}
	var l libsvm
	for item := range strings.SplitSeq(ranges, ",") {
		first, last, isRange := strings.Cut(strings.TrimSpace(item), "-")
		if !isRange {
			last = first
		}
		from, badFrom := strconv.Atoi(first)
		to, badTo := strconv.Atoi(last)
		if badFrom != nil || badTo != nil || from < low || to < from || to > high {
			return nil, fmt.Errorf("%s: %q picks no feature or range among its features %d to %d", f.name(), item, low, high)
		} else if to-from >= maxFeatures-len(l.Features) {
			return nil, fmt.Errorf("%s has features %d to %d, and at most %d can be used: pick some with --features", f.name(), low, high, maxFeatures)
		}
		for i := range to - from + 1 {
			l.Features = append(l.Features, from+i)
		}
	}
	if sorted := slices.Sorted(slices.Values(l.Features)); len(slices.Compact(sorted)) < len(l.Features) {
		return nil, fmt.Errorf("%q picks a feature twice", ranges)
	}
	return &l, nil
}

// points puts the label last, if it is wanted.
func (l *libsvm) points(f Files, labelled bool) formats.Input[point] {
	places := map[int]int{}
	for place, index := range l.Features {
		places[index] = place
	}
	return formats.Parse(f.libsvmLines(), func(line string) (point, error) {
		p := make(point, len(l.Features), len(l.Features)+1)
		label, err := parseLibSVM(line, func(index int, value float64) {
			if place, picked := places[index]; picked {
				p[place] = value
			}
		})
		if labelled {
			p = append(p, label)
		}
		return p, err
	})
}
