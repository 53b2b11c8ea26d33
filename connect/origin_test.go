package connect

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/pysparktest"
)

// The script is a plain client at first, and then one as `tandem pyspark` makes it.
const askingScript = `from pyspark.sql import SparkSession
spark = SparkSession.builder.appName("Few").getOrCreate()
few = spark.sql("SELECT id FROM range(:n)", {"n": 10})
few = few.where(few.id > 2)
few.collect()
import sys; sys.path.append("../python"); import tandem_pyspark; tandem_pyspark.install()
few.count()  # password="hunter2"
numbers = spark.sparkContext.parallelize(range(10), 2).map(abs).cache()
numbers.sum()
spark.conf.set("spark.tandem.engine", "mapreduce")
(numbers
  .max())
spark.stop()
`

func TestAScriptsJobsHaveTheLinesThatAskedForThem_Long(t *testing.T) {
	client := pysparktest.Client41
	for _, variable := range client.Environment(t) { // The tasks need its Python too.
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	f := start(t, Options{})
	pysparktest.Output(t, client.Script(t, f.Address(), askingScript))
	jobs, err := wire.ListJobs.Call(t.Context(), f.cluster.Client, wire.None{})
	must(t, err)
	var got []string
	for _, job := range slices.Backward(jobs) {
		detail, err := wire.ShowJob.Call(t.Context(), f.cluster.Client, job.ID)
		must(t, err)
		if !strings.HasSuffix(job.AppName, " (Few)") {
			t.Errorf("%s is of the application %q", job.Name, job.AppName)
		}
		if q := detail.Query; q.Job == 1 {
			got = append(got, fmt.Sprintf("%s | %s | %s | %s | %t", job.Name, q.Text, q.Source, q.Near, len(q.Operators) > 0))
		}
	}
	want := []string{
		"query 1 | SELECT id FROM range(:n) |  | script.py:4 | true",
		"count at script.py:7, action 2 | SELECT id FROM range(:n) | few.count()  # password='***' |  | true",
		"sum at script.py:9, action 3 |  | numbers.sum() |  | true",
		"max at script.py:12, action 4 |  | (numbers\n  .max()) |  | true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the jobs are\n%s", strings.Join(got, "\n"))
	}
}
