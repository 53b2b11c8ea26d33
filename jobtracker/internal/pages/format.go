package pages

import (
	"fmt"
	"html/template"
	"io/fs"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

var functions = template.FuncMap{
	"stylesheets": stylesheets,
	"visible":     prose.Visible,
	"lines":       visibleLines,
	"bytes":       prose.Bytes,
	"cause":       prose.Cause,
	"count":       prose.Count[int],
	"total":       prose.Count[int64],
	"plural":      prose.Plural[int],
	"time":        func(d time.Duration) string { return prose.Seconds(d.Seconds()) },
	"clock":       func(t time.Time) string { return t.UTC().Format("2 Jan 15:04:05") },
	"took":        took,
	"share":       share[int],
	"filled":      share[int64],
	"phases":      phaseStrip,
}

// stylesheets lists the one for all pages, and then those that refine it for their parts.
func stylesheets() ([]string, error) {
	const common = "assets/pages.css"
	names, err := fs.Glob(files, "assets/*.css")
	return append([]string{common}, slices.DeleteFunc(names, func(name string) bool { return name == common })...), err
}

// visibleLines is prose.Visible, but keeps lines and tabs.
func visibleLines(text string) string {
	var visible strings.Builder
	for piece := range strings.SplitAfterSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		line, ended := strings.CutSuffix(piece, "\n")
		cells := strings.Split(line, "\t")
		for i := range cells {
			cells[i] = prose.Visible(cells[i])
		}
		visible.WriteString(strings.Join(cells, "\t"))
		if ended {
			visible.WriteByte('\n')
		}
	}
	return visible.String()
}

func took(job wire.JobInfo) time.Duration {
	if job.Ended.IsZero() {
		return time.Since(job.Submitted)
	}
	return job.Ended.Sub(job.Submitted)
}

// share is a length in a drawing, as a percentage.
func share[N ~int | ~int64](part, whole N) string {
	return fmt.Sprintf("%.3f%%", 100*min(1, max(0, prose.Ratio(float64(part), float64(whole)))))
}

// A segment is one phase's part of a strip.
type segment struct {
	Phase    meter.Phase
	Spent    time.Duration
	X, Width string
}

func phaseStrip(phases meter.Phases) (strip []segment) {
	var all, before time.Duration
	for _, spent := range phases {
		all += spent
	}
	for phase, spent := range phases {
		strip = append(strip, segment{meter.Phase(phase), spent, share(before, all), share(spent, all)})
		before += spent
	}
	return strip
}
