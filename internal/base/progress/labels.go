package progress

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A job's name holds its labels, and the job trackers store that.
const (
	maxLabels      = 8   // the innermost are kept
	maxLabelLength = 100 // characters
)

// Labels say where in a program's work something happens, from the outermost in.
type Labels []label

type label struct {
	thing string
	name  string // the thing, and its number if it is counted
	of    int    // 0 if the total isn't known
}

type labelsKey struct{}

// LabelsOf returns the labels that [Within] and [Count] have given a context.
func LabelsOf(ctx context.Context) Labels {
	labels, _ := ctx.Value(labelsKey{}).(Labels)
	return labels
}

// Within returns a context with one more label, such as "cached". Labels come before
// the line of progress, and after the name of each job.
func Within(ctx context.Context, text string) context.Context { return with(ctx, text, "", 0) }

// Count is Within for one of a series, such as round 7 of 30. The total is 0 if it isn't known.
// If the innermost label is of the same series, this one takes its place.
func Count(ctx context.Context, thing string, number, of int) context.Context {
	return with(ctx, thing, fmt.Sprint(" ", number), of)
}

func with(ctx context.Context, thing, number string, of int) context.Context {
	if thing == "" {
		return ctx
	}
	thing = fmt.Sprintf("%.*s", maxLabelLength, thing)
	outer, inner := LabelsOf(ctx), label{thing, thing + number, of}
	if last := len(outer) - 1; last >= 0 && outer[last].thing == thing {
		outer = outer[:last]
	}
	outer = outer[max(0, len(outer)+1-maxLabels):]
	return context.WithValue(ctx, labelsKey{}, append(slices.Clip(outer), inner))
}

// String says how far the work has come, as in "cached, round 7 of 30".
func (labels Labels) String() string {
	parts := make([]string, len(labels))
	for i, l := range labels {
		parts[i] = l.name
		if l.of > 0 {
			parts[i] += fmt.Sprint(" of ", l.of)
		}
	}
	return strings.Join(parts, ", ")
}

// Name tells one run of a job from the others, as in "yield, cached, round 7".
func (labels Labels) Name(job string) string {
	name := job
	for _, l := range labels {
		if l.name != job {
			name += ", " + l.name
		}
	}
	return name
}
