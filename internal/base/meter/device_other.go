//go:build !linux

package meter

// CountDeviceReads leaves the counter absent: only Linux counts reads by thread.
func (*Meter) CountDeviceReads() (stop func()) { return func() {} }
