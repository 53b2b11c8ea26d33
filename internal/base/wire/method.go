package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
)

// A Method is a call to the leading job tracker: JSON, posted to /v1/NAME.
type Method[Request, Reply any] string

// Pattern is the method's route in an http.ServeMux.
func (m Method[Request, Reply]) Pattern() string { return "POST " + m.path() }

func (m Method[Request, Reply]) path() string { return "/v1/" + string(m) }

// Handler serves the method. An error that isn't a *Refusal is a bad request.
func (m Method[Request, Reply]) Handler(serve func(context.Context, Request) (Reply, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, MaxMessage)).Decode(&request); err != nil {
			http.Error(w, fmt.Sprintf("%s: %v", m, err), http.StatusBadRequest)
			return
		}
		reply, err := serve(r.Context(), request)
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			refusal.Write(w)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(reply) // A caller that misses the reply asks again.
		}
	})
}

// Call finds the leader and calls the method there.
func (m Method[Request, Reply]) Call(ctx context.Context, cluster *Cluster, request Request) (Reply, error) {
	var reply Reply
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	if len(body) > MaxMessage {
		return reply, fmt.Errorf("%s: the request is %d MiB, and the limit is %d MiB", m, len(body)>>20, MaxMessage>>20)
	}
	misses := 0
	err = cluster.AtLeader(ctx, func(url string) (err error) {
		// A paused leader keeps its connections open, so only a deadline gets past it.
		ctx, cancel := context.WithTimeout(ctx, callDeadline(len(body), misses/len(cluster.URLs)))
		defer cancel()
		defer func() {
			if err != nil && ctx.Err() != nil {
				// A job tracker may answer the hang-up itself with a refusal, which says nothing of the call.
				err = ctx.Err()
			}
			if errors.Is(err, context.DeadlineExceeded) {
				misses++
			}
		}()
		answer, err := cluster.Do(ctx, http.MethodPost, url+m.path(), bytes.NewReader(body))
		if err != nil {
			return err
		}
		defer answer.Close()
		text, err := io.ReadAll(answer)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, &reply)
	})
	return reply, err
}

// callDeadline grows with the request, and with each lap of the job trackers in
// which the call ran out of time, in case it was the reply that was large.
func callDeadline(size, laps int) time.Duration {
	return time.Duration(2*(1+laps)+size>>22) * time.Second
}

// A Cluster is a client of a group of job trackers.
type Cluster struct {
	*Client
	URLs     []string
	Patience time.Duration // how long to go without a leader

	leader atomic.Int64 // index of the last to answer
}

// Ordered returns the job trackers' URLs, the last known leader's first.
func (c *Cluster) Ordered() []string {
	leader := c.leader.Load()
	return slices.Concat(c.URLs[leader:], c.URLs[:leader])
}

// AtLeader calls try with each job tracker's URL in turn, until one does other
// than be out of reach or deny that it leads.
func (c *Cluster) AtLeader(ctx context.Context, try func(url string) error) error {
	var deadline time.Time
	var cause error // the last that a job tracker gave in this lap, other than that it doesn't lead
	for at, tries := int(c.leader.Load()), 1; ; at, tries = (at+1)%len(c.URLs), tries+1 {
		err := try(c.URLs[at])
		if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Leader != "" && !slices.Contains(c.URLs, refusal.Leader) {
			err = try(refusal.Leader) // That leader joined the group after URLs was written.
		}
		if refusal, ok := errors.AsType[*Refusal](err); err == nil || ok && refusal.Status != http.StatusServiceUnavailable {
			c.leader.Store(int64(at))
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if Refused(err, http.StatusServiceUnavailable) && err.Error() != ErrNotLeader.Error() {
			cause = err
		}
		if tries%len(c.URLs) != 0 {
			continue
		}
		// The first lap doesn't count: this process may have spent it stopped, as by Ctrl-Z.
		if deadline.IsZero() {
			deadline = time.Now().Add(c.Patience)
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("no job tracker of %v has led for %v: %w", c.URLs, c.Patience, cmp.Or(cause, err))
		}
		cause = nil
		select {
		case <-time.After(min(time.Duration(tries)*time.Millisecond, 100*time.Millisecond)):
		case <-ctx.Done():
		}
	}
}
