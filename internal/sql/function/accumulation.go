package function

// Accumulation is the part of a Function that only aggregate and window functions have.
type Accumulation struct {
	TakesIgnoreNulls bool
	TakesWithinGroup bool
	// NeedsOrder says that its window must have an ORDER BY.
	NeedsOrder bool
	// FixedFrame says that it has a frame of its own, as rank and lag have, so its window may not name another.
	FixedFrame bool
}
