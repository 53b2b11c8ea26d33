package report

import (
	"fmt"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// A Convergence says whether more rounds would change an arm's answer. The job judges
// that, since only it knows what a small change means. Its texts are whole sentences.
type Convergence struct {
	Settled bool `json:"settled"`
	// Change is how far the last round moved the answer, in the terms of Evidence.
	Change   float64 `json:"change"`
	Evidence string  `json:"evidence"` // what was measured
	Rule     string  `json:"rule"`     // what counts as settled
	// These are for an answer that hasn't settled. MoreRounds would settle it, and is 0 if that isn't known.
	MoreRounds int    `json:"more_rounds,omitempty"`
	Advice     string `json:"advice,omitempty"`
}

// A ConvergenceSummary is the arms' Convergence in words.
type ConvergenceSummary struct {
	Settled  bool   `json:"settled"`
	Headline string `json:"headline"`
	Text     string `json:"text"`
}

// summariseConvergence claims nothing of answers that differ. Arms that agree can fall
// on both sides of a rule only by rounding, and then the answer counts as moving.
func (r *Report) summariseConvergence() *ConvergenceSummary {
	var chosen *Arm
	for i, arm := range r.Arms {
		if arm.Convergence == nil || !r.Agree {
			return nil
		}
		if chosen == nil || chosen.Convergence.Settled && !arm.Convergence.Settled {
			chosen = &r.Arms[i]
		}
	}
	if chosen == nil {
		return nil
	}
	c, rounds := chosen.Convergence, len(chosen.Rounds)
	state, sentences := "Settled", []string{c.Evidence, c.Rule}
	if !c.Settled {
		state = "Still moving"
		if c.MoreRounds > 0 {
			sentences = append(sentences, fmt.Sprintf("To settle it, run with --rounds %d.", rounds+c.MoreRounds))
		}
		sentences = append(sentences, c.Advice)
	}
	return &ConvergenceSummary{
		Settled:  c.Settled,
		Headline: state + " after " + prose.Plural(rounds, "round"),
		Text:     strings.Join(strings.Fields(strings.Join(sentences, " ")), " "),
	}
}
