package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Version is that of the stored form of batches and snapshots, which is JSON. Version 2 added
// [Offloaded] jobs and batches in pieces. Version 3 added events, lost work and ended applications,
// which an older member would drop from its snapshots. Neither changed a field, so all are read alike.
const Version = 3

// ErrNewer refuses a later Version.
var ErrNewer = errors.New("a newer tandem wrote this state")

// A Batch is the entries of one write to the replicated log.
type Batch struct {
	Version int
	Term    uint64 // of the scheduler that made them
	Entries []Entry
}

// EncodeBatch returns what [Split] makes records of.
func EncodeBatch(term uint64, entries []Entry) ([]byte, error) {
	return json.Marshal(Batch{Version: Version, Term: term, Entries: entries})
}

// DecodeBatch reads what [Ledger.Assemble] returns.
func DecodeBatch(encoded []byte) (Batch, error) {
	var batch Batch
	err := json.Unmarshal(encoded, &batch)
	return batch, refuseNewer(batch.Version, err)
}

type snapshot struct {
	Version int
	Ledger  *Ledger
}

// Save returns a snapshot.
func (l *Ledger) Save() ([]byte, error) {
	return json.Marshal(snapshot{Version: Version, Ledger: l})
}

// Load reads a snapshot.
func Load(r io.Reader) (*Ledger, error) {
	saved := snapshot{Ledger: New()}
	err := json.NewDecoder(r).Decode(&saved)
	return saved.Ledger, refuseNewer(saved.Version, err)
}

// refuseNewer prefers the version to err, which a newer format would explain.
func refuseNewer(version int, err error) error {
	if version > Version {
		return fmt.Errorf("%w: its format is %d, and this release reads up to %d", ErrNewer, version, Version)
	}
	return err
}
