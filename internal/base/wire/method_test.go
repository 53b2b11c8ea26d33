package wire

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// slowOnce answers its first call only when the caller has hung up, as a busy job tracker does.
type slowOnce struct{ calls int }

func (s *slowOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	status, body := http.StatusOK, "7"
	if s.calls++; s.calls == 1 {
		<-request.Context().Done()
		status, body = http.StatusBadRequest, "context canceled"
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func TestARefusalAfterTheDeadlineIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := &Cluster{Client: NewClient("token", nil), URLs: []string{"http://127.0.0.1:1"}, Patience: time.Minute}
		cluster.http.Transport = &slowOnce{}
		if reply, err := Method[None, int]("any").Call(t.Context(), cluster, None{}); reply != 7 || err != nil {
			t.Errorf("got %d, %v", reply, err)
		}
	})
}
