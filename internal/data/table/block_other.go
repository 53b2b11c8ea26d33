//go:build !amd64

package table

import "unsafe"

// Other processors scan a row at a time, and never call these.
const vectorised = false

func findDelimiters(*int32, unsafe.Pointer, int, int, byte) int { return 0 }

func wholesByFour(unsafe.Pointer, uintptr, unsafe.Pointer, unsafe.Pointer, int, int, byte) int {
	return 0
}
