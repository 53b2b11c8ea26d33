package wire

import (
	"cmp"
	"net/http"
	"runtime/pprof"
	"strconv"
	"time"
)

// ProfilePattern is ServeProfile's route in an http.ServeMux.
const ProfilePattern = "GET /debug/pprof/{name}"

const maxProfileSeconds = 300

// ServeProfile answers as net/http/pprof does. To import that would put its handlers,
// unguarded, in the default mux of every program that uses tandem.
func ServeProfile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if profile := pprof.Lookup(r.PathValue("name")); profile != nil {
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		_ = profile.WriteTo(w, debug) // If this fails, the caller sees a profile that is cut short.
		return
	}
	if r.PathValue("name") != "profile" {
		http.Error(w, "there is no such profile: try profile, heap or goroutine", http.StatusNotFound)
		return
	}
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		http.Error(w, "seconds must be from 1 to "+strconv.Itoa(maxProfileSeconds), http.StatusBadRequest)
		return
	}
	if err := pprof.StartCPUProfile(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer pprof.StopCPUProfile()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
}
