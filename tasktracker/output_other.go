//go:build !linux

package tasktracker

// freeBefore does nothing here, so the file shrinks only when the executor is idle.
func (o *output) freeBefore(int64) {}
