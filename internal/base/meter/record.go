package meter

import "time"

// A Phase is one kind of work that an attempt spends time on.
type Phase int

// The phases. Scheduling isn't one: it is the time in which a slot ran no attempt.
const (
	Read    Phase = iota // getting input, a stored partition or a spill from a file
	Parse                // turning bytes into records
	Compute              // the user's functions, and sorting or keeping records in memory
	Spill                // sorting, encoding and writing that ends in bytes on local disk
	Shuffle              // fetching, merging and decoding map output
	Write                // formatting, writing and committing output
	phaseCount
)

func (p Phase) String() string {
	return [phaseCount]string{"read", "parse", "compute", "spill", "shuffle", "write"}[p]
}

// Phases holds the time spent in each Phase.
type Phases [phaseCount]time.Duration

// The counters that both engines keep, under Hadoop's names where it has one.
const (
	RecordsParsed     = "RECORDS_PARSED"       // text lines handed to a parser
	InputBytes        = "BYTES_READ"           // from the job's input files, as stored
	OutputBytes       = "BYTES_WRITTEN"        // to the job's output files, as stored
	LocalBytesRead    = "FILE_BYTES_READ"      // from spills and stored partitions
	LocalBytesWritten = "FILE_BYTES_WRITTEN"   // to spills, map output and stored partitions
	ShuffleBytes      = "REDUCE_SHUFFLE_BYTES" // of map output, fetched by its readers
	DeviceBytesRead   = "DEVICE_BYTES_READ"    // by the operating system; absent if unknown
)

// Counters holds totals by name.
type Counters map[string]int64

// Add adds other's totals to c.
func (c Counters) Add(other Counters) {
	for name, n := range other {
		c[name] += n
	}
}

// A Record is what one attempt measured.
type Record struct {
	Start    time.Time // by the task tracker's clock
	Elapsed  time.Duration
	Phases   Phases
	Switches int      // between phases, which is what measuring costs
	Counters Counters `json:",omitempty"`

	Operators Operators `json:",omitempty"` // of a query's plan
}
