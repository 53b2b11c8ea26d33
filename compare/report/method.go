package report

import (
	"fmt"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// methodRows say what was run, how and where.
func (r *Report) methodRows() [][]string {
	s, m := r.Settings, r.Machine
	chosen := func(value int64, text string) string {
		if value == 0 {
			return "chosen by tandem"
		}
		return text
	}
	cluster, pageCache, disk := "a standing cluster", "left warm", "real"
	if s.Embedded {
		cluster = "embedded, on this machine"
	}
	if s.PageCache == "cold" {
		pageCache = "the job's files were evicted before each " + r.roundName().One + ", with the clock stopped"
	}
	if r.emulated() != "" {
		disk = "emulated, at " + r.emulated() + " per tracker"
	}
	return [][]string{
		{"input", fmt.Sprintf("%s: %s in %s", shorten(strings.Join(r.Input.Paths, ", "), 500), prose.Bytes(r.Input.Bytes), prose.Plural(r.Input.Files, "file"))},
		{"started", r.Started.Format("2006-01-02 15:04 -07:00")},
		{"runs of each arm", fmt.Sprint(max(s.Repeat, 1))},
		{"page cache", pageCache},
		{"disk", disk},
		{"cluster", fmt.Sprintf("%s: %s, %s for each executor", cluster, r.clusterSize(), prose.Bytes(s.ExecutorMemory))},
		{"split size", chosen(s.SplitSize, prose.Bytes(s.SplitSize))},
		{"reducers", chosen(int64(s.Reducers), prose.Count(s.Reducers))},
		{"driver's machine", fmt.Sprintf("%s, %s, %s of memory", m.Processor, prose.Plural(m.Cores, "core"), prose.Bytes(m.Memory))},
		{"software", fmt.Sprintf("tandem %s, %s, %s", m.Tandem, m.Go, m.System)},
	}
}
