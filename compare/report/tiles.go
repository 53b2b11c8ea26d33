package report

import (
	"fmt"

	"example.com/tandem/internal/base/prose"
)

// A tile is a headline figure.
type tile struct{ Label, Figure, Detail string }

// tiles show the verdict's contest, the other one if there are two, and then the verdict's main causes.
func (r *Report) tiles(a *Analysis) []tile {
	if len(a.Arms) < 2 {
		return nil // The verdict has every figure.
	}
	gap, contest, b, c := r.headline(a)
	baseline, contender := r.Arm(gap.Baseline), r.Arm(gap.Contender)
	versus := func(part string, contest Contest, b, c Round) tile {
		return tile{gap.Contender + ", " + part, contest.ratio(), prose.Seconds(c.Seconds) + " against " + prose.Seconds(b.Seconds)}
	}
	total := func(part string) tile { return versus(part, gap.Total, baseline.whole(), contender.whole()) }
	var tiles []tile
	switch {
	case r.isScript() && r.Script != "":
		tiles = []tile{versus("the actions alone", contest, b, c), total("the whole script")}
	case r.isScript():
		tiles = []tile{total("the whole script"), versus("the queries alone", a.Matches[0].Queries, baseline.queries(), contender.queries())}
	case r.mostRounds() > 1:
		tiles = []tile{versus("a later round", contest, b, c), total("the whole job")}
	default:
		tiles = []tile{total("the whole job")}
	}
	if e := gap.excess(contest, b.Phases, c.Phases); e != nil {
		return append(tiles, e.tiles()...)
	}
	return append(append(tiles, largestTile(gap.Baseline, b)...), largestTile(gap.Contender, c)...)
}

// ratio says in a few words how the contender did.
func (c Contest) ratio() string {
	switch c.Outcome {
	case Faster:
		return prose.Times(c.Speedup) + " as fast"
	case Slower:
		return prose.Times(prose.Ratio(1, c.Speedup)) + " as long"
	}
	return "too close to call"
}

func (e *excess) tiles() (tiles []tile) {
	places, causes := []string{"main cause", "next cause"}, e.phases.causes()
	var shown float64
	for i, c := range causes[:min(len(causes), len(places))] {
		shown += c.Share
		detail := fmt.Sprintf("of the extra %s on %s", prose.Seconds(e.seconds), e.arm)
		if shown > wholeShare || e.phases.savings() != nil {
			detail += ", which saves time elsewhere"
		}
		tiles = append(tiles, tile{places[i] + ": " + c.Doing, prose.Percent(c.Share), detail})
	}
	return tiles
}

// largestTile tells what an arm's own time goes on, for when there is no gap to divide.
func largestTile(arm string, work Round) []tile {
	causes := work.Phases.causes()
	if len(causes) == 0 {
		return nil
	}
	return []tile{{"largest phase: " + causes[0].Doing, prose.Percent(causes[0].Share), fmt.Sprintf("of the %s on %s", prose.Seconds(work.Seconds), arm)}}
}
