package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
)

// unnamed counts the applications that this program has opened without naming them.
var unnamed atomic.Int64

// programName names an application for the program, with a number for each after the first.
func programName() string {
	name := filepath.Base(os.Args[0])
	if n := unnamed.Add(1); n > 1 {
		return fmt.Sprintf("%s (%d)", name, n)
	}
	return name
}
