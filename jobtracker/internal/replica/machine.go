package replica

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"

	"example.com/tandem/jobtracker/internal/ledger"
)

// A snapshot is taken when the log has grown by this many bytes, or records, and by
// the size of the last one, so that a huge job's snapshots cost no more than its log.
const (
	snapshotBytes   = 16 << 20
	snapshotRecords = 8192
)

var errStaleTerm = errors.New("the entries were made in an earlier term")

// machine is the raft.FSM: it hands the log to a ledger.
type machine struct {
	applied func(ledger.Entry)
	started time.Time
	full    chan struct{}
	failed  chan error
	own     atomic.Pointer[ownBatch]
	saved   atomic.Int64 // bytes in the last snapshot

	mu             sync.Mutex
	ledger         *ledger.Ledger
	bytes, records int   // since the last snapshot
	err            error // once set, nothing more is applied
}

// An ownBatch is one that this member is appending, and so needn't decode.
type ownBatch struct {
	data  []byte
	batch ledger.Batch
}

func newMachine(applied func(ledger.Entry)) *machine {
	return &machine{
		applied: applied, started: time.Now(), ledger: ledger.New(),
		full: make(chan struct{}, 1), failed: make(chan error, 1),
	}
}

func (m *machine) Apply(record *raft.Log) any {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bytes, m.records = m.bytes+len(record.Data), m.records+1
	batch, err := m.decode(record.Data)
	m.fail(err)
	if m.err != nil || batch == nil {
		return m.err
	}
	// A member can lose the lead and win it again before its scheduler notices.
	// That scheduler knows nothing of what was logged in between.
	if batch.Term != record.Term {
		return errStaleTerm
	}
	for _, entry := range batch.Entries {
		m.ledger.Apply(entry)
		if record.AppendedAt.After(m.started) {
			m.applied(entry)
		}
	}
	if (m.bytes > snapshotBytes || m.records > snapshotRecords) && int64(m.bytes) > m.saved.Load() {
		m.bytes, m.records = 0, 0
		select {
		case m.full <- struct{}{}:
		default:
		}
	}
	return nil
}

// decode returns the batch that a record completes, or nil.
func (m *machine) decode(record []byte) (*ledger.Batch, error) {
	encoded, err := m.ledger.Assemble(record)
	if encoded == nil {
		return nil, err
	}
	if own := m.own.Load(); own != nil && bytes.Equal(own.data, encoded) {
		return &own.batch, nil
	}
	batch, err := ledger.DecodeBatch(encoded)
	return &batch, err
}

func (m *machine) Snapshot() (raft.FSMSnapshot, error) {
	return snapshot{m.clone(), &m.saved}, m.failure()
}

func (m *machine) Restore(saved io.ReadCloser) error {
	restored, err := ledger.Load(saved)
	m.mu.Lock()
	defer m.mu.Unlock()
	if errors.Is(err, ledger.ErrNewer) {
		m.fail(err)
	}
	if err == nil {
		m.ledger = restored
	}
	return err
}

func (m *machine) fail(err error) {
	if err != nil {
		m.halt(fmt.Errorf("read the replicated log: %w", err))
	}
}

// stop has nothing more applied, for a reason that is outside the log.
func (m *machine) stop(why error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.halt(why)
}

// halt needs m.mu.
func (m *machine) halt(why error) {
	if m.err == nil {
		m.err = why
		m.failed <- why
	}
}

func (m *machine) failure() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.err
}

func (m *machine) clone() *ledger.Ledger {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.ledger.Clone()
}

type snapshot struct {
	*ledger.Ledger
	size *atomic.Int64
}

func (s snapshot) Persist(sink raft.SnapshotSink) error {
	saved, err := s.Save()
	s.size.Store(int64(len(saved)))
	if err == nil {
		_, err = sink.Write(saved)
	}
	if err != nil {
		return errors.Join(err, sink.Cancel())
	}
	return sink.Close()
}

func (snapshot) Release() {}
