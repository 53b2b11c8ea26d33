package compare

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/wire"
)

func TestRosterFollowsTheTrackers(t *testing.T) {
	// A tracker is a letter, and a capital once it has restarted.
	trackers := func(letters string) (list []wire.Tracker) {
		for _, letter := range strings.Split(letters, "") {
			list = append(list, wire.Tracker{Name: strings.ToLower(letter), Boot: letter, Slots: 2})
		}
		return list
	}
	left, lost := wire.Event{Kind: wire.TrackerLeft, Daemon: "b"}, wire.Event{Kind: wire.TrackerOutOfReach, Daemon: "b"}
	work := []wire.LostWork{{Tracker: "b", Attempts: 7, Retried: 3, Outputs: 9, Remade: 4, Rebuilt: 5}}
	for name, c := range map[string]struct {
		looks    []string // after "ab"
		cluster  wire.ClusterInfo
		lostWork []wire.LostWork // at each look
		want     string          // each look's slots, and then each change
	}{
		"steady":                     {looks: []string{"ab"}, want: "4"},
		"lost":                       {looks: []string{"a", "a"}, lostWork: work, want: "4 2, b lost in 1 leaving 2 {6 8 10}"},
		"lost after it once drained": {[]string{"a"}, wire.ClusterInfo{Lost: []wire.Event{lost}, Events: []wire.Event{left}}, nil, "4, b lost in 1 leaving 2 {0 0 0}"},
		"left":                       {[]string{"a"}, wire.ClusterInfo{Events: []wire.Event{left}}, nil, "4, b drained in 1 leaving 2 {0 0 0}"},
		"draining":                   {[]string{"a"}, wire.ClusterInfo{TaskTrackers: []wire.TrackerInfo{{Name: "b", Draining: true}}}, nil, "4, b drained in 1 leaving 2 {0 0 0}"},
		"hung":                       {[]string{"ab"}, wire.ClusterInfo{TaskTrackers: []wire.TrackerInfo{{Name: "b"}}}, work, "4, b silent in 1 leaving 4 {3 4 5}"},
		"joined":                     {looks: []string{"ab", "abc"}, want: "4 6, c joined in 2 leaving 6 {0 0 0}"},
		"replaced":                   {looks: []string{"ac"}, want: "6, b lost in 1 leaving 2 {0 0 0}, c joined in 1 leaving 4 {0 0 0}"},
		"restarted":                  {looks: []string{"aB"}, lostWork: work, want: "4, b lost in 1 leaving 2 {3 4 5}, b came-back in 1 leaving 4 {0 0 0}"},
	} {
		r := roster{working: trackers("ab")}
		var slots []string
		for i, look := range c.looks {
			fate := func(tracker string) report.ChangeKind { return fateOf(c.cluster, tracker) }
			slots = append(slots, fmt.Sprint(r.update(trackers(look), c.lostWork, fate, report.TrackerChange{Round: i + 1})))
		}
		got := strings.Join(slots, " ")
		for _, change := range r.changes {
			got += fmt.Sprintf(", %s %s in %d leaving %d %v", change.Tracker, change.Kind, change.Round, change.Slots, change.Redone)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
