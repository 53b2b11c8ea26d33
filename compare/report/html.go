package report

import (
	"cmp"
	"embed"
	"errors"
	"html/template"
	"io"
	"slices"
	"strings"

	"example.com/tandem/internal/base/palette"
	"example.com/tandem/internal/base/prose"
)

var (
	//go:embed *.html
	pageFiles embed.FS
	//go:embed page.css
	pageStyle template.CSS

	pageTemplate = template.Must(template.New("page.html").
			Funcs(template.FuncMap{"seconds": prose.Seconds, "percent": prose.Percent, "visible": prose.Visible}).ParseFS(pageFiles, "*"))
)

// A view is all that the templates show.
type view struct {
	Analysis
	Subject   string
	Layout    string // how the input was read
	Emulated  string // the emulated disk's speed, or ""
	Typical   string
	Grouped   bool // rounds share columns
	Tiles     []tile
	Answers   []titledTable
	RoundName noun

	PhaseKeys, ArmKeys, ByteKeys []key
	Rounds, Magnified, Bytes     []plot
	Cumulative                   []plot
	Timelines, OtherTimelines    []plot
	GapNote                      string
	GapRows                      []gapRow
	Ladder                       ladderChart

	Script        string
	Overview      *overview
	LaterCautions []string
	Parts, Steps  stepChart

	WaitsCounted                                bool // the checks are of WallPhases, which an older report lacks
	CheckRows, ByteRows, ProjectionRows, Method [][]string
	ProjectionTitle                             string
}

// WriteHTML writes the report as one page that has no script and fetches nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	style, body, err := r.HTMLParts()
	if err != nil {
		return err
	}
	return palette.WriteDocument(w, cmp.Or(r.Script, r.Workload), style, body)
}

// HTMLParts returns the report's own style and its sections, for a lesson's page to include.
func (r *Report) HTMLParts() (template.CSS, template.HTML, error) {
	if r.mostRounds() == 0 {
		return "", "", errors.New("the report has no rounds to draw")
	}
	v := view{
		Analysis: r.Analyse(), Subject: r.subject(), Emulated: r.emulated(), Typical: r.typicalName(),
		Grouped: r.mostRounds() > columnLimit, Answers: r.answers(), Method: r.methodRows(), Layout: r.Input.Layout.sentences(),
		PhaseKeys: r.phaseKeys(), ByteKeys: byteStacking.keys, RoundName: r.roundName(),
	}
	v.Tiles = r.tiles(&v.Analysis)
	if r.isScript() {
		r.viewScript(&v)
	} else {
		r.viewRounds(&v)
	}
	var body strings.Builder
	err := pageTemplate.Execute(&body, &v)
	return pageStyle, template.HTML(body.String()), err
}

func (r *Report) viewRounds(v *view) {
	var arms, featured []*Arm
	for _, summary := range v.Arms {
		arm := r.Arm(summary.Name)
		arms = append(arms, arm)
		if slices.ContainsFunc(v.featured(), func(s Summary) bool { return s.Name == arm.Name }) {
			featured = append(featured, arm)
			v.Timelines = append(v.Timelines, r.timelines(arm)...)
		} else {
			v.OtherTimelines = append(v.OtherTimelines, r.timelines(arm)...)
		}
	}
	v.Rounds, v.Magnified = r.roundPlots(arms)
	v.GapRows, v.GapNote = gapRows(&v.Analysis)
	v.Ladder = newLadder(v.Arms)
	v.Bytes, v.ByteRows = r.bytePlots(featured), byteRows(v.Arms)
	if r.mostRounds() > 1 {
		v.Cumulative, v.ArmKeys = r.cumulativePlots(arms)
	}
	if len(v.Checks) > 0 {
		v.CheckRows, v.WaitsCounted = checkRows(v.Checks), r.Arm(v.Checks[0].With).Typical().WallPhases != Phases{}
	}
	if v.Projection != nil {
		v.ProjectionTitle, v.ProjectionRows = v.Projection.title(), r.projectionRows(v.Projection)
	}
}
