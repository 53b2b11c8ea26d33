package wire

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// A Client makes requests to a cluster's daemons with one token.
type Client struct {
	token string
	http  *http.Client
	stall time.Duration
}

// NewClient trusts only the PEM certificates in authority, which may be empty
// for a cluster on loopback. It never uses a proxy, which would see the token.
func NewClient(token string, authority []byte) *Client {
	return newClient(token, authority, stallLimit)
}

func newClient(token string, authority []byte, stall time.Duration) *Client {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: 5 * time.Second}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatientConn{conn, stall}, nil
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	return &Client{token: token, stall: stall, http: &http.Client{Transport: &http.Transport{
		DialContext:           dial,
		TLSClientConfig:       &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13},
		TLSHandshakeTimeout:   5 * time.Second,
		ResponseHeaderTimeout: 30 * time.Second,
		MaxIdleConnsPerHost:   16,
		IdleConnTimeout:       time.Minute,
		DisableCompression:    true,
	}}}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// A Refusal is a daemon's answer other than success.
type Refusal struct {
	Status  int
	Message string
	Leader  string // the leader's URL, from a job tracker that follows it
}

const leaderHeader = "Tandem-Leader"

// Write answers a request with the refusal.
func (r *Refusal) Write(w http.ResponseWriter) {
	if r.Leader != "" {
		w.Header().Set(leaderHeader, r.Leader)
	}
	http.Error(w, r.Message, r.Status)
}

func (r *Refusal) Error() string { return r.Message }

// Refuse makes the error that a Method's handler returns for a given status.
func Refuse(status int, format string, args ...any) error {
	return &Refusal{Status: status, Message: fmt.Sprintf(format, args...)}
}

// ErrNotLeader sends the caller on to another job tracker.
var ErrNotLeader = Refuse(http.StatusServiceUnavailable, "this job tracker is not the leader")

// Refused reports whether err is a Refusal with the given status.
func Refused(err error, status int) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Status == status
}

// Do makes a request and returns the body of its answer, or a *Refusal. It
// fails if the daemon stalls, whatever ctx allows.
func (c *Client) Do(ctx context.Context, method, url string, body io.Reader) (io.ReadCloser, error) {
	req, err := http.NewRequest(method, url, body)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	answer, err := c.send(req.WithContext(ctx))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	return newAnswerBody(answer, c.stall, cancel), nil
}

// Log fetches an attempt's log from its tracker.
func (c *Client) Log(ctx context.Context, attempt AttemptInfo) (string, error) {
	body, err := c.Do(ctx, http.MethodGet, attempt.URL+attempt.LogPath(), nil)
	if err != nil {
		return "", err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	return string(text), err
}

func (c *Client) send(req *http.Request) (io.ReadCloser, error) {
	req.Header.Set("Authorization", "Bearer "+c.token)
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 4<<10))
	message := strings.TrimSpace(string(text))
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") { // A job tracker takes an unknown method for a page.
		message = fmt.Sprintf("%s answered %s with a web page (%s): it is another release of tandem, or another server", req.URL.Host, req.URL.Path, resp.Status)
	}
	return nil, &Refusal{Status: resp.StatusCode, Message: message, Leader: resp.Header.Get(leaderHeader)}
}
