package replica

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/jobtracker/internal/ledger"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type member struct {
	*Replica
	options Options
	port    *wire.Server
}

func newMember(t *testing.T, name string) *member {
	log := slog.New(slog.DiscardHandler)
	port, err := wire.Listen("127.0.0.1:0", nil, log)
	must(t, err)
	m := &member{port: port, options: Options{
		Self: wire.Member{Name: name, URL: port.URL}, Dir: t.TempDir(), Log: log, Applied: func(ledger.Entry) {},
	}}
	t.Cleanup(func() { m.stop(t) })
	return m
}

func (m *member) start(t *testing.T, founders ...*member) {
	for _, founder := range founders {
		m.options.Founders = append(m.options.Founders, founder.options.Self)
	}
	var err error
	m.Replica, err = Start(m.options)
	must(t, err)
	m.port.Serve(m.Handler())
}

func (m *member) stop(t *testing.T) {
	_ = m.port.Close() // perhaps for the second time
	if m.Replica != nil {
		must(t, m.Close())
		m.Replica = nil
	}
}

func (m *member) hasApp(id wire.AppID) (has bool) {
	m.View(func(l *ledger.Ledger) { has = l.Apps[id] != nil })
	return has
}

// elected returns the member that takes over, with its term and ledger.
func elected(t *testing.T, members ...*member) (leader *member, term uint64, state *ledger.Ledger) {
	testenv.Eventually(t, "one leads", func() bool {
		for _, m := range members {
			var err error
			if m.Replica != nil {
				if term, state, err = m.TakeOver(); err == nil {
					leader = m
					return true
				}
			}
		}
		return false
	})
	return leader, term, state
}

func open(id string) []ledger.Entry { return []ledger.Entry{{Open: &wire.App{ID: wire.AppID(id)}}} }

func TestF38ANewLeaderKnowsAllThatWasAccepted(t *testing.T) {
	t.Parallel()
	group := []*member{newMember(t, "a"), newMember(t, "b"), newMember(t, "c")}
	slow := make([]atomic.Bool, len(group))
	for i, m := range group {
		m.options.Applied = func(ledger.Entry) {
			if slow[i].Load() {
				time.Sleep(250 * time.Millisecond)
			}
		}
		m.start(t, group...)
	}
	first, term, _ := elected(t, group...)
	for i, m := range group {
		slow[i].Store(m != first)
	}
	for i := range 10 {
		must(t, first.Append(term, open(fmt.Sprint("app", i))))
	}
	first.stop(t)
	if _, _, state := elected(t, group...); len(state.Apps) != 10 {
		t.Errorf("the new leader knows %d of 10 applications", len(state.Apps))
	}
}

func TestEntriesOfAnEarlierTermAreRefused(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	m.start(t, m)
	_, term, _ := elected(t, m)
	if err := m.Append(term-1, open("stale")); !errors.Is(err, errStaleTerm) || m.hasApp("stale") {
		t.Errorf("got %v", err)
	}
}

func TestASnapshotTrimsTheLogAndBringsUpANewMember(t *testing.T) {
	t.Parallel()
	a, b, stranger := newMember(t, "a"), newMember(t, "b"), newMember(t, "stranger")
	a.start(t, a)
	_, term, _ := elected(t, a)
	for i := range trailingLogs + 10 {
		must(t, a.Append(term, open(fmt.Sprint("app", i))))
	}
	must(t, a.Append(term, []ledger.Entry{{Open: &wire.App{ID: "large", Settings: make([]byte, snapshotBytes)}}, {Retire: "large"}}))
	testenv.Eventually(t, "the log is trimmed", func() bool {
		first, err := a.store.FirstIndex()
		return err == nil && first > 10
	})

	stranger.start(t, stranger)
	if err := a.Add(stranger.options.Self); err == nil || !strings.Contains(err.Error(), "already has a log") {
		t.Errorf("adding a member of another group gave %v", err)
	}
	b.start(t, a)
	must(t, a.Add(b.options.Self))
	testenv.Eventually(t, "the new member has the first application", func() bool { return b.hasApp("app0") })

	a.stop(t)
	must(t, os.RemoveAll(filepath.Join(a.options.Dir, "snapshots")))
	if _, err := Start(a.options); err == nil || !strings.Contains(err.Error(), "a snapshot in "+a.options.Dir+" is damaged") {
		t.Errorf("a start with a trimmed log and no snapshot gave %v", err)
	}
}

func TestABlankMemberIsNotAddedUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	a, b, c := newMember(t, "a"), newMember(t, "b"), newMember(t, "c")
	for _, m := range []*member{a, b, c} {
		m.start(t, a, b, c)
	}
	testenv.Eventually(t, "all have joined", func() bool { return len(a.Members())+len(b.Members())+len(c.Members()) == 9 })
	c.stop(t)
	leader, _, _ := elected(t, a, b)
	moved := newMember(t, "c") // at another address, where no one calls it
	moved.start(t)
	if err := leader.Add(moved.options.Self); err == nil || !strings.Contains(err.Error(), "member remove c") {
		t.Errorf("got %v", err)
	}
}

func TestANewerLogStopsTheMember(t *testing.T) {
	t.Parallel()
	m := newMember(t, "a")
	m.start(t, m)
	elected(t, m)
	must(t, m.raft.Apply([]byte(`{"Version":4,"Entries":"in a new form"}`), 0).Error())
	if err := <-m.Failed(); !errors.Is(err, ledger.ErrNewer) {
		t.Errorf("got %v", err)
	}
	if _, _, err := m.TakeOver(); !errors.Is(err, ledger.ErrNewer) {
		t.Errorf("it could still lead: %v", err)
	}
}
