package wire

import "time"

// A Dataset describes a persisted dataset to those who watch the cluster.
type Dataset struct {
	ID         DatasetID
	Name       string `json:",omitempty"`
	Level      string `json:",omitempty"` // such as "memory and disk"
	Partitions int    `json:",omitempty"`
}

// An AppDataset identifies a dataset within the cluster.
type AppDataset struct {
	App     AppID
	Dataset DatasetID
}

// DatasetDetail says where a dataset's partitions are, and where they have been.
// A partition is among several Copies if it was stored more than once.
type DatasetDetail struct {
	Dataset
	Copies []Copies // in no order
}

// Copies are those of a dataset's partitions that one tracker has held in one way, and that fared alike.
type Copies struct {
	Tracker string
	OnDisk  bool `json:",omitempty"`
	Fate    Fate
	Gone    time.Time     `json:",omitzero"` // when the last of them went
	Sizes   map[int]int64 // in bytes, by partition
}

// A Fate is what has become of a copy of a partition.
type Fate string

// The fates of copies.
const (
	Held             Fate = "held"
	Released         Fate = "released"
	FreedWithApp     Fate = "freed with its application"
	Evicted          Fate = "evicted"
	DidNotFit        Fate = "didn't fit" // It was computed and never stored, so it has no size.
	LostWithTracker  Fate = "lost with its tracker"
	LostWithExecutor Fate = "lost with its executor"
	Unreadable       Fate = "unreadable" // Its file was missing or damaged.
	Dropped          Fate = "dropped"    // It went while its tracker was cut off, so the reason isn't known.
)
