package lineage

// A storage is what the driver knows of a persisted dataset, from its tasks' results.
// It may be out of date: a task that finds less than was expected says so.
type storage struct {
	persistence
	partitions     []partitionState
	computed, held int // counts of partitions
}

type partitionState struct {
	computed, held bool
	fitted         bool // It found room when it was last computed.
	outdated       bool // It was computed, and dropped since something came out differently.
}

func (s *storage) active() bool { return s != nil && s.ID != 0 }

func (s *storage) complete() bool { return s.active() && s.held > 0 && s.held == len(s.partitions) }

func (s *storage) setHeld(partition int, held bool) {
	p := &s.partitions[partition]
	if held && !p.held {
		s.held++
	} else if p.held && !held {
		s.held--
	}
	p.held = held
}
