package wire

import (
	"fmt"
	"time"

	"example.com/tandem/internal/base/meter"
)

// LinkPath is where a task tracker opens its link to the leader.
const LinkPath = "/v1/link"

// ResultPath is where a task tracker serves an attempt's stored result.
func ResultPath(app AppID, attempt AttemptID) string {
	return fmt.Sprintf("/v1/results/%s/%d/%s", app, attempt.Stage, attempt)
}

// LogPath is where a task tracker serves an attempt's log, as plain text, to an
// operator, a viewer or a daemon. An attempt that printed nothing has an empty one.
func LogPath(attempt AttemptID) string { return logsPath + attempt.String() }

const logsPath = "/v1/logs/"

// HeartbeatEvery is the longest that either end of that link stays silent.
// Work never waits for a heartbeat: news is sent as it happens.
const HeartbeatEvery = 250 * time.Millisecond

// A Tracker describes a task tracker.
type Tracker struct {
	Name     string
	Boot     string // new at each start; a restarted tracker has lost its disk and memory
	URL      string
	Platform string
	Slots    int
	Memory   int64
	Datanode string `json:",omitempty"` // host:port of the datanode beside it, or just its host
}

// A Report is a task tracker's news. An empty one is a heartbeat.
type Report struct {
	Hello *Hello // in the first report on a link, and no other

	// Finished outcomes are repeated on every new link until they are acknowledged.
	// The attempt's slot is free once its outcome is sent.
	Finished []Outcome
	Progress []Progress
	Storage  []Storage // apply in order, before Finished
	Draining bool      // wants no more work
	Crash    *Crash
}

// A Crash says that an application's executor has ended by itself.
type Crash struct {
	App AppID
	How string // such as "signal: killed"
}

// A Hello is all that a new leader must learn from a tracker. The report that
// carries it has, in Storage, every partition that the tracker holds.
type Hello struct {
	Tracker
	Apps    []AppID // with an executor or files here
	Running []AttemptID

	// Files names the stages and blobs, binaries apart, that have files here, in case
	// their release was missed.
	Files []Release
}

// Progress says that an attempt has moved since the last report.
type Progress struct {
	Attempt AttemptID
	Status  string
}

// Storage says what a tracker now holds of a partition. With no bytes in memory
// or on disk, it has dropped it.
type Storage struct {
	App AppID
	Partition
	Memory, Disk int64
	Lost         bool `json:",omitempty"` // It was dropped because its executor ended.
}

// Orders are a leader's decisions for one task tracker, which refuses those of a
// term older than the newest it has seen. Empty ones are a heartbeat.
type Orders struct {
	Term    uint64
	Kill    []AttemptID // each still reports an outcome, when it has stopped or become a zombie
	Release []Release
	End     []AppID
	Launch  []Launch    // never more than there are free slots
	Acked   []AttemptID // outcomes that the tracker may forget

	// Draining says that the leader knows the tracker to be draining, and so won't take its going for a loss.
	Draining bool

	// Refusal says why the leader won't have the tracker, which then closes the link.
	Refusal string
}

// A Launch starts an attempt.
type Launch struct {
	App       App
	Attempt   AttemptID
	Kind      string
	StageSpec []byte
	TaskSpec  []byte
	Blobs     []Digest
	Flags     Digest
	Timeout   time.Duration        // the job's
	Inputs    map[StageID][]Output // the winners of each needed stage, by task
	Checksums map[StageID]uint64   // the StageChecksum of each of those

	// Environment is the stage's.
	Environment Digest

	// WinnersFiles has the Files of the winners that a Commit stage publishes.
	WinnersFiles []Files
	// WinnersCounters has the totals of their counters.
	WinnersCounters meter.Counters
}

// A Release names what an application no longer needs.
type Release struct {
	App      AppID
	Stages   []StageID   `json:",omitempty"` // map output and stored results
	Datasets []DatasetID `json:",omitempty"`
	Blobs    []Digest    `json:",omitempty"`
	Copies   []Digest    `json:",omitempty"` // blobs that only the task trackers drop, and fetch again if need be
}
