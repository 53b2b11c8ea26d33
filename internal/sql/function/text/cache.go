package text

import "strings"

// A cache keeps what was made from the patterns that a call has met lately.
type cache[T any] struct {
	compile func(string) (T, error)
	last    string
	value   T
	earlier map[string]cached[T]
}

type cached[T any] struct {
	pattern string
	value   T
}

func (c *cache[T]) get(pattern string) (T, error) {
	if c.earlier != nil && pattern == c.last {
		return c.value, nil
	}
	entry, found := c.earlier[pattern]
	if !found {
		var err error
		// The copy lets go of the batch in which the pattern lies.
		entry.pattern = strings.Clone(pattern)
		if entry.value, err = c.compile(entry.pattern); err != nil {
			return entry.value, err
		}
		const mostPatterns = 64
		if c.earlier == nil || len(c.earlier) == mostPatterns {
			c.earlier = map[string]cached[T]{}
		}
		c.earlier[entry.pattern] = entry
	}
	c.last, c.value = entry.pattern, entry.value
	return c.value, nil
}
