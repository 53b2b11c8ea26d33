package table

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// findDelimiters stores the place of each separator, and control character up to
// CR, in whole lines of text. It returns how many, and may write 7 places more.
//
//go:noescape
func findDelimiters(places *int32, text unsafe.Pointer, from, to int, separator byte) int

// wholesByFour is cells.wholes for four rows at a time. It returns how many it stored.
//
//go:noescape
func wholesByFour(to unsafe.Pointer, stride uintptr, text, bounds unsafe.Pointer, step, rows int, end byte) int
