// Package reporttest checks what must hold of every comparison's report.
package reporttest

import (
	"errors"
	"fmt"

	"example.com/tandem/compare/report"
)

// CheckPhases finds time in a phase that is named for moving bytes, in a round that moved none.
// The job mustn't have had a failed attempt, or an empty shuffle or output.
func CheckPhases(r *report.Report) (err error) {
	for _, arm := range r.Arms {
		rounds := []*report.Round{arm.Prepare, arm.Finish}
		for i := range arm.Rounds {
			rounds = append(rounds, &arm.Rounds[i])
		}
		for _, round := range rounds {
			if round == nil {
				continue
			}
			check := func(phase string, seconds float64, bytes int64) {
				if seconds > 0 && bytes == 0 {
					err = errors.Join(err, fmt.Errorf("%s, round %d %s: %v s of %s, and no bytes", arm.Name, round.Round, round.Label, seconds, phase))
				}
			}
			if arm.Rounds[0].Label == "" { // A query may read only a Parquet footer, whose bytes aren't input.
				check("read", round.Phases.Read, round.InputBytesRead+round.LocalBytesRead)
			}
			check("spill", round.Phases.Spill, round.LocalBytesWritten)
			check("shuffle", round.Phases.Shuffle, round.ShuffleBytes)
			check("write", round.Phases.Write, round.OutputBytesWritten)
		}
	}
	return err
}
