//go:build !amd64

package table

import "unsafe"

// Other processors use the Go loops alone, and never call these.
const vectorised = false

func findDelimitersByVector(*int32, unsafe.Pointer, int, int, byte) int { return 0 }

func wholesByFour(unsafe.Pointer, uintptr, unsafe.Pointer, unsafe.Pointer, int, int, byte) int {
	return 0
}
