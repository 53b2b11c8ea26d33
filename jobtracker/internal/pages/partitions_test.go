package pages

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

func TestApplicationPagesSayWhatIsNotKnown(t *testing.T) {
	began := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	ended := wire.AppInfo{State: wire.AppEnded, AppActivity: wire.AppActivity{Opened: began}, Ended: began.Add(time.Minute)}
	busy := ended
	busy.Submitted, busy.Datasets = 30, 2
	lapsed := ended
	lapsed.State = wire.AppLapsed
	for _, c := range []struct {
		app       wire.AppDetail
		want, not string
	}{
		{wire.AppDetail{AppInfo: ended, TookOver: began}, "It has persisted no dataset", "took over"},
		{wire.AppDetail{AppInfo: busy, TookOver: began}, "took over at 2 Jan 03:04:05", "persisted no dataset"},
		{wire.AppDetail{AppInfo: busy}, "2 datasets, of which the leader lists none", "took over"},
		{wire.AppDetail{AppInfo: busy}, "remembers none of its 30 jobs", "submitted no job"},
		{wire.AppDetail{AppInfo: lapsed}, "its driver fell silent", "data-live"},
		{wire.AppDetail{AppInfo: wire.AppInfo{State: wire.AppEnded}, TookOver: began}, "are no longer known", "It has"},
		{wire.AppDetail{AppInfo: wire.AppInfo{State: wire.AppRunning}, Recovering: true}, "still hearing", "It has"},
	} {
		leader := http.NewServeMux()
		answer(leader, wire.ShowApp, c.app, nil)
		answer(leader, wire.FindJobs, nil, nil)
		server := httptest.NewServer(leader)
		got := httptest.NewRecorder()
		Handler(&wire.Cluster{Client: wire.NewClient("", nil), URLs: []string{server.URL}}).ServeHTTP(got, httptest.NewRequest(http.MethodGet, "/applications/app", nil))
		server.Close()
		if html := got.Body.String(); !strings.Contains(html, c.want) || strings.Contains(html, c.not) {
			t.Errorf("want %q and not %q, got:\n%s", c.want, c.not, html)
		}
	}
}

func TestEachPartitionIsDrawnByItsLatestCopy(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	d := drawDataset("app", wire.DatasetDetail{Dataset: wire.Dataset{Partitions: 4}, Copies: []wire.Copies{
		{Tracker: "a", Fate: wire.Held, Sizes: map[int]int64{0: 1}},
		{Tracker: "b", Fate: wire.Held, OnDisk: true, Sizes: map[int]int64{0: 2, 1: 2}},
		{Tracker: "b", Fate: wire.Evicted, Gone: at(2), Sizes: map[int]int64{2: 3}},
		{Tracker: "c", Fate: wire.LostWithTracker, Gone: at(1), Sizes: map[int]int64{1: 4, 2: 4}},
	}}, 3)
	var got []string
	for _, cell := range d.Cells {
		got = append(got, fmt.Sprint(cell.State(), " ", cell.Size))
	}
	got = append(got, fmt.Sprintln(d.Summary(), d.StoredAgain, len(d.Lanes), d.OmittedLanes))
	if want := "in memory 1|on disk 2|in memory until evicted 3|with no known copy 0|partly stored 1 3 1\n"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAStripShowsEachSetsShareOfAColumn(t *testing.T) {
	s := newStrip(100 * maxColumns)
	var half []int
	for index := range 50 {
		half = append(half, 100+index)
	}
	got := s.stack(half) + " " + s.stack([]int{199, s.partitions - 1})
	if want := "M1 0.500h1v0.500h-1z M1 0.420h1v0.080h-1zM119 0.920h1v0.080h-1z"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := strings.Join(ranges([]int{0, 1, 2, 3, 7, 9, 10}), ", "); got != "0–3, 7, 9–10" {
		t.Errorf("got %s", got)
	}
}
