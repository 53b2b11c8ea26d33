package shuffle

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
)

const route = "/v1/shuffle/"

// Pattern is Handler's route in an http.ServeMux.
const Pattern = "POST " + route + "{app}"

// maxRequested limits the outputs in one request.
const maxRequested = 1000

// A request asks for one partition of several maps' output. For each in turn, the
// answer has the region's index entry and its bytes. An entry of zeros says that
// the next can't be read, and the rest of the answer says why.
type request struct {
	Partition int
	Attempts  []wire.AttemptID
}

// Handler serves map output from the folders that outputs gives, which is "" for
// an unknown application. The caller checks the token against the app wildcard.
func Handler(outputs func(app wire.AppID) task.OutputDir) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var ask request
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequested<<9)).Decode(&ask)
		app := wire.AppID(r.PathValue("app"))
		valid := err == nil && wire.ValidName(app) && ask.Partition >= 0 && ask.Partition < MaxPartitions
		for _, attempt := range ask.Attempts {
			valid = valid && wire.ValidName(attempt.Job)
		}
		if !valid {
			http.Error(w, "this is not a request for map output", http.StatusBadRequest)
			return
		}
		dir := outputs(app)
		if dir == "" {
			http.Error(w, "this task tracker has nothing of application "+string(app), http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		chunk := newChunk()
		defer freeChunk(chunk)
		for _, attempt := range ask.Attempts {
			if !serveRegion(w, dir.MapOutput(attempt), ask.Partition, chunk[:chunkSize]) {
				return
			}
		}
	})
}

// serveRegion reports whether it sent all of the region.
func serveRegion(w io.Writer, path string, partition int, chunk []byte) bool {
	var e extent
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		e, err = readExtent(file, partition)
	}
	entry := make([]byte, entrySize)
	if err != nil {
		if pathError, ok := errors.AsType[*os.PathError](err); ok {
			err = pathError.Err
		}
		_, _ = w.Write(append(entry, err.Error()...)) // the answer ends here anyway
		return false
	}
	e.put(entry, partition)
	if _, err := w.Write(entry); err != nil {
		return false
	}
	// Hiding the response's ReadFrom keeps it from flushing after every region.
	sent, _ := io.CopyBuffer(struct{ io.Writer }{w}, io.NewSectionReader(file, e.offset, e.length), chunk)
	return sent == e.length
}
