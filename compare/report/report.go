// Package report holds what a comparison measured, and explains and renders it.
//
// A [Report] holds measurements, and what the job says of them. Every other sentence and
// derived figure comes from [Report.Analyse], so a saved report can be read and rendered
// again, as text, CSV or one HTML page, and projected to another size.
package report

import (
	"encoding/json"
	"time"
)

// Schema is the version of a Report's JSON.
const Schema = 1

// The arms of a comparison, by where each round's records come from.
const (
	MapReduce       = "mapreduce"        // text on the file system, with a whole job per round
	MapReduceBinary = "mapreduce-binary" // the same, from records parsed once into a binary file
	Uncached        = "uncached"         // text on the file system, in the cached engine
	CachedDisk      = "cached-disk"      // encoded partitions on the trackers' disks
	CachedEncoded   = "cached-encoded"   // encoded partitions in memory
	Cached          = "cached"           // parsed partitions in memory
	SingleThread    = "single-thread"    // a slice in one plain loop, with no cluster
	Hadoop          = "hadoop"           // Apache Hadoop itself, which gives wall times but no phases
)

// A Report is one job, measured on each arm.
type Report struct {
	Schema   int    `json:"schema"`
	Workload string `json:"workload"`
	// Script is the name of a program whose actions are the rounds, as a PySpark script's are.
	Script string `json:"script,omitempty"`
	// Graph says that round 1 builds a graph, along whose edges the rounds send messages.
	Graph bool `json:"graph,omitempty"`
	// Agree says that every run of every arm gave the same answer. If not,
	// Disagreement says how two of them differ.
	Agree        bool   `json:"agree"`
	Disagreement string `json:"disagreement,omitempty"`

	Started  time.Time `json:"started"`
	Input    Input     `json:"input"`
	Settings Settings  `json:"settings"`
	Machine  Machine   `json:"machine"`
	Arms     []Arm     `json:"arms"`
	// TrackerChanges has the first MaxTrackerChanges of all the runs, in order.
	TrackerChanges []TrackerChange `json:"tracker_changes,omitempty"`

	// ProjectTo, if set, adds a Projection to the analysis.
	ProjectTo *Target `json:"project_to,omitempty"`
}

// MarshalJSON adds the report's Analysis, under "analysis".
func (r Report) MarshalJSON() ([]byte, error) {
	type measured Report
	return json.Marshal(struct {
		measured
		Analysis Analysis `json:"analysis"`
	}{measured(r), r.Analyse()})
}

// Input is what the job read.
type Input struct {
	Paths []string `json:"paths"` // as the user gave them
	Files int      `json:"files"`
	Bytes int64    `json:"bytes"`
	// Layout is nil in a report that was saved without one.
	Layout *Layout `json:"layout,omitempty"`
}

// Settings are how the comparison was run.
type Settings struct {
	Repeat int `json:"repeat"`
	// PageCache is "cold" if the job's files were evicted before each round, else
	// "warm". A round's DeviceBytesRead tells whether that worked.
	PageCache string `json:"page_cache"`
	// EmulatedDiskBandwidth is each tracker's, in bytes a second. Unless it is 0,
	// file and spill I/O was slowed to that, and every time here is emulated.
	EmulatedDiskBandwidth int64 `json:"emulated_disk_bandwidth"`
	SplitSize             int64 `json:"split_size"` // 0 if tandem chose
	Reducers              int   `json:"reducers"`   // 0 if tandem chose
	Embedded              bool  `json:"embedded"`
	Trackers              int   `json:"trackers"`        // at the start
	Slots                 int   `json:"slots"`           // of those trackers together
	ExecutorMemory        int64 `json:"executor_memory"` // of the smallest executor
}

// Machine is the driver's, and so an embedded cluster's too.
type Machine struct {
	Processor string `json:"processor"`
	Cores     int    `json:"cores"`
	Memory    int64  `json:"memory"`
	System    string `json:"system"` // such as "linux/amd64, kernel 6.1.0"
	Go        string `json:"go"`
	Tandem    string `json:"tandem"`
}

// An Arm is one way of running the job. With repeats, each round is taken whole
// from the run in which its time was the median, so that its phases still add up.
type Arm struct {
	Name string `json:"name"`
	// TotalSeconds is the median of the runs. It covers Prepare, Rounds and Finish.
	TotalSeconds float64         `json:"total_seconds"`
	TotalSpread  Spread          `json:"total_spread"`
	Answer       json.RawMessage `json:"answer"`
	Slots        int             `json:"slots"` // the most that any of its rounds had
	// Convergence is nil unless the job judged its answer.
	Convergence *Convergence `json:"convergence,omitempty"`
	// Prepare is work before round 1, such as writing the binary file. Finish is
	// work after the last, such as scoring the model. Both are numbered 0. A Script's
	// Prepare also has its own work between its actions.
	Prepare *Round  `json:"prepare,omitempty"`
	Rounds  []Round `json:"rounds"`
	Finish  *Round  `json:"finish,omitempty"`
	// MemoryBytes and DiskBytes are the partitions that it held after the last round.
	MemoryBytes int64 `json:"memory_bytes"`
	DiskBytes   int64 `json:"disk_bytes"`
	// Notes say what made it slower than its name promises, such as a partition
	// that didn't fit in memory.
	Notes []string `json:"notes,omitempty"`
	// Timeline has the first MaxTimeline attempts of the run with the median total.
	Timeline []Attempt `json:"timeline,omitempty"`
}

// These limits keep a report of a large job small enough to open.
const (
	MaxTimeline       = 2000
	MaxTrackerChanges = 1000
)

// A Spread is the least and the most that the repeats took.
type Spread struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// A Round is one pass over the data.
type Round struct {
	Round int `json:"round"`
	// Label says what the round did, in a script, whose rounds differ from one another.
	Label string `json:"label,omitempty"`
	// Source is the line of the program that an action's label names.
	Source string `json:"source,omitempty"`
	// OnlyCounted says that of a script's query only the number of rows was checked.
	OnlyCounted bool `json:"only_counted,omitempty"`
	// Seconds is wall time as the driver sees it, from the end of the round
	// before. The clock stops while files are evicted from the page cache.
	Seconds float64 `json:"seconds"`
	Spread  Spread  `json:"spread"`
	Phases  Phases  `json:"phase_seconds"`
	// WallPhases share each moment of the round among the attempts that ran in it, so a slot
	// that waits for another counts in that one's phase. Schedule is the time in which none ran.
	WallPhases Phases `json:"wall_phase_seconds,omitzero"`
	// Slots are those over which Phases are averaged: all that took work at any time in
	// the round. If it is 0, they are the arm's.
	Slots int `json:"slots,omitempty"`
	Tasks int `json:"tasks"`

	RecordsParsed  int64 `json:"records_parsed"`
	InputBytesRead int64 `json:"input_bytes_read"`
	// DeviceBytesRead is what the operating system read from storage, or nil
	// where that can't be known.
	DeviceBytesRead    *int64 `json:"device_bytes_read"`
	LocalBytesRead     int64  `json:"local_bytes_read"`
	LocalBytesWritten  int64  `json:"local_bytes_written"`
	ShuffleBytes       int64  `json:"shuffle_bytes"`
	OutputBytesWritten int64  `json:"output_bytes_written"`
}

// Phases are the seconds that a slot spent, on average, on each kind of work.
// Schedule is the time in which it ran no task.
type Phases struct {
	Read     float64 `json:"read"`
	Parse    float64 `json:"parse"`
	Compute  float64 `json:"compute"`
	Spill    float64 `json:"spill"`
	Shuffle  float64 `json:"shuffle"`
	Write    float64 `json:"write"`
	Schedule float64 `json:"schedule"`
}

// An Attempt is one run of a task, placed on its arm's clock.
type Attempt struct {
	Round   int     `json:"round"`
	Stage   string  `json:"stage"`
	Task    int     `json:"task"`
	Tracker string  `json:"tracker"`
	Start   float64 `json:"start"`
	Seconds float64 `json:"seconds"`
	Phases  Phases  `json:"phase_seconds"`
	Wasted  bool    `json:"wasted,omitempty"` // it failed, was killed, or its output was lost
}
