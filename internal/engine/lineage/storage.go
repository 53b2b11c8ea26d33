package lineage

import (
	"cmp"
	"fmt"

	"example.com/tandem/internal/base/wire"
)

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

func (in *instance) shownName() string { return cmp.Or(in.title, in.name) }

// described tells those who watch the cluster about a dataset that is persisted.
func (in *instance) described() wire.Dataset {
	return wire.Dataset{
		ID: in.storage.ID, Name: fmt.Sprintf("%.*s", wire.MaxTitle, in.shownName()),
		Level: in.storage.Level.String(), Partitions: len(in.storage.partitions),
	}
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
