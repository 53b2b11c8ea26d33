package wire

import (
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

const shortStall = 100 * time.Millisecond

func serveImpatiently(t *testing.T, handler http.HandlerFunc) *Server {
	server, err := listen("127.0.0.1:0", nil, slog.New(slog.DiscardHandler), shortStall)
	if err != nil {
		t.Fatal(err)
	}
	server.Serve(handler)
	t.Cleanup(func() { _ = server.Close() })
	return server
}

// send writes the start of a request, and no more.
func send(t *testing.T, server *Server, text string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprint(conn, text)
	return conn
}

func TestAServerHangsUpOnARequestThatStallsOrIsTooLarge(t *testing.T) {
	method := Method[string, None]("any").Handler(nil)
	const unfinished = "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n\"abc"
	for name, c := range map[string]struct {
		handler       http.Handler
		request, want string
	}{
		"a body that is read":    {method, unfinished, "400 Bad Request"},
		"a body that is refused": {Secret("s").Guard(method), unfinished, "401 Unauthorized"},
		"headers":                {method, "GET / HTTP/1.1\r\nX: " + strings.Repeat("x", 2*maxHeaders), "431 Request Header"},
	} {
		answer, err := io.ReadAll(send(t, serveImpatiently(t, c.handler.ServeHTTP), c.request))
		if !strings.Contains(string(answer), c.want) {
			t.Errorf("%s: got %q, %v", name, answer, err)
		}
	}
}

func TestAServerGivesUpOnACallerThatStopsReading(t *testing.T) {
	ended := make(chan error)
	send(t, serveImpatiently(t, func(w http.ResponseWriter, _ *http.Request) {
		_, err := io.Copy(w, rand.Reader)
		ended <- err
	}), "GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	if err := <-ended; !strings.Contains(err.Error(), "timeout") {
		t.Error(err)
	}
}

func TestASlowAnswerIsNoStall(t *testing.T) {
	server := serveImpatiently(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		_, _ = r.Body.Read(make([]byte, 1))
		time.Sleep(3 * shortStall)
		fmt.Fprint(w, "context: ", r.Context().Err())
	})
	answer, _ := io.ReadAll(send(t, server, "POST / HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: 1\r\n\r\nx"))
	if !strings.HasSuffix(string(answer), "context: <nil>") {
		t.Errorf("got %q", answer)
	}
}

func TestAClientGivesUpOnADaemonThatStalls(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprint(w, "half")
			_ = http.NewResponseController(w).Flush()
		}
		<-t.Context().Done()
	}))
	client := newClient("", nil, shortStall)
	if _, err := client.Do(t.Context(), http.MethodPut, url, rand.Reader); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("an upload ended with %v", err)
	}
	body, err := client.Do(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	if _, err := io.ReadAll(body); err == nil || !strings.Contains(err.Error(), "nothing came") {
		t.Errorf("a download ended with %v", err)
	}
}
