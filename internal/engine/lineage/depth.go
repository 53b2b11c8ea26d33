package lineage

// A depth says how far a walk back through the lineage goes behind what is stored, so
// that a job stays small however long the lineage is. At most one of its fields is set.
//
// The zero depth trusts the store. It plans the stage of each incomplete shuffle, and
// stops at a complete one.
type depth struct {
	// recompute is how many more stored shuffles and datasets the walk treats as gone,
	// because a job has found less than the driver expected.
	recompute int

	// spare is how many instances the walk has gone behind a wholly stored dataset. It adds
	// no stages there, but describes the operators, so that a task can make up for a lost
	// partition by itself.
	spare int
}

const maxSpare = 3

// within returns the depth inside an instance, given that of its reader.
func (d depth) within(in *instance) depth {
	switch {
	case d.spare == 0 && !in.storage.complete():
	case d.recompute > 0:
		d.recompute--
	default:
		d.spare++
	}
	return d
}

// behind returns the depth on the map side of a shuffle, or false if the walk stops there.
func (d depth) behind(output *mapOutput) (depth, bool) {
	if !output.complete {
		return d, d.spare == 0
	}
	return depth{recompute: d.recompute - 1}, d.recompute > 0
}

func (d depth) tooFar() bool { return d.spare > maxSpare }

// covers reports whether a walk at d goes at least as far as one at other.
func (d depth) covers(other depth) bool {
	return d.recompute >= other.recompute && d.spare <= other.spare
}
