package meter

import "time"

// A throttle makes an attempt's file I/O as slow as an emulated disk's.
type throttle struct {
	bytesPerSecond float64 // 0 leaves I/O alone
	owed           time.Duration
}

// diskCounters count the bytes that pass through a disk.
var diskCounters = map[string]bool{
	InputBytes: true, OutputBytes: true, LocalBytesRead: true, LocalBytesWritten: true, ShuffleBytes: true,
}

// Throttle holds the attempt's file I/O to a bandwidth, by waiting as bytes are
// counted. So the wait falls in the phase that moved them.
func (m *Meter) Throttle(bytesPerSecond float64) { m.disk.bytesPerSecond = bytesPerSecond }

// pace waits until n bytes, which really took spent, have taken their time.
func (m *Meter) pace(n int64, spent time.Duration) {
	// Shorter sleeps overshoot, and longer ones would look like a hang.
	const shortest, longest = time.Millisecond, 100 * time.Millisecond
	d := &m.disk
	d.owed += max(0, time.Duration(float64(n)/d.bytesPerSecond*float64(time.Second))-spent)
	for d.owed >= shortest {
		start := time.Now()
		time.Sleep(min(d.owed, longest))
		d.owed -= time.Since(start)
		m.Tick()
	}
}
