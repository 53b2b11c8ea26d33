package wire

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// A Server is a daemon's HTTP port.
type Server struct {
	URL      string
	listener net.Listener
	http     http.Server
	stall    time.Duration
}

// maxHeaders is all that a caller without a token can make a daemon hold. It leaves
// room for the cookies that a browser has from other servers on the host.
const maxHeaders = 64 << 10

// Listen binds address. A nil certificate is allowed on loopback alone, because
// tokens and data would otherwise cross the network in the clear.
func Listen(address string, certificate *tls.Certificate, log *slog.Logger) (*Server, error) {
	return listen(address, certificate, log, stallLimit)
}

func listen(address string, certificate *tls.Certificate, log *slog.Logger, stall time.Duration) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + listener.Addr().String(), listener: impatientListener{listener, stall}, stall: stall}
	s.http.MaxHeaderBytes = maxHeaders
	s.http.ReadHeaderTimeout = 10 * time.Second
	s.http.IdleTimeout = 2 * time.Minute
	s.http.ErrorLog = slog.NewLogLogger(log.Handler(), slog.LevelDebug)
	if certificate != nil {
		s.URL = "https://" + listener.Addr().String()
		s.listener = tls.NewListener(s.listener, &tls.Config{
			Certificates: []tls.Certificate{*certificate}, MinVersion: tls.VersionTLS13,
		})
	} else if tcp, ok := listener.Addr().(*net.TCPAddr); !ok || !tcp.IP.IsLoopback() {
		_ = listener.Close()
		return nil, fmt.Errorf("listen on %s: an address beyond loopback needs a TLS certificate", address)
	}
	return s, nil
}

// Serve answers requests, in the background, until Close.
func (s *Server) Serve(handler http.Handler) {
	s.http.Handler = impatientHandler(handler, s.stall)
	go func() { _ = s.http.Serve(s.listener) }()
}

// Close ends the server and its connections, except those that became links.
func (s *Server) Close() error {
	err := s.http.Close()
	_ = s.listener.Close() // in case Serve never ran
	return err
}
