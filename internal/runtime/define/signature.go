package define

import (
	"fmt"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// A PlanSignature describes what a definition built, one property to a line. The
// driver's travels with the job, and each executor checks its own against it.
type PlanSignature []string

// maxLine keeps a signature small, whatever it lists.
const maxLine = 200

// Addf adds a line. A long one is cut short, and ends in a digest of the whole.
func (s *PlanSignature) Addf(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if len(line) > maxLine {
		line = fmt.Sprintf("%.*s… (digest %016x)", maxLine, line, codec.Hash([]byte(line)))
	}
	*s = append(*s, line)
}

// Check explains the first difference between the driver's signature and an executor's.
func (s PlanSignature) Check(name string, executor PlanSignature) error {
	for i := range max(len(s), len(executor)) {
		if s.line(i) != executor.line(i) {
			return task.Permanent(fmt.Errorf("%q was built differently by the driver and by an executor:\n"+
				"\tdriver:   %s\n\texecutor: %s\n"+
				"A definition may depend only on its argument. An executor doesn't have the globals and"+
				" variables that main sets: pass them in the argument", name, s.line(i), executor.line(i)))
		}
	}
	return nil
}

func (s PlanSignature) line(i int) string {
	if i >= len(s) {
		return "(nothing more)"
	}
	return s[i]
}
