package shuffle

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

func TestF17DamagedOutputIsLost(t *testing.T) {
	for name, damage := range map[string]func(file []byte) []byte{
		"removed":        func([]byte) []byte { return nil },
		"emptied":        func(file []byte) []byte { return file[:0] },
		"zeroed":         func(file []byte) []byte { return make([]byte, len(file)) },
		"only its index": func(file []byte) []byte { return file[:entrySize] },
		"a byte short":   func(file []byte) []byte { return file[:len(file)-1] },
		"a bad length":   func(file []byte) []byte { file[8] ^= 1; return file },
		"a bad record":   func(file []byte) []byte { file[len(file)-1] ^= 1; return file },
		"blocks swapped": func(file []byte) []byte {
			const block = headerSize + 7*18 // as many records as fit in a 64th of the budget
			first, second := file[entrySize:][:block], file[entrySize+block:][:block]
			return slices.Concat(file[:entrySize], second, first, file[entrySize+2*block:])
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for tracker := range 2 {
				r, spec := newRig(t, 2).with(8<<10), Spec[int, int]{Partitions: 1, Sorted: tracker == 0}
				for range 3 {
					write(r.mapper(tracker), spec, numbered(100, 100))
				}
				path := r.hosts[tracker].Outputs.MapOutput(r.outputs[1].Attempt)
				if damaged := damage(must(os.ReadFile(path))); damaged == nil {
					must(0, os.Remove(path))
				} else {
					must(0, os.WriteFile(path, damaged, 0o600))
				}
				reducer := r.reducer()
				got, err := drain(Open(reducer, mapStage, 0, spec))
				if failure := outcome(reducer); err == nil || failure.Kind != wire.InputLost || *failure.Lost != r.outputs[1] {
					t.Errorf("on tracker %d: %v, and the attempt has %+v", tracker, err, failure)
				}
				if slices.ContainsFunc(got, func(p pair[int, int]) bool { return p.Key != p.Value }) {
					t.Errorf("on tracker %d a damaged record was yielded", tracker)
				}
			}
		})
	}
}

func TestEveryByteIsChecked(t *testing.T) {
	for _, compress := range []bool{false, true} {
		r, spec := newRig(t, 1).with(8<<10), Spec[int, int]{Partitions: 1, Compress: compress}
		write(r.mapper(0), spec, numbered(16, 2))
		path := r.hosts[0].Outputs.MapOutput(r.outputs[0].Attempt)
		sound := must(os.ReadFile(path))
		for at := range sound {
			damaged := slices.Clone(sound)
			damaged[at] ^= 1 << (at % 8)
			must(0, os.WriteFile(path, damaged, 0o600))
			reducer := r.reducer()
			if _, err := drain(Open(reducer, mapStage, 0, spec)); outcome(reducer).Kind != wire.InputLost {
				t.Fatalf("compress %t: a change to byte %d gives %v", compress, at, err)
			}
		}
	}
}

func TestF17EmptyAnswerIsLost(t *testing.T) {
	r, spec := newRig(t, 2), Spec[int, int]{Partitions: 1}
	write(r.mapper(1), spec, numbered(5, 5))
	r.meddle = func(http.ResponseWriter, *http.Request, http.Handler) {}
	reducer := r.reducer()
	if _, err := Open(reducer, mapStage, 0, spec); outcome(reducer).Kind != wire.InputLost {
		t.Errorf("got %v", err)
	}
}

func TestAbsentStageIsMissing(t *testing.T) {
	reducer := newRig(t, 1).reducer()
	_, err := Open(reducer, 9, 0, Spec[int, int]{})
	if failure := outcome(reducer); failure.Kind != wire.InputMissing || failure.Stage != 9 {
		t.Errorf("got %v", err)
	}
}

func TestFetchResumesWhereAnAnswerBrokeOff(t *testing.T) {
	r, spec := newRig(t, 2), Spec[int, int]{Partitions: 1}
	want := numbered(400, 9)
	for pairs := range slices.Chunk(want, 100) {
		write(r.mapper(1), spec, pairs)
	}
	r.meddle = func(w http.ResponseWriter, req *http.Request, tracker http.Handler) {
		whole := httptest.NewRecorder()
		tracker.ServeHTTP(whole, req)
		_, _ = io.CopyN(w, whole.Body, 2500) // a region and part of the next
	}
	for _, r.memory = range []int64{1 << 10, 1 << 20} {
		reducer := r.reducer()
		if got := must(drain(Open(reducer, mapStage, 0, spec))); !slices.Equal(got, want) {
			t.Errorf("with %d bytes the records differ", r.memory)
		}
		if onDisk := reducer.Meter.Stop().Counters[meter.LocalBytesWritten] > 0; onDisk != (r.memory == 1<<10) {
			t.Errorf("with %d bytes, fetched to disk: %t", r.memory, onDisk)
		}
	}
}

func TestOneRequestServesATrackersOutputs(t *testing.T) {
	r, spec := newRig(t, 3), Spec[int, int]{Partitions: 1}
	for i := range 30 {
		write(r.mapper(i%3), spec, numbered(5, 5))
	}
	var requests atomic.Int64
	r.meddle = func(w http.ResponseWriter, req *http.Request, tracker http.Handler) {
		requests.Add(1)
		tracker.ServeHTTP(w, req)
	}
	if got := must(drain(Open(r.reducer(), mapStage, 0, spec))); len(got) != 150 || requests.Load() != 2 {
		t.Errorf("%d records came in %d requests to two other trackers", len(got), requests.Load())
	}
}

func TestStalledTrackerIsLost(t *testing.T) {
	r, spec := newRig(t, 2), Spec[int, int]{Partitions: 1}
	write(r.mapper(1), spec, numbered(5, 5))
	r.meddle = func(w http.ResponseWriter, req *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, req.Body)
		_ = http.NewResponseController(w).Flush()
		<-req.Context().Done()
	}
	reducer := r.reducer()
	must(newTyped(reducer, spec)).worker.gather(r.outputs, 0, reducer.Reserve(task.Buffering), 20*time.Millisecond)
	if failure := outcome(reducer); failure.Kind != wire.InputLost || !strings.Contains(failure.Message, "nothing came") {
		t.Errorf("got %+v", failure)
	}
}

func TestHandlerTakesNoPaths(t *testing.T) {
	r := newRig(t, 1)
	for _, c := range []struct{ app, body string }{
		{"app", `{"Attempts": [{"Job": "../job"}]}`},
		{"..%2Fapp", `{"Attempts": [{"Job": "job"}]}`},
		{"app", `{"Partition": -1}`},
		{"app", `[`},
	} {
		_, err := r.hosts[0].Client.Do(t.Context(), http.MethodPost, r.urls[0]+route+c.app, strings.NewReader(c.body))
		if !wire.Refused(err, http.StatusBadRequest) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

// FuzzFile reads any bytes as map output: only a file that a Writer made may yield records.
func FuzzFile(f *testing.F) {
	r, spec := newRig(f, 1).with(8<<10), Spec[int, int]{Partitions: 1}
	want := numbered(20, 3)
	for _, spec.Compress = range []bool{false, true} {
		r.outputs = nil
		write(r.mapper(0), spec, want)
		f.Add(must(os.ReadFile(r.hosts[0].Outputs.MapOutput(r.outputs[0].Attempt))))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		r.TB = t
		must(0, os.WriteFile(r.hosts[0].Outputs.MapOutput(r.outputs[0].Attempt), file, 0o600))
		if got, err := drain(Open(r.reducer(), mapStage, 0, spec)); err == nil && !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	})
}

// FuzzRecord reaches what a checksum keeps FuzzFile from.
func FuzzRecord(f *testing.F) {
	f.Add(appendRecord(nil, []byte("key"), make([]byte, 200)))
	f.Add(bytes.Repeat([]byte{0xff}, 12))
	f.Add([]byte{3, 1, 'k'})
	f.Fuzz(func(t *testing.T, block []byte) {
		var first, second record
		if first.cut(block) == 0 {
			return
		}
		again := appendRecord(nil, first.key, first.value)
		if second.cut(again) != len(again) || !bytes.Equal(first.key, second.key) || !bytes.Equal(first.value, second.value) {
			t.Errorf("%q became %q", first, second)
		}
	})
}
