package shuffle

import (
	"fmt"
	"os"

	"example.com/tandem/internal/base/meter"
	"example.com/tandem/internal/data/task"
)

// A collector holds the encoded records of a writer or a Sorter in a buffer, which
// it spills to disk whenever that is refused more memory. Unless there is a combineRun,
// when it spills makes no difference to the records that come out.
type collector struct {
	*worker
	partitions int
	sorted     bool
	buffer     buffer
	memory     *task.Reservation // It is for the buffer, and then for merging the spills.
	added      int64             // bytes of keys and values
	spills     []string

	// joinRepeats, if set, joins the equal keys of sorted records. It is used only on the
	// final output, so that the spills' timing can't change how a sum is bracketed.
	joinRepeats func(sorted source) source
	// combineRun, if set, writes something in place of each sorted run.
	combineRun func(run source, out *fileWriter)
}

func newCollector(w *worker, partitions int, sorted bool, use task.Use) *collector {
	return &collector{worker: w, partitions: partitions, sorted: sorted, memory: w.t.Reserve(use), buffer: buffer{counts: make([]int, partitions)}}
}

func (c *collector) add(partition int, key, value []byte) {
	if !c.checkSize(key, value) {
		return
	}
	c.buffer.add(partition, key, value)
	c.added += int64(len(key) + len(value))
	if c.buffer.size >= maxBuffer || !c.memory.Grow(c.buffer.size) {
		c.spill()
	}
}

// checkSize reports false after any failure.
func (w *worker) checkSize(key, value []byte) bool {
	if len(key)+len(value) > maxRecord {
		w.tooLarge(len(key) + len(value))
	}
	return w.err == nil
}

func (w *worker) tooLarge(size int) {
	w.fail(task.Permanent(fmt.Errorf("a key and its value take %d MiB, and the limit is %d MiB", size>>20, maxRecord>>20)))
}

func (c *collector) spill() {
	defer c.t.Meter.Enter(c.t.Meter.Enter(meter.Spill))
	if file := c.createScratch(); file != nil {
		c.spills = append(c.spills, file.Name())
		c.writeBuffer(file)
	}
	c.buffer.release()
	c.memory.Release()
}

// writeBuffer writes the buffer as a whole file, and closes that.
func (c *collector) writeBuffer(file *os.File) *fileWriter {
	out := c.newFileWriter(file, c.partitions)
	defer out.close()
	for _, refs := range c.buffer.arrange() {
		if len(refs) > 0 && c.combineRun != nil {
			c.combineRun(c.ordered(refs), out)
		} else if len(refs) > 0 {
			out.addAll(c.ordered(refs))
		}
		out.endRegion()
	}
	return out
}

// writeSpills merges the spills into one file, and closes that.
func (c *collector) writeSpills(file *os.File) *fileWriter {
	out := c.newFileWriter(file, c.partitions)
	defer out.close()
	for partition := 0; partition < c.partitions && c.alive(); partition++ {
		out.addAll(c.spilled(partition))
		out.endRegion()
	}
	return out
}

// ordered returns a partition of the buffer, sorted if that was asked for.
func (c *collector) ordered(refs []ref) source {
	records := &buffered{buffer: &c.buffer, refs: refs}
	if !c.sorted {
		return records
	}
	c.buffer.sort(refs)
	if len(c.spills) > 0 {
		return records
	}
	return c.joined(records)
}

func (c *collector) joined(sorted source) source {
	if c.joinRepeats == nil {
		return sorted
	}
	return c.joinRepeats(sorted)
}

// endAdding leaves all the records either in the buffer, or in spills.
func (c *collector) endAdding() {
	if len(c.spills) > 0 && c.buffer.size > 0 {
		c.spill()
	}
}

// spilled returns a partition of all the spills.
func (c *collector) spilled(partition int) source {
	regions := make([]region, len(c.spills))
	for i, path := range c.spills {
		regions[i] = c.locate(path, partition, nil)
		regions[i].wholeFile = c.partitions == 1
	}
	if !c.sorted {
		return c.concatenate(regions)
	}
	return c.joined(c.merge(regions, c.memory))
}

func (c *collector) release() {
	c.buffer.release()
	c.memory.Release()
	c.removeAllScratch()
}
