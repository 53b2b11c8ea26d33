package systemtest

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
)

func TestOnlyTokensOpenPortsAndNoSecretGetsOut_Long(t *testing.T) {
	t.Parallel()
	c := startCluster(t, 1, patient...)
	app := c.connect(t)
	undisturbed(t, app, c.newPlan(t, 2, 2, 0))
	jobs, err := wire.ListJobs.Call(t.Context(), c.client, wire.None{})
	must(t, err)
	job, id := c.job(t, jobs[0].ID), driver.Of(app).ID()
	attempt := job.Attempts[0]

	secret := wire.Secret(strings.TrimSpace(readFile(t, filepath.Join(c.dir, "secret"))))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(readFile(t, c.config.Cluster.AuthorityFile)))
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	defer client.CloseIdleConnections()
	shown := map[string]string{} // all that has been seen, by where
	ask := func(m *machine, route, token string) int {
		method, path, _ := strings.Cut(route, " ")
		request, err := http.NewRequestWithContext(t.Context(), method, m.URL+path, strings.NewReader("{}"))
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		answer, err := client.Do(request)
		must(t, err)
		defer answer.Body.Close()
		text, err := io.ReadAll(answer.Body)
		must(t, err)
		shown[m.Name+" "+route] += fmt.Sprint(answer.Header, string(text))
		return answer.StatusCode
	}

	// An access is routes that need a role. A token is all that its reads need, on a follower too.
	type access struct {
		role   wire.Role
		reads  []string
		others []string
	}
	both := []access{
		{wire.Viewer, []string{"GET /metrics", "GET /healthz"}, []string{"GET /anything"}},
		{wire.Operator, []string{"GET /debug/pprof/heap", "GET /debug/pprof/goroutine?debug=2"}, []string{"GET /debug/pprof/cmdline"}},
	}
	for _, m := range c.machines() {
		accesses := []access{
			{wire.Viewer, []string{"GET " + attempt.LogPath()}, nil},
			{wire.Operator, []string{"GET /debug/pprof/profile?seconds=1"}, nil},
			{wire.AppRole(id), nil, []string{"POST /v1/shuffle/" + string(id), "GET " + wire.ResultPath(id, wire.AttemptID{Job: job.ID})}},
		}
		if slices.Contains(c.jobTrackers, m) {
			page := "GET /jobs/" + string(job.ID)
			accesses = []access{
				{wire.Viewer, []string{"GET /", "GET /jobs", page, page + "/" + attempt.Name, "GET /applications/" + string(id), "GET /assets/live.js"}, nil},
				{wire.Operator, nil, []string{wire.RunJob.Pattern(), "PUT " + wire.BlobPath(id, "x")}},
				{wire.Daemon, nil, []string{"GET /v1/raft", "GET " + wire.LinkPath}},
			}
		}
		for _, a := range append(accesses, both...) {
			lesser := wire.AppRole("another")
			if a.role != wire.Viewer {
				lesser = wire.Viewer
			}
			for _, route := range slices.Concat(a.reads, a.others) {
				for token, want := range map[string]int{"": 401, wire.Secret("another cluster's").Token(a.role): 401, secret.Token(lesser): 403} {
					if status := ask(m, route, token); status != want {
						t.Errorf("%s, %s with the token %q: status %d, want %d", m.Name, route, token, status, want)
					}
				}
			}
			for _, route := range a.reads {
				testenv.Eventually(t, m.Name+" answers "+route, func() bool { return ask(m, route, secret.Token(a.role)) == http.StatusOK })
			}
		}
		// The port that was tried is the only one: the daemon's executors have none either.
		listening := regexp.MustCompile(`(?m)^ *\d+: \S+ \S+ 0A `)
		sockets := readFile(t, fmt.Sprintf("/proc/%d/net/tcp", m.pid.Load()))
		sockets6, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/tcp6", m.pid.Load())) // a kernel may have no IPv6
		if ports := listening.FindAllString(sockets+string(sockets6), -1); len(ports) != 1 {
			t.Errorf("%s listens on %q", m.Name, ports)
		}
		shown[m.Name+"'s log"] = readFile(t, m.log)
	}
	executor := c.tasks.since(0)[0].Executor
	shown["an executor's start"] = readFile(t, fmt.Sprintf("/proc/%d/environ", executor)) + readFile(t, fmt.Sprintf("/proc/%d/cmdline", executor))

	secrets := []string{string(secret)}
	for _, role := range []wire.Role{wire.Daemon, wire.Operator, wire.Viewer, wire.AppRole(id)} {
		signature, _, _ := strings.Cut(secret.Token(role), ".")
		secrets = append(secrets, signature)
	}
	keys, _ := filepath.Glob(filepath.Join(c.dir, "*.key"))
	for _, key := range keys {
		secrets = append(secrets, strings.Split(readFile(t, key), "\n")[1])
	}
	for where, text := range shown {
		if text == "" || slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) }) {
			t.Errorf("%s is empty or has a secret: %q", where, text)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}
