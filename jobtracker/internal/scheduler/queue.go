package scheduler

import (
	"net"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
)

// waiting says which lists of its stage's queue a task is in.
type waiting uint8

const (
	notWaiting waiting = iota
	forAnySlot
	forPartition
	forBlock
	forRetry
)

// A queue holds a ready stage's waiting tasks. A task may be in several lists, and
// is dropped from the others when it comes to their front.
type queue struct {
	retries    []int
	anywhere   taskList
	partitions taskList // every task that waits for a partition's holder
	blocks     taskList // every task that waits for a block's datanode
	near       map[*tracker]*taskList

	// These spare each decision a search of every tracker.
	searched   uint64        // the free trackers up to this turn have no task near them
	stuck      []*tracker    // holders whose tasks may go elsewhere
	nextSearch time.Duration // for those
}

// A taskList holds tasks by their index in the stage.
type taskList []int

// front returns the first task that still waits in one of the given ways.
func (l *taskList) front(st *stage, ways ...waiting) (int, bool) {
	for ; l != nil && len(*l) > 0; *l = (*l)[1:] {
		if index := (*l)[0]; slices.Contains(ways, st.tasks[index].waiting) && !st.output.Parts[index].Present {
			return index, true
		}
	}
	return 0, false
}

// enqueue has a task wait for a slot, if its stage is ready and it needs an attempt.
func (s *Scheduler) enqueue(st *stage, index int) {
	q, task := st.queue, &st.tasks[index]
	if q == nil || task.waiting != notWaiting || len(task.running) > 0 || st.output.Parts[index].Present {
		return
	}
	if len(task.failedOn) > 0 {
		task.waiting, q.retries = forRetry, append(q.retries, index)
		return
	}
	var near []*tracker
	near, task.waiting = s.nearest(st.job.app, &st.Tasks[index])
	all := &q.anywhere
	switch task.waiting {
	case forPartition:
		all = &q.partitions
	case forBlock:
		all = &q.blocks
	}
	*all, q.searched = append(*all, index), 0
	for _, t := range near {
		if q.near[t] == nil {
			q.near[t] = &taskList{}
		}
		*q.near[t] = append(*q.near[t], index)
	}
}

// nearest returns the trackers that have a task's input.
func (s *Scheduler) nearest(a *app, task *wire.Task) ([]*tracker, waiting) {
	var near []*tracker
	for _, partition := range task.Cached {
		for _, r := range a.stored[partition.Dataset][partition.Index] {
			near = append(near, r.tracker)
		}
		if len(near) > 0 {
			return near, forPartition
		}
	}
	for _, node := range task.Hosts {
		node = strings.ToLower(node)
		near = append(near, s.byDatanode[node]...)
		if host, _, err := net.SplitHostPort(node); err == nil {
			near = append(near, s.byDatanode[host]...)
		}
	}
	near = slices.DeleteFunc(near, func(t *tracker) bool { return !t.takesWork() || !a.runsOn(t) })
	if len(near) > 0 {
		return near, forBlock
	}
	return nil, forAnySlot
}
