package batch

import (
	"slices"
	"strings"
	"testing"
)

func lengths[T any](maxLen int, records []T) (list []int) {
	b := New(maxLen, func(batch []T) bool { list = append(list, len(batch)); return true })
	for _, record := range records {
		b.Add(record)
	}
	b.Flush()
	return list
}

func TestBatchesSuitTheirRecords(t *testing.T) {
	large := strings.Repeat("x", 20<<10)
	for name, c := range map[string]struct{ got, want []int }{
		"small":           {lengths(8, make([]int, 25)), []int{1, 2, 4, 8, 8, 2}},
		"large":           {lengths(MaxLen, slices.Repeat([]string{large}, 10)), []int{1, 2, 3, 3, 1}},
		"large and small": {lengths(MaxLen, slices.Repeat([]string{large, ""}, 10)), []int{1, 2, 4, 6, 6, 1}},
		"changeable":      {lengths(MaxLen, make([][]byte, 3)), []int{1, 1, 1}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s records came in batches of %v, want %v", name, c.got, c.want)
		}
	}
}

func TestNothingFollowsARefusedBatch(t *testing.T) {
	var got []int
	b := New(MaxLen, func(batch []int) bool { got = append(got, batch...); return len(got) < 2 })
	for i := range 100 {
		b.Add(i)
	}
	if b.Flush() || !b.Stopped() || !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("got %v", got)
	}
}
