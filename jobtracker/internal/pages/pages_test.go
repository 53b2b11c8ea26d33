package pages

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

func TestPagesAtTheEdges(t *testing.T) {
	began := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	large := wire.JobDetail{
		JobInfo: wire.JobInfo{ID: "large", App: "gone", State: wire.Failed, Failure: "no luck", Submitted: began, Ended: began.Add(time.Hour)},
		Stages:  []wire.StageInfo{{ID: 2, Name: "map", Tasks: 9000, Needs: []wire.StageID{1}}}, Omitted: 4000,
	}
	gone := httptest.NewServer(nil)
	gone.Close()
	for i := range 250 {
		large.Attempts = append(large.Attempts, wire.AttemptInfo{Name: fmt.Sprint("a", i), Stage: 2, Task: i, Tracker: "lost", URL: gone.URL, Start: began})
	}
	leader := http.NewServeMux()
	answer(leader, wire.ShowCluster, wire.ClusterInfo{}, wire.ErrNotLeader)
	answer(leader, wire.ListJobs, []wire.JobInfo{large.JobInfo}, nil)
	answer(leader, wire.ShowJob, large, nil)
	server := httptest.NewServer(leader)
	defer server.Close()
	site := Handler(&wire.Cluster{Client: wire.NewClient("", nil), URLs: []string{server.URL}})

	for _, c := range []struct {
		path   string
		status int
		want   string
	}{
		{"/", 503, "<main data-live>"},
		{"/nowhere", 404, "no such page"},
		{"/jobs/large", 200, "no luck"},
		{"/jobs/large", 200, "leave out 4,000\u00a0attempts"},
		{"/jobs/large?page=2", 200, "101 to 200 of 250"},
		{"/jobs/large?page=99999999999999999999", 200, "201 to 250 of 250"},
		{"/jobs/large?page=-1", 200, "1 to 100 of 250"},
		{"/jobs/large/a7", 200, "The log is on lost"},
		{"/jobs/large/a250", 404, "no such attempt"},
	} {
		got := httptest.NewRecorder()
		site.ServeHTTP(got, httptest.NewRequest(http.MethodGet, c.path, nil))
		if got.Code != c.status || !strings.Contains(got.Body.String(), c.want) {
			t.Errorf("%s: want status %d and %q, got %d:\n%.2000s", c.path, c.status, c.want, got.Code, got.Body)
		}
	}
}

func answer[Request, Reply any](mux *http.ServeMux, method wire.Method[Request, Reply], reply Reply, err error) {
	mux.Handle(method.Pattern(), method.Handler(func(context.Context, Request) (Reply, error) { return reply, err }))
}

func TestTicksFallOnRoundTimes(t *testing.T) {
	for span, want := range map[time.Duration]time.Duration{
		time.Millisecond: 500 * time.Microsecond, 730 * time.Millisecond: 200 * time.Millisecond, 3 * time.Minute: 50 * time.Second,
		25 * time.Minute: 10 * time.Minute, 11 * time.Hour: 5 * time.Hour,
	} {
		if got := tickStep(span); got != want {
			t.Errorf("%v has a tick every %v, want %v", span, got, want)
		}
	}
}
