// Package prose writes figures, sentences and tables for people to read.
package prose

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Seconds writes a duration to three significant digits, in the unit that suits it.
func Seconds(s float64) string {
	switch size := math.Abs(s); {
	case size < 0.5e-6:
		return "0"
	case size < 0.9995e-3:
		return fmt.Sprintf("%.0f µs", s*1e6)
	case size < 0.9995:
		return significant(s*1e3) + " ms"
	case size < 120:
		return significant(s) + " s"
	case size < 7200:
		return significant(s/60) + " min"
	default:
		return significant(s/3600) + " h"
	}
}

// Bytes writes a size in decimal units, as disks' speeds are given.
func Bytes(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n, " B")
	}
	value, prefix := humanize.ComputeSI(float64(n) * 1.0005) // 999,999 is 1.00 MB, not 1000 kB
	return significant(value/1.0005) + " " + prefix + "B"
}

// Count writes a whole number with its thousands marked.
func Count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Plural writes a count of things whose plural takes an s.
func Plural[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Count(n) + " " + thing
}

// Times writes a ratio, such as "3.2×".
func Times(ratio float64) string {
	switch {
	case ratio < 1.95:
		return fmt.Sprintf("%.2f×", ratio)
	case ratio < 9.95:
		return fmt.Sprintf("%.1f×", ratio)
	default:
		return humanize.Commaf(math.Round(ratio)) + "×"
	}
}

// Percent writes a share of 1.
func Percent(share float64) string {
	if math.Abs(share) < 0.0005 {
		return "0%"
	}
	if math.Abs(share) < 0.0095 {
		return fmt.Sprintf("%.1f%%", share*100)
	}
	return fmt.Sprintf("%.0f%%", share*100)
}

// Ratio is a ÷ b, or 0 where there is nothing to divide by.
func Ratio[N int | int64 | float64](a, b N) float64 {
	ratio := float64(a) / float64(b)
	if math.IsNaN(ratio) || math.IsInf(ratio, 0) {
		return 0
	}
	return ratio
}

// List joins items as a sentence does: "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func significant(x float64) string {
	decimals := 0
	if size := math.Abs(x); size < 9.995 {
		decimals = 2
	} else if size < 99.95 {
		decimals = 1
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
