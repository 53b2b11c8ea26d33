package ledger

import (
	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// MeasuredQuery returns the job's query, if it has one, with the figures of the job's own winners.
func (j *Job) MeasuredQuery() *wire.Query {
	if j.Query == nil {
		return nil
	}
	query := *j.Query
	query.Operators = meter.Operators{}
	for _, winners := range j.Winners {
		for _, winner := range winners {
			if winner != nil {
				query.Operators.Add(winner.Meter.Operators)
			}
		}
	}
	return &query
}
