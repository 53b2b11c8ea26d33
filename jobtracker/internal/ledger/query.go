package ledger

import (
	"maps"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

// MeasuredQuery returns the job's query, if it has one, with the figures of the job's own winners.
// It leaves out the operators that were cut from the plan, so the plan's limit bounds it.
func (j *Job) MeasuredQuery() *wire.Query {
	if j.Query == nil {
		return nil
	}
	query, shown := *j.Query, map[meter.OperatorID]bool{}
	for _, part := range query.Plan {
		for _, line := range part.Lines {
			shown[line.Operator] = true
		}
	}
	query.Operators = meter.Operators{}
	for _, winners := range j.Winners {
		for _, winner := range winners {
			if winner != nil {
				query.Operators.Add(winner.Meter.Operators)
			}
		}
	}
	maps.DeleteFunc(query.Operators, func(id meter.OperatorID, _ meter.Figures) bool { return !shown[id] })
	return &query
}
