package wire

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnlyATokenOfTheRightRoleIsAdmitted(t *testing.T) {
	secret := Secret("one")
	url := serve(t, secret.Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), AppRole("a")))
	mac, _, _ := strings.Cut(secret.Token(Viewer), ".")
	for token, want := range map[string]int{
		secret.Token(AppRole("a")):        0,
		secret.Token(AppRole("b")):        http.StatusForbidden,
		secret.Token(Operator):            http.StatusForbidden,
		Secret("two").Token(AppRole("a")): http.StatusUnauthorized,
		mac + "." + string(AppRole("a")):  http.StatusUnauthorized,
		"":                                http.StatusUnauthorized,
	} {
		body, err := NewClient(token, nil).Do(t.Context(), http.MethodGet, url, nil)
		if err == nil {
			_ = body.Close()
		}
		if want == 0 && err != nil || want != 0 && !Refused(err, want) {
			t.Errorf("token %q: got %v, want status %d", token, err, want)
		}
	}
}

func TestABrowsersPasswordOnlyReads(t *testing.T) {
	secret := Secret("one")
	for method, want := range map[string]bool{http.MethodGet: true, http.MethodPost: false, http.MethodPut: false} {
		request := httptest.NewRequest(method, "/", nil)
		request.SetBasicAuth("anyone", secret.Token(Operator))
		if got := secret.Admit(httptest.NewRecorder(), request, Operator); got != want {
			t.Errorf("%s: admitted is %v", method, got)
		}
	}
}

func TestACallFindsTheLeader(t *testing.T) {
	double := Method[int, int]("double")
	member := func(err error) string {
		return serve(t, double.Handler(func(_ context.Context, n int) (int, error) { return 2 * n, err }))
	}
	gone := httptest.NewServer(nil)
	gone.Close()
	cluster := &Cluster{Client: NewClient("", nil), URLs: []string{gone.URL, member(ErrNotLeader), member(nil)}}
	if got, err := double.Call(t.Context(), cluster, 21); got != 42 || err != nil || cluster.Ordered()[0] != cluster.URLs[2] {
		t.Errorf("got %d, %v, and then would try %v", got, err, cluster.Ordered())
	}

	leaderless := &Cluster{Client: cluster.Client, URLs: cluster.URLs[:2], Patience: 10 * time.Millisecond}
	if _, err := double.Call(t.Context(), leaderless, 21); err == nil || !strings.Contains(err.Error(), "no job tracker") {
		t.Errorf("with no leader: %v", err)
	}
}

func TestAWebPageIsNotTakenForAMessage(t *testing.T) {
	older := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
	}))
	defer older.Close()
	_, err := FindJobs.Call(t.Context(), &Cluster{Client: NewClient("", nil), URLs: []string{older.URL}}, JobSearch{})
	if err == nil || !strings.Contains(err.Error(), "another release of tandem") {
		t.Errorf("got %v", err)
	}
}

func TestACallerThatWasStoppedTriesAgain(t *testing.T) {
	cluster, tries := &Cluster{URLs: []string{"leader"}, Patience: 10 * time.Millisecond}, 0
	err := cluster.AtLeader(t.Context(), func(string) error {
		if tries++; tries > 1 {
			return nil
		}
		time.Sleep(2 * cluster.Patience)
		return context.DeadlineExceeded
	})
	if err != nil {
		t.Error(err)
	}
}

func TestASlowReplyGetsLongerWhateverOtherCallsDo(t *testing.T) {
	nap := Method[time.Duration, None]("nap")
	cluster := &Cluster{Client: NewClient("", nil), Patience: 20 * time.Second}
	cluster.URLs = []string{serve(t, nap.Handler(func(_ context.Context, d time.Duration) (None, error) {
		time.Sleep(d)
		return None{}, nil
	}))}
	go func() {
		for t.Context().Err() == nil {
			_, _ = nap.Call(t.Context(), cluster, 10*time.Millisecond) // as the renewal of a lease does
		}
	}()
	if _, err := nap.Call(t.Context(), cluster, callDeadline(0, 0)+100*time.Millisecond); err != nil {
		t.Error(err)
	}
}

func TestALinkKeepsOrderAndNoticesSilence(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		link, err := AcceptLink[int, int](w, r)
		for n := 0; err == nil; {
			if n, err = link.Receive(); err == nil {
				link.Send(-n)
			}
		}
	}))
	link, err := DialLink[int, int](t.Context(), NewClient("", nil), url)
	if err != nil {
		t.Fatal(err)
	}
	for n := range 1000 {
		link.Send(n)
	}
	for n := range 1000 {
		if got, err := link.Receive(); got != -n || err != nil {
			t.Fatalf("message %d came back as %d, %v", n, got, err)
		}
	}
	if _, err := link.ReceiveWithin(time.Millisecond); err == nil {
		t.Error("a silent link gave a message")
	}
}

func TestAnAddressBeyondLoopbackNeedsTLS(t *testing.T) {
	if _, err := Listen("0.0.0.0:0", nil, slog.Default()); err == nil || !strings.Contains(err.Error(), "TLS") {
		t.Errorf("got %v", err)
	}
}

func TestARequestPastTheLimitIsNotSent(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was sent") }))
	cluster := &Cluster{Client: NewClient("", nil), URLs: []string{url}}
	_, err := Method[string, None]("echo").Call(t.Context(), cluster, strings.Repeat("a", MaxMessage))
	if err == nil || !strings.Contains(err.Error(), "the limit is 256 MiB") {
		t.Error(err)
	}
}
