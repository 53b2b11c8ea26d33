package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tandem/internal/base/prose"
)

// The limits of what Read takes. A round of one arm is about 1,000 bytes of JSON.
const (
	maxReportBytes = 256 << 20
	maxArms        = 64
	maxSeconds     = 1e9
)

const howToSave = "save one with: tandem compare ... --json > FILE.json"

// Read reads a report's JSON. The analysis that was saved with it is ignored, since
// it follows from the figures.
func Read(source io.Reader) (*Report, error) {
	// PowerShell's > writes UTF-16.
	source = transform.NewReader(source, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(source, maxReportBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxReportBytes:
		return nil, fmt.Errorf("is larger than the %d MiB that a report may be", maxReportBytes>>20)
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return nil, errors.New("is not a report, which is a JSON object; " + howToSave)
	}

	// The version comes first: a newer report may have other types under the same names.
	var version struct{ Schema int }
	if err := json.Unmarshal(data, &version); err != nil {
		return nil, locate(err, data)
	}
	if version.Schema < 1 {
		return nil, errors.New(`is not a report, since it has no "schema"; ` + howToSave)
	}
	if version.Schema > Schema {
		return nil, fmt.Errorf("has schema %d, and this tandem reads up to %d: use a newer tandem", version.Schema, Schema)
	}
	var r Report
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, locate(err, data)
	}
	// Reports of the built-in graph workloads were once saved without this.
	r.Graph = r.Graph || r.Workload == "pagerank" || r.Workload == "components"
	if err := r.check(); err != nil {
		return nil, err
	}
	return &r, nil
}

// locate adds the line to an error in JSON.
func locate(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s can't be a JSON %s", line(wrong.Offset), prose.Visible(wrong.Field), wrong.Value)
	}
	return err
}

// check refuses figures that no comparison could have measured.
func (r *Report) check() error {
	if len(r.Arms) == 0 || len(r.Arms) > maxArms {
		return fmt.Errorf("has %d arms, and a report has 1 to %d", len(r.Arms), maxArms)
	}
	for i, arm := range r.Arms {
		if r.Arm(arm.Name) != &r.Arms[i] {
			return fmt.Errorf("has two arms named %q", arm.Name)
		}
		if len(arm.Rounds) == 0 {
			return fmt.Errorf("arm %q has no rounds", arm.Name)
		}
		times := []float64{arm.TotalSeconds}
		for _, round := range arm.everyRound() {
			times = append(append(times, round.Seconds, round.Spread.Min, round.Spread.Max), round.Phases.list()...)
			times = append(times, round.WallPhases.list()...)
		}
		if slices.Min(times) < 0 || slices.Max(times) > maxSeconds {
			return fmt.Errorf("arm %q has a time outside 0 to %g seconds", arm.Name, maxSeconds)
		}
	}
	return nil
}
