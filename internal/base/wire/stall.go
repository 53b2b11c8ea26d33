package wire

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

// stallLimit is how long either end of a request waits for the other to send or take
// more of it. A blob may rightly take an hour, so the whole has no deadline.
const stallLimit = 15 * time.Second

// An impatientConn gives up on a peer that has stopped reading.
type impatientConn struct {
	net.Conn
	limit time.Duration
}

func (c impatientConn) Write(p []byte) (n int, err error) {
	const most = 256 << 10 // within one limit
	for n < len(p) && err == nil {
		var wrote int
		_ = c.SetWriteDeadline(time.Now().Add(c.limit)) // This fails only if Write will.
		wrote, err = c.Conn.Write(p[n:min(n+most, len(p))])
		n += wrote
	}
	return n, err
}

type impatientListener struct {
	net.Listener
	limit time.Duration
}

func (l impatientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return impatientConn{conn, l.limit}, nil
}

// impatientHandler gives up on a caller that has stopped sending its request's body.
func impatientHandler(next http.Handler, limit time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Body != http.NoBody {
			body := requestBody{r.Body, http.NewResponseController(w), limit}
			body.extend() // The server reads the rest of a body that a handler refuses.
			r = r.WithContext(r.Context())
			r.Body = body
		}
		next.ServeHTTP(w, r)
	})
}

type requestBody struct {
	io.ReadCloser
	conn  *http.ResponseController
	limit time.Duration
}

func (b requestBody) extend() {
	_ = b.conn.SetReadDeadline(time.Now().Add(b.limit)) // fails only if Read will
}

func (b requestBody) Read(p []byte) (int, error) {
	b.extend()
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		_ = b.conn.SetReadDeadline(time.Time{}) // A deadline that passed would end the request's context.
	}
	return n, err
}

// An answerBody gives up on a daemon that has stopped sending it.
type answerBody struct {
	io.ReadCloser
	limit    time.Duration
	watchdog *time.Timer
	cancel   context.CancelCauseFunc // the request
}

func newAnswerBody(body io.ReadCloser, limit time.Duration, cancel context.CancelCauseFunc) answerBody {
	watchdog := time.AfterFunc(limit, func() { cancel(fmt.Errorf("nothing came for %v", limit)) })
	watchdog.Stop()
	return answerBody{body, limit, watchdog, cancel}
}

func (b answerBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.limit)
	defer b.watchdog.Stop()
	return b.ReadCloser.Read(p)
}

func (b answerBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
