// Package chainstate keeps what a chain has done, on the file system, for one run
// at a time.
//
// The state is one folder, DIR/_chain/NAME, whose name says who has it: "idle", or
// a run's id. A run takes it by renaming it, which only one can do. A run that has
// lost it can record nothing more, since the path that it knows is gone. HDFS has
// no locks, so a run shows that it is alive by rewriting a file there.
package chainstate

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/filesys"
)

// version is that of the folder's layout and of every file in it.
const version = 1

const (
	rootName      = "_chain"
	idleName      = "idle"
	runPrefix     = "run-"
	heartbeatName = "heartbeat.json"
)

const (
	beatEvery = 500 * time.Millisecond
	// deadAfter only decides who goes on: a live run that is taken for dead fails safely.
	deadAfter = 5 * time.Second
)

type heartbeat struct {
	Version int    `json:"version"`
	Host    string `json:"host"`
	Process int    `json:"process"`
	Beat    int    `json:"beat"`
	MadeDir bool   `json:"made_dir"` // the first run made the folder around the state
}

// A Store is a run's hold on a chain's state.
type Store struct {
	fs   *filesys.FS
	root string
	dir  string
	beat heartbeat
}

// Open takes the state that is in dir, or makes it. It refuses while another run
// has it, and takes it from one whose heartbeats have stopped.
func Open(ctx context.Context, files *filesys.FS, dir string) (*Store, error) {
	host, _ := os.Hostname() // only for a message
	s := &Store{fs: files, root: filesys.Join(dir, rootName), beat: heartbeat{Version: version, Host: host, Process: os.Getpid()}}
	s.dir = filesys.Join(s.root, runPrefix+rand.Text())
	var err error
	for range 10 { // a try fails this way when another run has just moved the folder
		err = s.take(ctx)
		if !errors.Is(err, errMoved) {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the chain's state in %s: %w", s.root, err)
	}
	return s, s.writeHeartbeat()
}

var errMoved = errors.New("it can't be taken")

func (s *Store) take(ctx context.Context) error {
	holders, err := s.fs.List(s.root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, holder := range holders {
		name := path.Base(holder.Path)
		if name != idleName && !strings.HasPrefix(name, runPrefix) {
			continue
		}
		last, err := s.readHeartbeat(holder.Path)
		if err == nil && name != idleName {
			err = s.awaitExpiry(ctx, holder.Path, last)
		}
		if err != nil {
			return err
		}
		s.beat.MadeDir = last.MadeDir
		return s.move(holder.Path, s.dir)
	}
	return s.create()
}

// create makes the root with this run's folder already in it, so that of two first
// runs one fails. If the chain's own folder is missing, it comes with the same
// rename: made any earlier, it would look like the user's to the run that wins.
func (s *Store) create() error {
	_ = s.fs.Remove(s.root) // a run that was killed as it tidied up leaves it empty
	existed, err := s.fs.Exists(filesys.Dir(s.root))
	if err != nil {
		return err
	}
	target, inside := s.root, path.Base(s.dir)
	if !existed {
		target, inside = filesys.Dir(s.root), path.Join(rootName, inside)
	}
	s.beat.MadeDir = !existed
	draft := DraftBeside(target)
	defer s.fs.RemoveAll(draft)
	if err := s.fs.MkdirAll(filesys.Join(draft, inside)); err != nil {
		return err
	}
	return s.move(draft, target)
}

func (s *Store) move(from, to string) error {
	if err := s.fs.Rename(from, to); err != nil {
		return fmt.Errorf("%w: %w", errMoved, err)
	}
	return nil
}

// readHeartbeat returns a holder's last heartbeat, which is zero if it has made none.
func (s *Store) readHeartbeat(holder string) (beat heartbeat, err error) {
	err = s.read(filesys.Join(holder, heartbeatName), &beat)
	if errors.Is(err, fs.ErrNotExist) {
		if there, _ := s.fs.Exists(holder); !there {
			return beat, errMoved
		}
		return beat, nil
	}
	return beat, err
}

func (s *Store) awaitExpiry(ctx context.Context, holder string, last heartbeat) error {
	defer progress.Clear(ctx)
	for deadline := time.Now().Add(deadAfter); time.Now().Before(deadline); {
		progress.Show(ctx, "making sure that the chain's last run has stopped")
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(beatEvery / 5):
		}
		beat, err := s.readHeartbeat(holder)
		if err != nil {
			return err
		}
		if beat != last {
			return fmt.Errorf("the chain is running already, in process %d on %s", beat.Process, beat.Host)
		}
	}
	return nil
}

// Hold shows other runs that this one is alive, until ctx is done. If one of them
// has taken the state all the same, it returns an error that says so.
func (s *Store) Hold(ctx context.Context) error {
	for tick := time.Tick(beatEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
			if err := s.writeHeartbeat(); errors.Is(err, errTaken) {
				return err
			}
		}
	}
}

func (s *Store) writeHeartbeat() error {
	s.beat.Beat++
	return s.write(heartbeatName, s.beat)
}

// Close leaves the state for the next run.
func (s *Store) Close() error {
	return s.explain(s.fs.Rename(s.dir, filesys.Join(s.root, idleName)))
}

// Remove deletes the state, so that the next run starts afresh.
func (s *Store) Remove() error {
	if err := s.fs.RemoveAll(s.dir); err != nil {
		return err
	}
	// Neither goes if it holds anything, such as the next run.
	_ = s.fs.Remove(s.root)
	if s.beat.MadeDir {
		_ = s.fs.Remove(filesys.Dir(s.root))
	}
	return nil
}

func (s *Store) read(file string, into any) error {
	data, err := s.fs.ReadFile(file)
	if err != nil {
		return err
	}
	var head struct{ Version int }
	err = json.Unmarshal(data, &head)
	if err == nil && head.Version > version {
		return fmt.Errorf("%s is of version %d, and this program reads up to version %d: use a newer tandem", file, head.Version, version)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", file, err)
	}
	return nil
}

func (s *Store) write(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return err
	}
	return s.explain(s.fs.WriteFile(filesys.Join(s.dir, name), append(data, '\n')))
}

var errTaken = errors.New("another run has taken the chain over, or its folder was removed")

func (s *Store) explain(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", filesys.Dir(s.root), errTaken)
	}
	return err
}
