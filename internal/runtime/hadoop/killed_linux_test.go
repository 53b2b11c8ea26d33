package hadoop_test

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/formats"
	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/hadooptest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/mapreduce"
	"example.com/tandem/tandemtest"
)

// stallOptions say which tasks of the job stalling stop halfway, to be killed.
type stallOptions struct {
	In, Out string
	Reports string   // a local folder, in which each attempt describes itself
	Stall   []string // tasks such as "map 1", whose first attempt stalls
}

// An attemptReport is what an attempt says of itself when it is halfway.
type attemptReport struct {
	Task, Attempt, Container, Node string
	PID, JavaPID                   int
	Stalled                        bool
}

func (o stallOptions) halfway(t *mapreduce.Task, side string) error {
	r := attemptReport{
		Task: fmt.Sprint(side, " ", t.Index()), Attempt: os.Getenv("mapreduce_task_attempt_id"),
		Container: os.Getenv("CONTAINER_ID"), Node: os.Getenv("NM_PORT"), PID: os.Getpid(), JavaPID: os.Getppid(),
	}
	if r.Container == "" {
		return nil // tandem is running the job
	}
	r.Stalled = slices.Contains(o.Stall, r.Task) && strings.HasSuffix(r.Attempt, "_0")
	name := filepath.Join(o.Reports, r.Attempt)
	if err := os.WriteFile(name, must(json.Marshal(r)), 0o600); err != nil {
		return err
	}
	if err := os.Rename(name, name+".json"); err != nil || !r.Stalled {
		return err
	}
	time.Sleep(10 * time.Minute)
	return fmt.Errorf("nothing has killed %s", r.Attempt)
}

func (o stallOptions) reports() (all []attemptReport) {
	for _, name := range must(filepath.Glob(filepath.Join(o.Reports, "*.json"))) {
		var r attemptReport
		must(0, json.Unmarshal(must(os.ReadFile(name)), &r))
		all = append(all, r)
	}
	return all
}

var linesRead = mapreduce.Named(formats.TextOut[string]("lines"))

// stalling counts words. Its maps and its reduces both have a file open when they stall.
var stalling = mapreduce.Define("stalling", func(o stallOptions) mapreduce.Job[count] {
	const halfway = 300 // lines or keys
	seen := 0
	words := mapreduce.Map(formats.Lines(o.In), func(t *mapreduce.Task, line string, emit func(string, int)) error {
		linesRead.Write(t, line)
		for word := range strings.FieldsSeq(line) {
			emit(word, 1)
		}
		if seen++; seen == halfway {
			return o.halfway(t, "map")
		}
		return nil
	})
	return mapreduce.Reduce(words.Reducers(2), func(t *mapreduce.Task, word string, ones iter.Seq[int], emit func(count)) error {
		emit(count{Key: word, Value: len(slices.Collect(ones))})
		if seen++; seen == halfway {
			return o.halfway(t, "reduce")
		}
		return nil
	}, formats.TextOut[count](o.Out)).With(linesRead)
})

// testKilledContainers needs an idle YARN, and the book at the root of hdfs.
func testKilledContainers(t *testing.T, hadoop *hadooptest.Installation, hdfs *minidfs.Cluster, same func(t *testing.T, name string, files int)) {
	// run calls kill for each attempt that stalls, and checks that Hadoop runs its task again.
	run := func(t *testing.T, name string, mapTasks int, stall []string, kill func(attemptReport) error) (mapreduce.Result[count], []attemptReport) {
		configure := func(c *configs.Config) {
			const bookSize = 175_000
			c.Job.SplitSize, c.HDFS.ConfDir, c.Job.Backups = configs.Size(bookSize/mapTasks), hdfs.ConfDir, false
		}
		o := stallOptions{In: hdfs.URL + "/book.txt", Out: hdfs.URL + "/tandem/" + name, Reports: t.TempDir(), Stall: stall}
		want := must(stalling.Run(t.Context(), tandemtest.App(t, configure), o))

		o.Out = hdfs.URL + "/hadoop/" + name
		app, ended := tandemtest.App(t, configure, onHadoop(hadoop.Mapred)), make(chan error, 1)
		var got mapreduce.Result[count]
		go func() {
			var err error
			got, err = stalling.Run(t.Context(), app, o)
			ended <- err
		}()
		killed := map[string]attemptReport{}
		for running := true; running; {
			select {
			case err := <-ended:
				if err != nil {
					t.Fatal(err)
				}
				running = false
			case <-time.After(100 * time.Millisecond):
			}
			for _, r := range o.reports() {
				if _, done := killed[r.Task]; r.Stalled && !done {
					if err := kill(r); err != nil {
						t.Fatalf("kill %+v: %v", r, err)
					}
					killed[r.Task] = r
				}
			}
		}

		reports := o.reports()
		for _, task := range stall {
			victim, struck := killed[task]
			retried := slices.ContainsFunc(reports, func(r attemptReport) bool { return r.Task == task && r.Container != victim.Container })
			if !struck || !retried {
				t.Fatalf("%s: killed %t, run again %t; the attempts were %+v", task, struck, retried, reports)
			}
			testenv.Eventually(t, "the killed attempt's processes end", func() bool { return !testenv.Alive(victim.JavaPID) && !testenv.Alive(victim.PID) })
		}
		same(t, name, mapTasks+2+1+1) // the maps' lines, the parts, reducer 0's empty file of lines, and _SUCCESS
		for _, counter := range []string{mapreduce.MapInputRecords, mapreduce.ReduceInputRecords, mapreduce.ReduceOutputRecords} {
			if got.Counters[counter] != want.Counters[counter] || want.Counters[counter] == 0 {
				t.Errorf("%s is %d on Hadoop, and %d on tandem", counter, got.Counters[counter], want.Counters[counter])
			}
		}
		return got, reports
	}

	t.Run("a map's container and a reduce's are killed", func(t *testing.T) {
		// With the application master, five maps fill all three nodes.
		result, reports := run(t, "tasks-killed", 5, []string{"map 1", "reduce 0"}, func(r attemptReport) error {
			command, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", r.JavaPID))
			if err != nil {
				return err
			}
			if !strings.Contains(string(command), "YarnChild") || !strings.Contains(string(command), r.Attempt) {
				return fmt.Errorf("the task's parent isn't its container's Java: %q", command)
			}
			return syscall.Kill(r.JavaPID, syscall.SIGKILL)
		})
		nodes := map[string]bool{}
		for _, r := range reports {
			nodes[r.Node] = true
		}
		if len(nodes) != 3 {
			t.Errorf("the tasks ran on the nodes %v, want three", nodes)
		}
		want := map[string]int64{"TOTAL_LAUNCHED_MAPS": 6, "NUM_KILLED_MAPS": 1, "TOTAL_LAUNCHED_REDUCES": 3, "NUM_KILLED_REDUCES": 1}
		if !maps.Equal(result.Attempts, want) {
			t.Errorf("the attempts are %v, want %v", result.Attempts, want)
		}
	})

	t.Run("the application master is killed", func(t *testing.T) {
		run(t, "master-killed", 2, []string{"reduce 1"}, func(r attemptReport) error {
			// An application's first container is its master.
			return hadoop.KillContainer(r.Container[:strings.LastIndexByte(r.Container, '_')] + "_000001")
		})
	})
}
