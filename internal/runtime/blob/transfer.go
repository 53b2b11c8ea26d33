package blob

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
)

// Send puts a blob on the job tracker at url, unless it is there already.
func Send(ctx context.Context, client *wire.Client, url string, app wire.AppID, digest wire.Digest, open func() (io.ReadCloser, error)) error {
	url += wire.BlobPath(app, digest)
	answer, err := client.Do(ctx, http.MethodHead, url, nil)
	if wire.Refused(err, http.StatusNotFound) {
		var body io.ReadCloser
		body, err = open()
		if err == nil {
			answer, err = client.Do(ctx, http.MethodPut, url, body) // This closes body.
		}
	}
	if err != nil {
		return err
	}
	return answer.Close()
}

// OnMajority calls send for all of a group's job trackers at once, and succeeds if it
// does for most. A blob that is on a majority survives whatever the raft log survives.
func OnMajority(ctx context.Context, urls []string, send func(ctx context.Context, url string) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan error, len(urls))
	for _, url := range urls {
		go func() { results <- send(ctx, url) }()
	}
	start, stored := time.Now(), 0
	var failures []error
	for range urls {
		if err := <-results; err != nil {
			failures = append(failures, err)
			continue
		}
		stored++
		if stored == len(urls)/2+1 {
			// The rest get as long again: one that is paused mustn't hold up the job.
			time.AfterFunc(time.Since(start)+100*time.Millisecond, cancel)
		}
	}
	if stored > len(urls)/2 {
		return nil
	}
	return errors.Join(failures...)
}

// Fetch copies a blob from the job tracker at url.
func (s Store) Fetch(ctx context.Context, client *wire.Client, url string, app wire.AppID, digest wire.Digest) error {
	body, err := client.Do(ctx, http.MethodGet, url+wire.BlobPath(app, digest), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	return s.Put(app, digest, body)
}
