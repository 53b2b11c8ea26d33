package executor

import (
	"runtime/debug"
	"sync"
)

// overhead is what the heap may hold beyond the budget: buffers, and the runtime.
const overhead = 32 << 20

// A heapLimit has the collector keep the process within its budget.
type heapLimit struct {
	mu               sync.Mutex
	budget           int64
	offHeap, applied int64
	ballast          []byte
}

func (h *heapLimit) setBudget(budget int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ballast == nil {
		// With a tiny live heap the collector would run every few batches. These
		// pages are never touched, so they take no resident memory.
		h.ballast = make([]byte, min(budget/8, 8<<20))
	}
	h.budget = budget
	h.apply()
}

func (h *heapLimit) noteOffHeap(change int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.offHeap += change
	// Setting the limit stops the world, so it waits for a change that matters.
	if max(h.offHeap-h.applied, h.applied-h.offHeap) > h.budget/32 {
		h.apply()
	}
}

func (h *heapLimit) apply() {
	h.applied = h.offHeap
	debug.SetMemoryLimit(max(h.budget-h.offHeap, 0) + overhead + int64(len(h.ballast)))
}
