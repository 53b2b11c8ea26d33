package wire

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// Protocol changes whenever a daemon of the release before would drop something that matters.
const Protocol = "2"

const linkProtocol = "tandem-link/" + Protocol

// A Link is a long-lived, two-way stream of messages. Work is pushed over links
// because a cached round is too short to pay for a request per task.
type Link[In, Out any] struct {
	conn    io.ReadWriteCloser
	limit   io.LimitedReader
	decoder *gob.Decoder

	mu     sync.Mutex
	queue  []Out
	wake   chan struct{}
	closed chan struct{}
	close  func() error
}

// NewLink starts a link over conn, which it will close.
func NewLink[In, Out any](conn io.ReadWriteCloser) *Link[In, Out] {
	l := &Link[In, Out]{conn: conn, wake: make(chan struct{}, 1), closed: make(chan struct{})}
	l.limit.R = conn
	l.decoder = gob.NewDecoder(bufio.NewReaderSize(&l.limit, 32<<10))
	l.close = sync.OnceValue(func() error {
		close(l.closed)
		return conn.Close()
	})
	go l.write()
	return l
}

// Send queues a message, which the caller must not change afterwards. It never
// blocks, so it may be called under a lock. A failure shows in Receive.
func (l *Link[In, Out]) Send(message Out) {
	l.mu.Lock()
	l.queue = append(l.queue, message)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Link[In, Out]) write() {
	defer l.Close()
	buffer := bufio.NewWriterSize(l.conn, 32<<10)
	encoder := gob.NewEncoder(buffer)
	for {
		select {
		case <-l.closed:
			return
		case <-l.wake:
		}
		l.mu.Lock()
		batch := l.queue
		l.queue = nil
		l.mu.Unlock()
		for i := range batch {
			if encoder.Encode(&batch[i]) != nil {
				return
			}
		}
		if buffer.Flush() != nil {
			return
		}
	}
}

// Receive waits for the next message. One goroutine may call it.
func (l *Link[In, Out]) Receive() (In, error) {
	var message In
	l.limit.N = MaxMessage
	err := l.decoder.Decode(&message)
	return message, err
}

// ReceiveWithin is Receive, but closes a link that stays silent for too long.
func (l *Link[In, Out]) ReceiveWithin(silence time.Duration) (In, error) {
	defer time.AfterFunc(silence, func() { _ = l.Close() }).Stop()
	return l.Receive()
}

// Close ends the link, dropping what hasn't been written.
func (l *Link[In, Out]) Close() error { return l.close() }

// DialLink opens a link to a daemon. The context covers only the opening.
func DialLink[In, Out any](ctx context.Context, c *Client, url string) (*Link[In, Out], error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Connection", "Upgrade")
	req.Header.Set("Upgrade", linkProtocol)
	body, err := c.send(req)
	if err != nil {
		return nil, err
	}
	conn, ok := body.(io.ReadWriteCloser)
	if !ok {
		return nil, errors.Join(errors.New(url+" is not a tandem daemon"), body.Close())
	}
	return NewLink[In, Out](conn), nil
}

// AcceptLink answers DialLink. If it fails, it has refused the request.
func AcceptLink[In, Out any](w http.ResponseWriter, r *http.Request) (*Link[In, Out], error) {
	conn, err := AcceptUpgrade(w, r, linkProtocol)
	if err != nil {
		return nil, err
	}
	return NewLink[In, Out](conn), nil
}

// AcceptUpgrade takes over a request's connection for another protocol. If it
// fails, it has refused the request.
func AcceptUpgrade(w http.ResponseWriter, r *http.Request, protocol string) (net.Conn, error) {
	if r.Header.Get("Upgrade") != protocol {
		err := errors.New("this daemon speaks " + protocol + ": run the same release on every machine")
		http.Error(w, err.Error(), http.StatusUpgradeRequired)
		return nil, err
	}
	w.Header().Set("Connection", "Upgrade")
	w.Header().Set("Upgrade", protocol)
	answer := http.Response{StatusCode: http.StatusSwitchingProtocols, ProtoMajor: 1, ProtoMinor: 1, Header: w.Header()}
	// If the answer went first, the server could buffer the first byte of a quick reply.
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	if err := answer.Write(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
