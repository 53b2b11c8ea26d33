package define

import (
	"fmt"

	"example.com/tandem/internal/data/codec"
	"example.com/tandem/internal/data/task"
)

// An Outline describes what a definition built, a fact to a line. The driver's
// travels with the job, and each executor checks its own against it.
type Outline []string

// maxLine keeps an outline small, whatever it lists.
const maxLine = 200

// Addf adds a fact. A long one is cut short, and ends in a digest of the whole.
func (o *Outline) Addf(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if len(line) > maxLine {
		line = fmt.Sprintf("%.*s… (digest %016x)", maxLine, line, codec.Hash([]byte(line)))
	}
	*o = append(*o, line)
}

// Check explains the first difference between the driver's outline and an executor's.
func (o Outline) Check(name string, executor Outline) error {
	for i := range max(len(o), len(executor)) {
		if o.line(i) != executor.line(i) {
			return task.Permanent(fmt.Errorf("%q was built differently by the driver and by an executor:\n"+
				"\tdriver:   %s\n\texecutor: %s\n"+
				"A definition may depend only on its argument. An executor doesn't have the globals and"+
				" variables that main sets: pass them in the argument", name, o.line(i), executor.line(i)))
		}
	}
	return nil
}

func (o Outline) line(i int) string {
	if i >= len(o) {
		return "(nothing more)"
	}
	return o[i]
}
