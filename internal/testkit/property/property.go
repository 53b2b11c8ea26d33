// Package property runs property tests from a fixed seed, so that every run
// tries the same cases. -rapid.seed gives another, and 0 a random one.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// This comes before the command line is read, which can still override it.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// Check fails t with the smallest case that it finds for which holds fails.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds) //nolint:forbidigo // the one call, with the seed set
}
