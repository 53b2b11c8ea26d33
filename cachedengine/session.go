package cachedengine

import (
	"context"
	"sync"
	"weak"

	"example.com/tandem"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// A session is what the engine knows of one application.
type session struct {
	app   *driver.App
	start sync.Once

	mu       sync.Mutex
	handles  []weak.Pointer[link] // the user's Datasets
	running  map[*execution]bool
	outputs  map[*mapOutput]bool // that the cluster may have
	storages map[*storage]bool

	anyChange bool // Something has come out differently.
	maxStarts int  // of one action

	keptHandles, keptStored int // by the last sweep
	collector               collector
}

func sessionOf(app *tandem.App) *session {
	s := driver.State[session](driver.Of(app))
	s.start.Do(func() {
		s.app, s.maxStarts = driver.Of(app), 5
		s.running, s.outputs, s.storages = map[*execution]bool{}, map[*mapOutput]bool{}, map[*storage]bool{}
	})
	return s
}

func (s *session) newID() int { return int(s.app.NewDataset()) }

func (s *session) track(handle *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handles = append(s.handles, weak.Make(handle))
}

func (s *session) dropOutput(output *mapOutput, release *wire.Release) {
	if s.outputs[output] {
		delete(s.outputs, output)
		release.Stages = append(release.Stages, output.stage)
		output.stage, output.complete = 0, false
	}
}

func (s *session) dropStorage(storage *storage, release *wire.Release) {
	delete(s.storages, storage)
	release.Datasets = append(release.Datasets, storage.ID)
	storage.ID, storage.partitions = 0, nil
}

// emptyStorage drops a dataset's partitions, and leaves it persisted.
func (s *session) emptyStorage(storage *storage, release *wire.Release) {
	release.Datasets = append(release.Datasets, storage.ID)
	storage.ID, storage.computed, storage.held = s.app.NewDataset(), 0, 0
	for i, p := range storage.partitions {
		storage.partitions[i] = partitionState{outdated: p.computed || p.outdated}
	}
}

func (s *session) release(ctx context.Context, release wire.Release) error {
	if len(release.Stages)+len(release.Datasets) == 0 {
		return nil
	}
	return s.app.Release(ctx, release)
}

// refresh asks the cluster what it still has, and reports whether any of what was
// thought complete has turned out not to be.
func (s *session) refresh(ctx context.Context) (news bool, err error) {
	holdings, err := s.app.Holdings(ctx)
	if err != nil {
		return false, err
	}
	whole, copies := map[wire.StageID]bool{}, holders(holdings)
	for _, stage := range holdings.Stages {
		whole[stage] = true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for output := range s.outputs {
		news = news || output.complete && !whole[output.stage]
		output.complete = whole[output.stage]
	}
	for storage := range s.storages {
		was := storage.complete()
		for i := range storage.partitions {
			storage.setHeld(i, len(copies[wire.Partition{Dataset: storage.ID, Index: i}]) > 0)
		}
		news = news || was && !storage.complete()
	}
	return news, nil
}

func holders(holdings wire.Holdings) map[wire.Partition][]wire.Holding {
	copies := map[wire.Partition][]wire.Holding{}
	for _, holding := range holdings.Partitions {
		copies[holding.Partition] = append(copies[holding.Partition], holding)
	}
	return copies
}

// A storage is what the driver knows of a persisted dataset, from its tasks' results.
// It may be out of date: a task that finds less than was expected says so.
type storage struct {
	persistence
	partitions     []partitionState
	computed, held int // how many are
}

type partitionState struct {
	computed, held bool
	fitted         bool // when it was last computed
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
