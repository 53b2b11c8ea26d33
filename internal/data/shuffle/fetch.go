package shuffle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

const (
	parallelFetches = 5 // trackers at once
	fetchTries      = 3 // in a row that bring nothing, before an output is lost
	retryPause      = 50 * time.Millisecond
	stallLimit      = 15 * time.Second
)

// gather returns each output's region, having fetched those of other trackers.
func (w *worker) gather(outputs []wire.Output, partition int, memory *task.Reservation, stall time.Duration) []region {
	regions := make([]region, len(outputs))
	var room atomic.Int64
	room.Store(memory.Limit())
	fetchers := map[string]*fetcher{}
	for i := 0; i < len(outputs) && w.alive(); i++ {
		output := &outputs[i]
		if output.Tracker == w.t.Host.Tracker {
			regions[i] = w.locate(w.t.Host.Outputs.MapOutput(output.Attempt), partition, output)
			continue
		}
		regions[i] = region{partition: partition, from: output}
		if fetchers[output.URL] == nil {
			fetchers[output.URL] = &fetcher{t: w.t, room: &room, stall: stall}
		}
		fetchers[output.URL].wanted = append(fetchers[output.URL].wanted, &regions[i])
	}

	group, ctx := errgroup.WithContext(w.t)
	group.SetLimit(parallelFetches)
	for _, f := range fetchers { // in no order, which spreads reducers over trackers
		group.Go(func() error { return f.run(ctx) })
	}
	err := group.Wait()
	if w.alive() {
		w.fail(err)
	}
	for _, f := range fetchers {
		if f.file != nil {
			w.scratch[f.file.Name()] = true
			w.fail(f.file.Close())
			w.t.Meter.Add(meter.LocalBytesWritten, f.fileSize)
		}
	}
	var size, inMemory int64
	for _, r := range regions {
		size, inMemory = size+r.length, inMemory+int64(len(r.data))
	}
	memory.Hold(inMemory)
	w.t.Meter.Add(meter.ShuffleBytes, size)
	w.t.Meter.Add(ShuffledMaps, int64(len(regions)))
	return regions
}

// A fetcher copies regions from one tracker, as they are stored. Their blocks are
// verified when they are read.
type fetcher struct {
	t      *task.Context
	wanted []*region
	room   *atomic.Int64 // in memory, for all fetchers
	stall  time.Duration

	file     *os.File // for what there is no room for
	fileSize int64
}

// A diskError is a failure of this tracker's, for which no map should run again.
type diskError struct{ error }

func (f *fetcher) run(ctx context.Context) error {
	for failures := 0; len(f.wanted) > 0; {
		before := len(f.wanted)
		err := f.request(ctx)
		if local, ok := errors.AsType[diskError](err); ok {
			return local.error
		}
		if len(f.wanted) < before {
			failures = 0
		}
		if err == nil {
			continue
		}
		failures++
		if failures == fetchTries {
			return f.wanted[0].unreadable(err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Duration(failures) * retryPause):
		}
	}
	return nil
}

// request asks for the next regions, and drops each from wanted as it arrives.
func (f *fetcher) request(ctx context.Context) error {
	first := f.wanted[0]
	ask := request{Partition: first.partition}
	for _, r := range f.wanted[:min(len(f.wanted), maxRequested)] {
		ask.Attempts = append(ask.Attempts, r.from.Attempt)
	}
	text, err := json.Marshal(ask)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(f.stall, func() { cancel(fmt.Errorf("nothing came for %v", f.stall)) })
	defer watchdog.Stop()
	body, err := f.t.Host.Client.Do(ctx, http.MethodPost, first.from.URL+route+string(f.t.App.ID), bytes.NewReader(text))
	if err != nil {
		return err
	}
	defer body.Close()
	answer := watched{body, func() {
		watchdog.Reset(f.stall)
		f.t.Meter.Tick()
	}}
	for range ask.Attempts {
		if err := f.receive(answer, f.wanted[0]); err != nil {
			return err
		}
		f.wanted = f.wanted[1:]
	}
	_, _ = body.Read(make([]byte, 1)) // seeing the end lets the connection be used again
	return nil
}

func (f *fetcher) receive(answer io.Reader, r *region) (err error) {
	var entry [entrySize]byte
	if _, err := io.ReadFull(answer, entry[:]); err != nil {
		return err
	}
	if entry == [entrySize]byte{} {
		why, _ := io.ReadAll(io.LimitReader(answer, 4<<10)) // part of it is better than none
		return errors.New(string(why))
	}
	r.extent, err = parseExtent(entry[:], r.partition)
	if err != nil {
		return err
	}
	if r.length > f.room.Load() {
		return f.receiveToDisk(answer, r)
	}
	if f.room.Add(-r.length) < 0 { // another fetcher took the room first
		f.room.Add(r.length)
		return f.receiveToDisk(answer, r)
	}
	r.path, r.data = "", make([]byte, r.length)
	_, err = io.ReadFull(answer, r.data)
	if err != nil {
		r.data = nil
		f.room.Add(r.length)
	}
	return err
}

func (f *fetcher) receiveToDisk(answer io.Reader, r *region) (err error) {
	if f.file == nil {
		f.file, err = createScratch(f.t)
		if err != nil {
			return diskError{err}
		}
	}
	chunk := newChunk()
	defer freeChunk(chunk)
	r.path, r.offset = f.file.Name(), f.fileSize
	for done := int64(0); done < r.length; done += int64(len(chunk)) {
		chunk = chunk[:min(chunkSize, r.length-done)]
		if _, err := io.ReadFull(answer, chunk); err != nil {
			return err
		}
		if _, err := f.file.WriteAt(chunk, r.offset+done); err != nil {
			return diskError{err}
		}
	}
	f.fileSize += r.length
	return nil
}

// A watched reader calls moved after each read.
type watched struct {
	io.Reader
	moved func()
}

func (w watched) Read(p []byte) (int, error) {
	defer w.moved()
	return w.Reader.Read(p)
}
