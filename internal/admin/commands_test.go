package admin_test

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	task.Register("fail", func(*task.Context) ([]byte, error) {
		fmt.Println("about to \x1b[2Jfail")
		return nil, errors.New("no wheat")
	})
	task.Register("wait", func(t *task.Context) ([]byte, error) {
		<-t.Done()
		return nil, nil
	})
	task.Register("pass", func(*task.Context) ([]byte, error) { return nil, nil })
	tandem.Init()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type program struct {
	*testing.T
	path string
}

// expect runs a command, and returns its output, which must match a pattern.
func (p program) expect(status int, pattern string, args ...string) []byte {
	p.Helper()
	command := exec.Command(p.path, args...)
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).Match(output) {
		p.Fatalf("tandem %q: want status %d and %q, got %v and:\n%s", args, status, pattern, command.ProcessState, output)
	}
	return output
}

// up returns once the cluster is ready, with the processes of its daemons.
func (p program) up(dir string) (*exec.Cmd, []int) {
	command := exec.Command(p.path, "cluster", "up", dir)
	output, err := command.StdoutPipe()
	must(p.T, err)
	logs, err := os.Create(filepath.Join(p.TempDir(), "logs"))
	must(p.T, err)
	defer logs.Close()
	command.Stderr = logs
	must(p.T, command.Start())
	p.Cleanup(func() { _ = command.Process.Kill() })
	_, err = bufio.NewReader(output).ReadString('\n')
	must(p.T, err)
	testenv.Eventually(p.T, "it names the password's file", func() bool {
		logged, _ := os.ReadFile(logs.Name())
		return strings.Contains(string(logged), "The password is in "+filepath.Join(dir, "viewer.token"))
	})
	return command, testenv.Children(command.Process.Pid)
}

func TestAnOperatorsCommands_Long(t *testing.T) {
	p := program{t, filepath.Join(t.TempDir(), "tandem")}
	if output, err := exec.Command("go", "build", "-o", p.path, "example.com/tandem/cmd/tandem").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	dir := filepath.Join(t.TempDir(), `a "cluster": #1`)
	p.expect(2, "1, 3 or 5", "cluster", "init", dir, "--jobtrackers", "2")
	p.expect(2, "not a machine's name", "cluster", "init", dir, "--tasktracker-hosts", "node1:7200")
	p.expect(1, "tasktracker-1 at https://node1:7200 couldn't reach jobtracker-1", "cluster", "init", dir, "--tasktracker-hosts", "node1")
	p.expect(2, "no cluster is configured", "job", "list")
	p.expect(1, "holds no cluster", "cluster", "up", dir)
	p.expect(0, "tasktracker-2", "cluster", "init", dir, "--jobtrackers", "3", "--tasktrackers", "2")
	p.expect(1, "already holds a cluster", "cluster", "init", dir)

	up, daemons := p.up(dir)
	p.expect(1, "address already in use", "cluster", "up", dir)
	t.Setenv("TANDEM_CONFIG", filepath.Join(dir, "client.yaml"))
	var status struct {
		Leader       string `json:"leader"`
		TaskTrackers []any  `json:"tasktrackers"`
	}
	must(t, json.Unmarshal(p.expect(0, "", "cluster", "status", "--json"), &status))
	if !strings.HasPrefix(status.Leader, "jobtracker-") || len(status.TaskTrackers) != 2 || len(daemons) != 5 {
		t.Errorf("with processes %v the status is %+v", daemons, status)
	}

	config, err := configs.Load("", nil)
	must(t, err)
	connected, err := tandem.Connect(t.Context(), config)
	must(t, err)
	app := driver.Of(connected)
	passing := app.NewJob("passing")
	passing.Stages = []wire.Stage{{ID: 3, Kind: "pass", Tasks: make([]wire.Task, 1)}}
	_, err = app.Run(t.Context(), passing)
	must(t, err)
	failing, waiting := app.NewJob("a\tname\x1b[2J"), app.NewJob("waiting")
	failing.Stages = []wire.Stage{{ID: 1, Name: "map", Kind: "fail", Tasks: make([]wire.Task, 1)}}
	waiting.Stages = []wire.Stage{{ID: 2, Kind: "wait", Tasks: make([]wire.Task, 1)}}
	if _, err := app.Run(t.Context(), failing); err == nil {
		t.Fatal("the job succeeded")
	}
	must(t, app.Detach(t.Context(), waiting))
	must(t, app.Close())
	p.expect(0, `running +0/1 .* waiting\n.* failed +0/1 .* a\\tname\\x1b\[2J\n.* passing\n$`, "job", "list")
	p.expect(0, `^.*\n.* failed .*\n$`, "job", "list", "WHEAT", "--state", "failed", "--application", string(app.ID()))
	p.expect(0, "No job that the cluster remembers matches", "job", "list", "wheat", "--state", "running")
	p.expect(2, "choose from running", "job", "list", "--state", "lost")
	p.expect(0, `(?s)map +0/1 +4 +0 +4 +0 .*task 0 of map failed 4 times.*no wheat`, "job", "show", string(failing.ID))
	p.expect(0, `^(== \S+ on tasktracker-\d: failed\nabout to \\x1b\[2Jfail\n.*no wheat\n\n?){4}$`, "job", "logs", string(failing.ID))
	p.expect(1, "no attempt", "job", "logs", string(failing.ID), "other")
	p.expect(1, `(?s)"error": \{\s+"message": "job \S+ failed: .*no wheat.*"state": "failed"`, "job", "wait", "--json", string(failing.ID))
	p.expect(0, "succeeded", "job", "wait", string(passing.ID))
	p.expect(1, "knows no job", "job", "wait", "other")
	var waited strings.Builder
	wait := exec.Command(p.path, "job", "wait", string(waiting.ID))
	wait.Stderr = &waited
	must(t, wait.Start())
	p.expect(0, "running", "job", "show", string(waiting.ID))
	p.expect(0, "killed", "job", "kill", string(waiting.ID))
	if _ = wait.Wait(); wait.ProcessState.ExitCode() != 1 || !strings.Contains(waited.String(), "was killed") {
		t.Errorf("job wait ended with %v and %q", wait.ProcessState, &waited)
	}
	p.expect(1, "knows no job", "job", "kill", "other")
	script := filepath.Join(t.TempDir(), "report.sql")
	must(t, os.WriteFile(script, []byte("SELECT :word"), 0o600))
	p.expect(0, "sesame", "sql", "-f", script, "--param", "word=sesame", "-e", "SELECT 'sesame'")

	must(t, up.Process.Signal(os.Interrupt))
	must(t, up.Wait())
	if slices.ContainsFunc(daemons, testenv.Alive) {
		t.Error("a daemon outlived cluster up")
	}
	up, daemons = p.up(dir)
	p.expect(0, `"ended_applications": \[\s+\{\s+"id": \S+\s+"name": "tandem sql report.sql",\s+"state": "ended"`, "cluster", "status", "--json")
	p.expect(0, `killed .* waiting\n.* failed `, "job", "list")
	must(t, up.Process.Signal(syscall.SIGKILL))
	_ = up.Wait()
	testenv.Eventually(t, "the daemons have stopped by themselves", func() bool { return !slices.ContainsFunc(daemons, testenv.Alive) })
}

func TestALayoutForNamedHosts(t *testing.T) {
	dir := t.TempDir()
	daemons, err := admin.Init(dir, admin.Hosts{JobTrackers: []string{"head.example"}, TaskTrackers: []string{"192.0.2.1", "2001:db8::1"}})
	must(t, err)
	more, err := admin.Extend(dir, admin.Hosts{JobTrackers: []string{"head.example"}, TaskTrackers: []string{"192.0.2.1"}})
	must(t, err)
	var got []string
	for _, d := range append(daemons, more...) {
		config, err := configs.Load(d.Config, nil)
		must(t, err)
		credentials, err := config.Cluster.Credentials()
		must(t, err)
		verify(t, credentials.Certificate, credentials.Authority, d.URL)
		got = append(got, fmt.Sprint(d.Name, " ", d.URL, " ", config.JobTracker.Members))
	}
	members := "[jobtracker-1=https://head.example:7100]"
	if want := []string{
		"jobtracker-1 https://head.example:7100 " + members, "tasktracker-1 https://192.0.2.1:7200 []", "tasktracker-2 https://[2001:db8::1]:7200 []",
		"jobtracker-2 https://head.example:7101 " + members, "tasktracker-3 https://192.0.2.1:7201 []",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", file.Name(), info.Mode(), err)
		}
	}
}

func verify(t *testing.T, certificate *tls.Certificate, authority []byte, address string) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	parsed, err := url.Parse(address)
	must(t, err)
	_, err = certificate.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: parsed.Hostname()})
	must(t, err)
}

func TestInitReplacesNoFile(t *testing.T) {
	dir := t.TempDir()
	theirs := filepath.Join(dir, "secret")
	must(t, os.WriteFile(theirs, []byte("a recipe"), 0o600))
	_, err := admin.Init(dir, admin.Hosts{JobTrackers: []string{admin.Loopback}})
	files, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(theirs); !errors.Is(err, os.ErrExist) || len(files) != 1 || string(content) != "a recipe" {
		t.Errorf("got %v, with %v in the folder", err, files)
	}
}
