package table

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// findDelimitersByVector is appendDelimiters for a multiple of vectorSize bytes. It
// returns how many places it has stored, and may write 7 more.
//
//go:noescape
func findDelimitersByVector(places *int32, text unsafe.Pointer, from, to int, separator byte) int

// wholesByFour is columnCells.wholes for four rows at a time. It returns how many it stored.
//
//go:noescape
func wholesByFour(to unsafe.Pointer, stride uintptr, text, bounds unsafe.Pointer, step, rows int, end byte) int
