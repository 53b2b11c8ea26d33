package systemtest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/minidfstest"
)

// Blocks are found on the datanodes' disks, and not by asking tandem.
func TestMapsRunBesideTheirBlocks_Long(t *testing.T) {
	t.Parallel()
	t.Run("two replicas", func(t *testing.T) { checkLocality(t, newCluster(t, 3, patient[0]), 2) })
	// Here a map beside its block can have read it nowhere else. But the datanodes'
	// shares differ, and on a slow machine the usual wait would even them out.
	t.Run("one replica", func(t *testing.T) { checkLocality(t, newCluster(t, 3, patient...), 1) })
}

func checkLocality(t *testing.T, c *cluster, replicas int) {
	const blocks = 60
	hdfs := minidfstest.Shared(t)
	for i, m := range c.taskTrackers {
		m.settings = append(m.settings, "TANDEM_TASKTRACKER_DATANODE="+hdfs.Datanodes[i])
	}
	c.start(t, c.machines()...)
	c.config.Job.Backups = false
	app := c.connect(t)
	undisturbed(t, app, c.newPlan(t, 6, 3, 0)) // which starts the executors
	p, seen := c.newPlan(t, blocks, replicas, 0).anew(), len(c.tasks.since(0))
	_, err := totals.Run(t.Context(), app, p)
	must(t, err)

	stored := map[*machine]string{}
	for i, m := range c.taskTrackers {
		stored[m] = blocksIn(t, filepath.Join(hdfs.BlockDir, fmt.Sprint("data", i+1)))
	}
	local := 0
	for _, s := range c.tasks.since(seen) {
		if s.Moment == mapping && strings.Contains(stored[c.trackerOf(s)], s.FirstLine) {
			local++
		}
	}
	jobs, err := wire.ListJobs.Call(t.Context(), c.client, wire.None{})
	must(t, err)
	maps := c.job(t, jobs[0].ID).Stages[0]
	t.Logf("%d of %d maps ran beside their block", local, maps.Launched)
	if local*10 < maps.Launched*9 || maps.Tasks != blocks || maps.DataLocal != local {
		t.Errorf("the job tracker counted %+v", maps)
	}
}

// blocksIn returns all the data that a datanode holds.
func blocksIn(t *testing.T, dir string) string {
	var data strings.Builder
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(entry.Name(), "blk_") && filepath.Ext(path) == "" {
			block, _ := os.ReadFile(path) // another test's may just have gone
			data.Write(block)
		}
		return nil
	}))
	return data.String()
}
