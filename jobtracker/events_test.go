package jobtracker_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
)

func TestALostTrackerOutlivesAFailoverAndADrainedOneIsNotLost(t *testing.T) {
	t.Parallel()
	c := layOutCluster(t, 3, 2)
	for _, d := range c.daemons[:4] {
		c.start(d)
	}
	config, err := configs.Load(c.daemons[4].Config, nil)
	must(t, err)
	running, stop := context.WithCancel(t.Context())
	drained := make(chan error, 1)
	go func() { drained <- admin.RunTaskTracker(running, config, slog.New(slog.DiscardHandler), 0) }()
	testenv.Eventually(t, "the task trackers have joined", func() bool { return len(c.status().TaskTrackers) == 2 })

	stop()
	must(t, <-drained)
	c.kill("tasktracker-1")
	testenv.Eventually(t, "both have gone", func() bool {
		return len(slices.DeleteFunc(c.status().Events, func(e wire.Event) bool { return !e.Departed() })) == 2
	})
	c.kill(c.status().Leader)

	status := c.status()
	if latest := status.Events[0]; latest.Kind != wire.LeaderElected || latest.Daemon != status.Leader {
		t.Errorf("%s leads, and the latest event is %+v", status.Leader, latest)
	}
	var text strings.Builder
	must(t, admin.WriteCluster(&text, status))
	if got := text.String(); !strings.Contains(got, "tasktracker-1  lost") || strings.Contains(got, "tasktracker-2") {
		t.Errorf("the status is:\n%s", got)
	}
}
