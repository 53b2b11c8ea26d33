package task

// An executor's memory is one pool. Cached partitions may take CacheShare of it, and each
// slot's attempt is guaranteed an even part of attemptShare, from which its operators
// reserve as they grow. What the cache isn't using is lent to attempts. The rest of the
// pool is for I/O buffers and garbage.
const (
	CacheShare   = 0.6
	attemptShare = 0.3
)

// CacheMemory is the most that cached partitions may take. Loans never make it less.
func (h *Host) CacheMemory() int64 { return int64(float64(h.Memory.Load()) * CacheShare) }

func (h *Host) attemptMemory() int64 {
	const least = 512 << 10
	return max(int64(float64(h.Memory.Load())*attemptShare/float64(h.Slots)), least)
}

// lend adds to an attempt's loan, if there is room. No attempt borrows more than half of
// what it is guaranteed, which bounds the excess while the cache takes its room back.
func (h *Host) lend(t *Context, more int64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	used := h.Cached.Load()
	for _, loan := range h.loans {
		used += loan
	}
	if t.Err() != nil || h.loans[t]+more > t.Memory/2 || used+more > h.CacheMemory() {
		return false
	}
	if h.loans == nil {
		h.loans = map[*Context]int64{}
	}
	h.loans[t] += more
	return true
}

// repay takes size off an attempt's loan, or all of the loan if that is less.
func (h *Host) repay(t *Context, size int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if size < h.loans[t] {
		h.loans[t] -= size
	} else {
		delete(h.loans, t)
	}
}

// A Use says what an operator does with its memory, which decides how much it is granted.
type Use uint8

const (
	// Buffering gives the same result whenever it spills. It may have half of what the
	// attempt's other operators have left. However much they hold, the nth to ask may
	// have 1/4n of the attempt's memory, so that a late one isn't starved.
	Buffering Use = iota

	// Borrowing is Buffering that also borrows what the cache isn't using. The cache takes
	// that back without waiting, so the operator must be one that keeps growing until it
	// spills or ends. It is then refused, and repays the loan.
	Borrowing

	// Combining gives a result that depends on when it spills, as a sum of floats does.
	// It may always have half of the attempt's memory, and no more. What other operators
	// hold can't count, since that depends on where map output lies and what is cached.
	Combining
)

// A Reservation is the memory of one operator. It belongs to the attempt's goroutine.
type Reservation struct {
	attempt  *Context
	use      Use
	held     int64
	borrowed int64 // This is the part of held that is a loan.
}

// Reserve returns a reservation that holds nothing yet.
func (t *Context) Reserve(use Use) *Reservation { return &Reservation{attempt: t, use: use} }

// Limit returns the most that the operator may now hold without borrowing.
func (r *Reservation) Limit() int64 {
	t := r.attempt
	if r.use == Combining {
		return t.Memory / 2
	}
	others, operators := t.reserved-(r.held-r.borrowed), t.operators
	if r.held == 0 {
		operators++
	}
	return max((t.Memory-others)/2, t.Memory/(4*operators))
}

// Grow asks to hold size bytes in all. An operator that is refused spills, and then
// calls Release. Grow is cheap enough to call for each record.
func (r *Reservation) Grow(size int64) bool { return size <= r.held || r.grow(size) }

func (r *Reservation) grow(size int64) bool {
	const largestStep = 256 << 10
	t, limit := r.attempt, r.Limit()
	rounded := size + min(t.Memory/64, largestStep)
	if size <= limit {
		r.Hold(min(rounded, limit))
		return true
	}
	loan := rounded - limit
	if r.use != Borrowing || !t.Host.lend(t, loan-r.borrowed) {
		return false
	}
	r.set(rounded, loan)
	return true
}

// Hold records what an operator holds that keeps within Limit by itself.
func (r *Reservation) Hold(size int64) {
	if r.borrowed > 0 {
		r.attempt.Host.repay(r.attempt, r.borrowed)
	}
	r.set(size, 0)
}

// Release gives all of the memory back. The reservation may then grow again.
func (r *Reservation) Release() { r.Hold(0) }

func (r *Reservation) set(held, borrowed int64) {
	t := r.attempt
	t.reserved += (held - borrowed) - (r.held - r.borrowed)
	t.operators += min(held, 1) - min(r.held, 1)
	r.held, r.borrowed = held, borrowed
}
