package chainstate

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/tandem/internal/filesys"
)

const stepPrefix = "step-"

// A Record is what is known of the step that makes one folder.
//
// A step's job writes a draft: a hidden folder beside the output, whose name is
// recorded first, and so is known to be the chain's whatever state a kill leaves it
// in. The draft gets the output's name only once its files are recorded too.
type Record struct {
	Version int     `json:"version"`
	Output  string  `json:"output"`
	Temp    bool    `json:"temp"` // an intermediate folder
	Draft   string  `json:"draft"`
	Done    *Finish `json:"done"` // the last run of the step that finished, if any has
}

// A Finish is a step that ran to its end.
type Finish struct {
	Recipe   Recipe           `json:"recipe"`
	Files    []Stamp          `json:"files"` // by their paths within the output
	Counters map[string]int64 `json:"counters"`
}

// A Recipe is all that decides a step's output.
type Recipe struct {
	Job      string  `json:"job"`
	Code     string  `json:"code"`     // the program's digest
	Argument string  `json:"argument"` // its digest
	Settings string  `json:"settings"`
	Flags    string  `json:"flags,omitempty"` // the digest of those that tasks see
	Inputs   []Stamp `json:"inputs"`
}

// Change says how r differs from the recipe of an earlier run, or is "".
func (r Recipe) Change(earlier Recipe) string {
	switch {
	case r.Job != earlier.Job:
		return "its job was " + earlier.Job
	case r.Code != earlier.Code:
		return "the program has changed"
	case r.Argument != earlier.Argument:
		return "its argument has changed"
	case r.Settings != earlier.Settings:
		return "its settings have changed"
	case r.Flags != earlier.Flags:
		return "the program's flags have changed"
	}
	if file, found := firstNotIn(r.Inputs, earlier.Inputs); found {
		return "its input " + file.Path + " is new or has changed"
	}
	if file, found := firstNotIn(earlier.Inputs, r.Inputs); found {
		return "its input " + file.Path + " is gone"
	}
	if !slices.Equal(r.Inputs, earlier.Inputs) {
		return "the order of its inputs has changed"
	}
	return ""
}

// Records returns what earlier runs have saved, by output.
func (s *Store) Records() (map[string]Record, error) {
	files, err := s.fs.List(s.dir)
	if err != nil {
		return nil, s.explain(err)
	}
	records := map[string]Record{}
	for _, file := range files {
		if !strings.HasPrefix(path.Base(file.Path), stepPrefix) {
			continue
		}
		var record Record
		if err := s.read(file.Path, &record); err != nil {
			return nil, err
		}
		records[record.Output] = record
	}
	return records, nil
}

// Save replaces a step's record. It is safe for concurrent use.
func (s *Store) Save(record Record) error {
	record.Version = version
	return s.write(fmt.Sprintf("%s%.12x.json", stepPrefix, sha256.Sum256([]byte(record.Output))), record)
}

// A Stamp tells one state of a file from another.
type Stamp struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"` // in nanoseconds since 1970
}

// StampOf returns a file's stamp.
func StampOf(file filesys.File) Stamp { return Stamp{file.Path, file.Size, file.ModTime.UnixNano()} }

func firstNotIn(stamps, others []Stamp) (Stamp, bool) {
	known := make(map[Stamp]bool, len(others))
	for _, stamp := range others {
		known[stamp] = true
	}
	for _, stamp := range stamps {
		if !known[stamp] {
			return stamp, true
		}
	}
	return Stamp{}, false
}
