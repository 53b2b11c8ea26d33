package tasktracker

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
)

type metrics struct {
	registry        *prometheus.Registry
	attempts        *prometheus.CounterVec
	phaseSeconds    *prometheus.CounterVec
	bytes           *prometheus.CounterVec
	executorStarts  prometheus.Counter
	executorCrashes prometheus.Counter
}

// byteKinds labels the meter's byte counters.
var byteKinds = map[string]string{
	meter.InputBytes:        "input",
	meter.OutputBytes:       "output",
	meter.LocalBytesRead:    "local_read",
	meter.LocalBytesWritten: "local_written",
	meter.ShuffleBytes:      "shuffle",
	meter.DeviceBytesRead:   "device_read",
}

// succeeded labels an outcome beside the kinds of failure.
const succeeded = "succeeded"

func newMetrics(t *Tracker) *metrics {
	const prefix = "tandem_tasktracker_"
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(m.registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
	}
	m.attempts = counter("attempts_total", "Attempts that have ended, by how.", "outcome")
	m.phaseSeconds = counter("phase_seconds_total", "Time that ended attempts spent, by phase.", "phase")
	m.bytes = counter("bytes_total", "Bytes that ended attempts moved, by kind.", "kind")
	m.executorStarts = counter("executor_starts_total", "Executors started.").WithLabelValues()
	m.executorCrashes = counter("executor_crashes_total", "Executors that ended without being told to.").WithLabelValues()
	for _, how := range []wire.FailureKind{succeeded, wire.Retryable, wire.Permanent, wire.Killed, wire.InputLost, wire.InputMissing} {
		m.attempts.WithLabelValues(string(how)) // A rate needs a zero to start from.
	}

	gauge := func(name, help string, read func() int64) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: prefix + name, Help: help}, func() float64 {
			t.mu.Lock()
			defer t.mu.Unlock()
			return float64(read())
		})
	}
	gauge("slots", "Attempts that may run at once.", func() int64 { return int64(t.self.Slots) })
	gauge("slots_busy", "Attempts that are running.", func() int64 { return int64(len(t.running)) })
	gauge("zombie_attempts", "Killed attempts that run on without a slot.", t.zombies)
	gauge("linked", "1 if it has a link to the leading job tracker.", func() int64 {
		if t.leader == nil {
			return 0
		}
		return 1
	})
	gauge("memory_bytes", "Memory that the executors share.", func() int64 { return t.self.Memory })
	gauge("resident_bytes", "Persisted partitions in memory.", func() int64 { return t.stored().Memory })
	gauge("stored_disk_bytes", "Persisted partitions on local disk.", func() int64 { return t.stored().Disk })
	return m
}

func (t *Tracker) zombies() (n int64) {
	for _, a := range t.apps {
		if a.executor != nil {
			n += int64(len(a.executor.zombies))
		}
	}
	return n
}

func (t *Tracker) stored() (total wire.Storage) {
	for _, a := range t.apps {
		if a.executor != nil {
			for _, s := range a.executor.stored {
				total.Memory += s.Memory
				total.Disk += s.Disk
			}
		}
	}
	return total
}

func (m *metrics) count(outcome wire.Outcome) {
	how := succeeded
	if outcome.Failure != nil {
		how = string(outcome.Failure.Kind)
	}
	m.attempts.WithLabelValues(how).Inc()
	// These figures come from a user's process, and a negative one would panic.
	for phase, spent := range outcome.Meter.Phases {
		m.phaseSeconds.WithLabelValues(meter.Phase(phase).String()).Add(max(0, spent.Seconds()))
	}
	for counter, kind := range byteKinds {
		m.bytes.WithLabelValues(kind).Add(max(0, float64(outcome.Meter.Counters[counter])))
	}
}
