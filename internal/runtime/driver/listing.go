package driver

import (
	"context"

	"example.com/tandem/internal/filesys"
)

// List returns what list does, unless ctx ends first. A call to a namenode that has stopped
// answering can't be interrupted, so list is then left to end by itself, and must only read.
func List(ctx context.Context, list func() ([]filesys.Split, error)) ([]filesys.Split, error) {
	var splits []filesys.Split
	done := make(chan error, 1)
	go func() {
		var err error
		splits, err = list()
		done <- err
	}()
	select {
	case err := <-done:
		return splits, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
