package driver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/blob"
)

// Content opens a blob's bytes, as often as is needed.
type Content func() (io.ReadCloser, error)

// Bytes is Content held in memory.
func Bytes(data []byte) Content {
	return func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
}

func fileContent(path string) Content {
	return func() (io.ReadCloser, error) { return os.Open(path) }
}

// Upload sends a blob to the cluster, for wire.Stage.Blobs. Equal content is one
// blob, which stays until it is released or the application ends.
func (a *App) Upload(ctx context.Context, content Content) (wire.Digest, error) {
	r, err := content()
	if err != nil {
		return "", err
	}
	defer r.Close()
	limited := &io.LimitedReader{R: r, N: wire.MaxBlob + 1}
	digest, err := blob.Sum(limited)
	if err != nil {
		return "", err
	}
	if limited.N == 0 {
		return "", wire.ErrBlobTooLarge
	}
	return digest, a.upload(ctx, digest, content)
}

// upload puts a blob on every job tracker that it can. Blobs are too large for
// the raft log; on a majority, they survive whatever the log survives.
func (a *App) upload(ctx context.Context, digest wire.Digest, content Content) error {
	for deadline := time.Now().Add(a.cluster.Patience); ; {
		err := a.putOnMajority(ctx, digest, content)
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
		if refusal, ok := errors.AsType[*wire.Refusal](err); ok && refusal.Status != http.StatusServiceUnavailable {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (a *App) putOnMajority(ctx context.Context, digest wire.Digest, content Content) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	urls := a.cluster.URLs
	results := make(chan error, len(urls))
	for _, url := range urls {
		go func() { results <- a.put(ctx, url+wire.BlobPath(a.id, digest), content) }()
	}
	start, stored := time.Now(), 0
	var failures []error
	for range urls {
		if err := <-results; err != nil {
			failures = append(failures, err)
		} else if stored++; stored == len(urls)/2+1 {
			// The rest get as long again: one that is paused mustn't hold up the job.
			time.AfterFunc(time.Since(start)+100*time.Millisecond, cancel)
		}
	}
	if stored > len(urls)/2 {
		return nil
	}
	return errors.Join(failures...)
}

func (a *App) put(ctx context.Context, url string, content Content) error {
	answer, err := a.cluster.Do(ctx, http.MethodHead, url, nil)
	if wire.Refused(err, http.StatusNotFound) {
		var body io.ReadCloser
		if body, err = content(); err == nil {
			answer, err = a.cluster.Do(ctx, http.MethodPut, url, body)
		}
	}
	if err != nil {
		return err
	}
	return answer.Close()
}
