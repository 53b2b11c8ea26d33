package jobtracker

import (
	"errors"
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/jobtracker/internal/scheduler"
)

// helloWithin is how long a new link may take to say whose it is.
const helloWithin = 10 * time.Second

type trackerLink = wire.Link[wire.Report, wire.Orders]

// serveLink passes a task tracker's reports to the scheduler, for as long as this
// is its latest link. Orders go the other way in leader.step.
func (s *Server) serveLink(w http.ResponseWriter, r *http.Request) {
	l := s.leader.Load()
	if l == nil {
		s.notLeader().Write(w)
		return
	}
	link, err := wire.AcceptLink[wire.Report, wire.Orders](w, r)
	if err != nil {
		return
	}
	defer link.Close()
	report, err := link.ReceiveWithin(helloWithin)
	if err != nil {
		return
	}
	if err := l.join(link, report); err != nil {
		if !errors.Is(err, wire.ErrNotLeader) {
			s.log.Warn("refused a task tracker", "from", r.RemoteAddr, "error", err)
			refuse(link, err)
		}
		return
	}
	name := report.Hello.Name
	defer l.notify(func(s *scheduler.Scheduler) {
		if l.links[name] == link {
			delete(l.links, name)
			s.Unlink(name)
		}
	})
	for wanted := true; wanted; {
		report, err := link.Receive()
		if err != nil {
			return
		}
		wanted = false
		l.notify(func(s *scheduler.Scheduler) { wanted = l.links[name] == link && s.Report(name, report) })
	}
}

// refuse waits for the tracker to hang up, since closing the link would drop the reason.
func refuse(link *trackerLink, why error) {
	link.Send(wire.Orders{Refusal: why.Error()})
	defer time.AfterFunc(helloWithin, func() { _ = link.Close() }).Stop()
	for {
		if _, err := link.Receive(); err != nil {
			return
		}
	}
}

func (l *leader) join(link *trackerLink, report wire.Report) error {
	_, err := l.step(func(s *scheduler.Scheduler) error {
		if err := s.Join(report); err != nil {
			return err
		}
		if earlier := l.links[report.Hello.Name]; earlier != nil {
			_ = earlier.Close()
		}
		l.links[report.Hello.Name] = link
		return nil
	})
	return err
}
