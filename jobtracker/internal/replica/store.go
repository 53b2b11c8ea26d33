package replica

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	storeName = "raft.db"
	// termKey is where raft keeps its current term.
	termKey = "CurrentTerm"
	// failureLasts is how long a failed write is reported, unless one as large succeeds.
	failureLasts = time.Minute
)

// A store is a member's log and votes on disk. It remembers why a write failed,
// since all that raft does about one is to give up the lead.
type store struct {
	*raftboltdb.BoltStore
	member, file string
	log          *slog.Logger
	cutOff       <-chan struct{} // closed with the member's connections

	mu         sync.Mutex
	failure    error
	failedAt   time.Time
	failedSize int
}

func openStore(o Options, cutOff <-chan struct{}) (*store, error) {
	s := &store{member: o.Self.Name, file: filepath.Join(o.Dir, storeName), log: o.Log, cutOff: cutOff}
	err := catchDamage(func() (err error) {
		err = checkStore(s.file)
		if err == nil {
			s.BoltStore, err = raftboltdb.New(raftboltdb.Options{Path: s.file, BoltOptions: &bbolt.Options{Timeout: time.Second}})
		}
		return err
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("open %s: another job tracker is using it", o.Dir)
	case errors.Is(err, errDamaged):
		return nil, fmt.Errorf("%s %w. %s", s.file, err, howToReplace(o.Self))
	case err != nil:
		return nil, fmt.Errorf("open %s: %w", s.file, err)
	}
	return s, nil
}

var errDamaged = errors.New("is damaged")

// catchDamage turns into an error the panics and memory faults with which bbolt
// and raft meet state that isn't whole.
func catchDamage(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	return read()
}

// checkStore reads all of file, if there should be one, and changes nothing.
func checkStore(file string) error {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// A first start makes the snapshots' folder after the file.
		if _, err := os.Stat(filepath.Join(filepath.Dir(file), "snapshots")); err == nil {
			return fmt.Errorf("%w: it is missing from a folder that has been used", errDamaged)
		}
		return nil
	case err != nil:
		return err
	case info.Size() == 0:
		return fmt.Errorf("%w: it is empty", errDamaged)
	}
	db, err := bbolt.Open(file, 0, &bbolt.Options{ReadOnly: true, Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) || errors.Is(err, fs.ErrPermission) {
		return err
	} else if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	defer db.Close()
	return db.View(func(tx *bbolt.Tx) error {
		// The size is taken again under the lock, as the last user may only just have gone.
		if info, err := os.Stat(file); err == nil && info.Size() < tx.Size() {
			return fmt.Errorf("%w: it has %d of its %d bytes", errDamaged, info.Size(), tx.Size())
		}
		return tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(_, _ []byte) error { return nil })
		})
	})
}

func (s *store) StoreLog(record *raft.Log) error { return s.StoreLogs([]*raft.Log{record}) }

func (s *store) StoreLogs(records []*raft.Log) error {
	size := 0
	for _, record := range records {
		size += len(record.Data)
	}
	return s.note(size, s.BoltStore.StoreLogs(records))
}

func (s *store) DeleteRange(first, last uint64) error {
	return s.note(0, s.BoltStore.DeleteRange(first, last))
}

func (s *store) Set(key, value []byte) error { return s.note(0, s.BoltStore.Set(key, value)) }

// SetUint64 waits for room to write a new term, because raft panics if that fails.
func (s *store) SetUint64(key []byte, value uint64) error {
	if stored, _ := s.GetUint64(key); stored == value && string(key) == termKey {
		return nil // raft writes its term back as it starts, which must not wait
	}
	for {
		err := s.note(0, s.BoltStore.SetUint64(key, value))
		if err == nil || string(key) != termKey {
			return err
		}
		select {
		case <-time.After(electionTimeout):
		case <-s.cutOff:
			return nil // No other member will hear of the term.
		}
	}
}

// note keeps the outcome of a write of size bytes.
func (s *store) note(size int, err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil && (s.failure == nil || time.Since(s.failedAt) > failureLasts):
		s.failure, s.failedAt, s.failedSize = fmt.Errorf("%s can't write %s: %w", s.member, s.file, err), time.Now(), size
		s.log.Error("the disk refused a write", "error", s.failure)
	case err == nil && s.failure != nil && size >= s.failedSize:
		s.failure = nil
		s.log.Info("the disk takes writes again")
	}
	return err
}

// recentFailure returns why a write has failed, if the next may fail too.
func (s *store) recentFailure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.failedAt) > failureLasts {
		return nil
	}
	return s.failure
}
