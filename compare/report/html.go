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
			Funcs(template.FuncMap{"seconds": prose.Seconds, "visible": prose.Visible}).ParseFS(pageFiles, "*"))
)

// A view is all that page.html shows.
type view struct {
	Analysis
	Subject  string
	Layout   string // how the input was read
	Emulated string // the emulated disk's speed, or ""
	Typical  string
	Grouped  bool // rounds share columns
	Tiles    []tile
	Answers  []titledTable

	PhaseKeys, ArmKeys, ByteKeys []key
	Rounds, Magnified, Bytes     []plot
	Cumulative                   *plot
	Timelines, OtherTimelines    []plot
	GapRows                      []gapRow
	Ladder                       ladderChart
	Totals, Steps                []stepChart // of a script
	Script                       string
	RoundName                    noun

	CheckRows, ByteRows, ProjectionRows, Method [][]string
	ProjectionTitle                             string
}

// A tile is a headline figure.
type tile struct{ Label, Figure, Detail string }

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
		PhaseKeys: phaseStacking().keys[:len(phases)], ByteKeys: byteStacking.keys,
	}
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
			v.Timelines = append(v.Timelines, timelines(arm)...)
		} else {
			v.OtherTimelines = append(v.OtherTimelines, timelines(arm)...)
		}
	}
	v.Tiles = r.tiles(&v.Analysis)
	v.Rounds, v.Magnified = r.roundPlots(arms)
	v.GapRows, v.Ladder = gapRows(&v.Analysis), newLadder(v.Arms)
	v.Bytes, v.ByteRows = r.bytePlots(featured), byteRows(v.Arms)
	if r.mostRounds() > 1 {
		cumulative, keys := r.cumulativePlot(arms)
		v.Cumulative, v.ArmKeys = &cumulative, keys
	}
	if len(v.Checks) > 0 {
		v.CheckRows = checkRows(v.Checks)
	}
	if v.Projection != nil {
		v.ProjectionTitle, v.ProjectionRows = v.Projection.title(), r.projectionRows(v.Projection)
	}
}

func versus(label string, c Contest, baseline, contender float64) tile {
	figure := "too close"
	switch c.Outcome {
	case Faster:
		figure = prose.Times(c.Speedup) + " faster"
	case Slower:
		figure = prose.Times(prose.Ratio(contender, baseline)) + " slower"
	}
	return tile{label, figure, prose.Seconds(contender) + " against " + prose.Seconds(baseline)}
}

func (r *Report) tiles(a *Analysis) []tile {
	if a.Gap == nil {
		return nil // The verdict has every figure.
	}
	pair := a.featured()
	tiles := []tile{versus(a.Gap.Contender+", the whole job", a.Gap.Total, pair[0].TotalSeconds, pair[1].TotalSeconds)}
	if r.mostRounds() > 1 {
		tiles = slices.Insert(tiles, 0, versus(a.Gap.Contender+", a later round", a.Gap.Round, pair[0].Typical.Seconds, pair[1].Typical.Seconds))
	}
	if p := a.Gap.Phases; p != nil && a.Gap.Round.Outcome == Faster {
		share := func(label string, seconds float64) {
			if seconds > 0 {
				tiles = append(tiles, tile{label, prose.Percent(prose.Ratio(seconds, p.Total())), prose.Seconds(seconds) + " of the gap's " + prose.Seconds(p.Total())})
			}
		}
		share("phases that touch files", p.InFiles())
		share("parsing", p.Parse)
	}
	return tiles
}
