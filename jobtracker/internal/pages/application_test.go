package pages_test

import (
	"fmt"
	"testing"

	"example.com/tandem/cachedengine"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
)

var numbers = cachedengine.Define("numbers", func(partitions int) cachedengine.Data[int] {
	return cachedengine.FromSlice(make([]int, 1000), partitions)
})

const manyPartitions = 2000

func init() {
	// One task stands in for the thousands that would store these. They are too scattered for ranges.
	task.Register("store many", func(t *task.Context) ([]byte, error) {
		for index := 1; index < manyPartitions; index += 2 {
			t.Host.Stored(wire.Partition{Dataset: 99, Index: index}, 0, 1000)
		}
		return nil, nil
	})
}

func TestABrowserFindsWherePartitionsWere_Long(t *testing.T) {
	cluster := clustertest.Start(t, 1)
	browser, ctx := signIn(t, cluster), t.Context()
	app := cluster.App(func(c *configs.Config) { c.Job.AppName = "harvest " + markup })
	few, some := numbers.New(app, 4).Named("wheat "+markup).Cache(), numbers.New(app, 50).Persist(cachedengine.DiskOnly)
	_, _, err := few.Count(progress.Count(ctx, "round", 12, 30))
	must(t, err)
	// The newest dataset comes first, and once they have gone the last to go does.
	const many, plain, wheat = ".dataset:nth-of-type(1) ", ".dataset:nth-of-type(2) ", ".dataset:last-of-type "
	browser.Shows("#applications", "round 12 of 30")
	browser.Follow("#applications a")
	browser.Shows("h1", "harvest "+markup+" running")
	browser.Shows("#activity", "round 12 of 30")
	browser.Shows(wheat+"h3", "wheat "+markup+" stored")
	browser.Shows(wheat+".legend", "4 in memory")

	cluster.Trackers()[0].Kill()
	cluster.AddTracker()
	browser.Shows(wheat+".legend", "4 in memory until lost with its tracker")
	for _, dataset := range []cachedengine.Dataset[int]{few, some} {
		_, _, err = dataset.Count(ctx)
		must(t, err)
	}
	job := driver.Of(app).NewJob("store many")
	job.Stages = []wire.Stage{{ID: driver.Of(app).NewStage(), Kind: "store many", Tasks: make([]wire.Task, 1)}}
	job.Datasets = []wire.Dataset{{ID: 99, Name: "many", Partitions: manyPartitions}}
	_, err = driver.Of(app).Run(ctx, job)
	must(t, err)
	must(t, few.Unpersist(ctx))
	must(t, app.Close())

	browser.Shows("h1", "ended")
	browser.Shows(wheat+".legend", "4 in memory until released")
	browser.Shows(wheat+".holders tr[data-key^='tracker-1']", "lost with its tracker")
	browser.Shows(wheat+".cells li:last-child", "3 tracker-2")
	browser.Shows(plain+"h3", "numbers")
	browser.Shows(plain+".holders", "0–49")
	browser.Shows(plain+".legend", "50 on disk until the application ended")
	browser.Shows(many+".legend", "1,000 with no known copy")
	browser.Inspect("application-ended")

	browser.Follow(many + ".which a")
	browser.Shows(".pager", "of 1,000")
	browser.Click("[name=from]")
	browser.Type(fmt.Sprint(manyPartitions - 4))
	browser.Follow("#search button")
	browser.Shows("#copies tr:last-child", fmt.Sprint(manyPartitions-1))
	browser.Inspect("dataset")

	empty := cluster.App(func(c *configs.Config) { c.Job.AppName = "empty" })
	must(t, empty.Close())
	browser.Follow(`nav a[href="/applications"]`)
	browser.Shows("#applications", "harvest "+markup)
	browser.Inspect("applications")
	browser.Click("[name=q]")
	browser.Type("EMPTY")
	browser.Follow("#search button")
	if rows := browsertest.Eval[int](browser, `document.querySelectorAll("#applications a").length`); rows != 1 {
		t.Errorf("the search found %d applications", rows)
	}
	browser.Follow("#applications a")
	browser.Shows("h1", "empty ended")
	browser.Shows("main", "It has submitted no job.")
	browser.Visit(address(cluster, "/applications/never"))
	browser.Shows("main", `knows no application "never"`)
}
