// Package machine asks the operating system about this computer.
package machine

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// System names the operating system and its kernel.
func System() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // fails only on a bad pointer
	return runtime.GOOS + "/" + runtime.GOARCH + ", kernel " + unix.ByteSliceToString(name.Release[:])
}
