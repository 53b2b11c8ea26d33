package jobtracker

import (
	"cmp"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/ledger"
)

const metricPrefix = "tandem_jobtracker_"

// metrics are one job tracker's. Those about work move only while it leads.
type metrics struct {
	server       *Server
	registry     *prometheus.Registry
	jobs         *prometheus.CounterVec
	attempts     *prometheus.CounterVec
	localities   *prometheus.CounterVec
	phases       []prometheus.Counter
	backups      prometheus.Counter
	trackersLost prometheus.Counter
	jobTimes     prometheus.Histogram
	logWrites    prometheus.Histogram
}

func newMetrics(s *Server) *metrics {
	m := &metrics{server: s, registry: prometheus.NewRegistry()}
	factory := promauto.With(m.registry)
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: metricPrefix + name, Help: help})
	}
	counters := func(name, help, label string, values ...string) *prometheus.CounterVec {
		vector := factory.NewCounterVec(prometheus.CounterOpts{Name: metricPrefix + name, Help: help}, []string{label})
		for _, value := range values {
			vector.WithLabelValues(value) // A rate needs a zero to start from.
		}
		return vector
	}
	histogram := func(name, help string, buckets []float64) prometheus.Histogram {
		return factory.NewHistogram(prometheus.HistogramOpts{Name: metricPrefix + name, Help: help, Buckets: buckets})
	}
	ends := []string{string(wire.Succeeded), string(wire.Failed), string(wire.Cancelled)}
	m.jobs = counters("jobs_total", "Jobs that have ended.", "state", append(ends, string(wire.Retried))...)
	m.attempts = counters("attempts_total", "Attempts that have ended.", "state", ends...)
	m.localities = counters("placements_total", "Ended attempts, by how near to their input they ran.", "locality",
		string(wire.BesidePartition), string(wire.BesideBlock), string(wire.Remote), anywhere)
	phases := counters("phase_seconds_total", "Time that attempts spent in each phase.", "phase")
	for phase := range len(meter.Phases{}) {
		m.phases = append(m.phases, phases.WithLabelValues(meter.Phase(phase).String()))
	}
	m.backups = counter("backup_attempts_total", "Ended attempts that were a straggler's backup.")
	m.trackersLost = counter("tasktrackers_lost_total", "Task trackers that left, restarted or fell silent.")
	m.jobTimes = histogram("job_duration_seconds", "Time from a job's submission to its end.", prometheus.ExponentialBuckets(0.001, 4, 13))
	m.logWrites = histogram("log_write_seconds", "Time to replicate one write to the log.", prometheus.ExponentialBuckets(0.0001, 4, 9))
	m.registry.MustRegister(m, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

const anywhere = "anywhere"

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) countJob(job wire.JobInfo) {
	m.jobs.WithLabelValues(string(job.State)).Inc()
	m.jobTimes.Observe(job.Ended.Sub(job.Submitted).Seconds())
}

func (m *metrics) countAttempt(a *ledger.Attempt) {
	m.attempts.WithLabelValues(string(a.State())).Inc()
	m.localities.WithLabelValues(cmp.Or(string(a.Locality), anywhere)).Inc()
	if a.Backup {
		m.backups.Inc()
	}
	for phase, spent := range a.Meter.Phases {
		m.phases[phase].Add(max(0, spent.Seconds()))
	}
}

// Describe says nothing, since which gauges there are depends on who leads.
func (m *metrics) Describe(chan<- *prometheus.Desc) {}

// Collect reads the gauges at each scrape. Only the leader has the cluster's.
func (m *metrics) Collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value int64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	l, members := m.server.leader.Load(), m.server.replica.Members()
	gauge("leader", "1 if this job tracker leads.", one(l != nil))
	gauge("term", "The latest election's number.", int64(m.server.replica.Term()))
	gauge("members", "Job trackers in the group.", int64(len(members)))
	if l == nil {
		return
	}
	l.mu.Lock()
	cluster, waiting := l.scheduler.Cluster(), l.scheduler.Waiting()
	l.mu.Unlock()
	var reachable, draining, slots, busy, memory, resident, jobs, exclusions int64
	for _, member := range members {
		reachable += one(member.Reachable)
	}
	for _, t := range cluster.TaskTrackers {
		draining += one(t.Draining)
		slots, busy = slots+int64(t.Slots), busy+int64(t.Running)
		memory, resident = memory+t.Memory, resident+t.Resident
	}
	for _, a := range cluster.Apps {
		jobs, exclusions = jobs+int64(a.Jobs), exclusions+int64(len(a.Excluded))
	}
	gauge("members_reachable", "Job trackers that answer the leader, itself included.", reachable)
	gauge("tasktrackers", "Live task trackers.", int64(len(cluster.TaskTrackers)))
	gauge("tasktrackers_draining", "Live task trackers that take no more work.", draining)
	gauge("exclusions", "Pairs of an application and a task tracker that it avoids.", exclusions)
	gauge("slots", "Slots of the live task trackers.", slots)
	gauge("slots_busy", "Slots that hold an attempt.", busy)
	gauge("memory_bytes", "Memory that the live task trackers offer to executors.", memory)
	gauge("resident_bytes", "Memory that holds cached partitions.", resident)
	gauge("applications", "Open applications.", int64(len(cluster.Apps)))
	gauge("jobs_running", "Jobs that have not ended.", jobs)
	gauge("tasks_waiting", "Tasks that could start, and have no slot.", int64(waiting))
}

func one(is bool) int64 {
	if is {
		return 1
	}
	return 0
}
