package replica

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/raft"

	"example.com/tandem/internal/base/wire"
)

// Path is where members connect to each other.
const Path = "/v1/raft"

const protocol = "tandem-raft/1"

// statusHeader holds the status of the member that opens a connection.
const statusHeader = "Tandem-Status"

// answerWithin is short, so that a peer that was cut off is tried afresh soon after it returns.
const answerWithin = 2 * time.Second

// streams is the raft.StreamLayer. Its connections are upgraded requests to the
// job trackers' one port, so they have that port's TLS and need a daemon's token.
type streams struct {
	self     wire.Member
	status   func() status
	token    string
	tls      *tls.Config
	accepted chan net.Conn
	open     context.Context // ends every connection with it
	close    context.CancelFunc
}

func newStreams(o Options, status func() status) *streams {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(o.Authority)
	s := &streams{
		self: o.Self, status: status, token: o.Token, accepted: make(chan net.Conn),
		tls: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13},
	}
	s.open, s.close = context.WithCancel(context.Background())
	return s
}

func (s *streams) Dial(address raft.ServerAddress, timeout time.Duration) (net.Conn, error) {
	own, url := s.status(), string(address)
	if own.Phase != joined {
		return nil, errors.New("this member hasn't joined its group")
	}
	told, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(s.open, min(timeout, answerWithin))
	defer cancel()
	request, err := http.NewRequest(http.MethodGet, url+Path, nil)
	if err != nil {
		return nil, err
	}
	dial := (&net.Dialer{}).DialContext
	if request.URL.Scheme == "https" {
		dial = (&tls.Dialer{Config: s.tls}).DialContext
	}
	conn, err := dial(ctx, "tcp", request.URL.Host)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Connection": {"Upgrade"}, "Upgrade": {protocol}, statusHeader: {string(told)}}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	// The peer says nothing more until it is asked, so the buffer takes none of raft's bytes.
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusSwitchingProtocols {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	keep()
	return s.closeWithStreams(conn), nil
}

func (s *streams) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := wire.AcceptUpgrade(w, r, protocol)
	if err != nil {
		return
	}
	select {
	case s.accepted <- s.closeWithStreams(conn):
	case <-s.open.Done():
	}
}

func (s *streams) Accept() (net.Conn, error) {
	select {
	case conn := <-s.accepted:
		return conn, nil
	case <-s.open.Done():
		return nil, net.ErrClosed
	}
}

func (s *streams) Close() error {
	s.close()
	return nil
}

func (s *streams) Addr() net.Addr { return address(s.self.URL) }

type address string

func (a address) Network() string { return "tcp" }
func (a address) String() string  { return string(a) }

// closeWithStreams returns conn, which will be closed when the streams are.
func (s *streams) closeWithStreams(conn net.Conn) net.Conn {
	return watchedConn{conn, context.AfterFunc(s.open, func() { _ = conn.Close() })}
}

type watchedConn struct {
	net.Conn
	stopWatching func() bool
}

func (c watchedConn) Close() error {
	c.stopWatching()
	return c.Conn.Close()
}
