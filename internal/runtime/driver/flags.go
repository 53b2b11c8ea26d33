package driver

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/tandem/internal/base/flags"
	"example.com/tandem/internal/base/wire"
)

// sentFlags is the last blob of flag values, which most often serves every job.
type sentFlags struct {
	sync.Mutex
	values []byte
	digest wire.Digest
}

// withFlags gives the job's tasks the values that the program's flags have now.
func (a *App) withFlags(ctx context.Context, job wire.Job) (wire.Job, error) {
	values := flags.Capture()
	if values == nil {
		return job, nil
	}
	sent := State[sentFlags](a)
	sent.Lock()
	defer sent.Unlock()
	if !bytes.Equal(values, sent.values) {
		digest, err := a.Upload(ctx, Bytes(values))
		if err != nil {
			return job, fmt.Errorf("send the program's flags: %w", err)
		}
		sent.values, sent.digest = values, digest
	}
	job.Stages = slices.Clone(job.Stages)
	for i := range job.Stages {
		if stage := &job.Stages[i]; !stage.Commit {
			stage.Flags, stage.Blobs = sent.digest, append(slices.Clip(stage.Blobs), sent.digest)
		}
	}
	return job, nil
}
