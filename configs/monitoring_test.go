package configs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/task"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/clustertest"
	"example.com/tandem/internal/testkit/testenv"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func init() {
	task.Register("nothing", func(*task.Context) ([]byte, error) { return nil, nil })
}

// scrape returns the metrics of a job tracker and of a task tracker that have run a job.
func scrape(t *testing.T) (metrics []string) {
	cluster := clustertest.Start(t, 1)
	app := driver.Of(cluster.App())
	job := app.NewJob("any")
	job.Stages = []wire.Stage{{ID: 1, Kind: "nothing", Tasks: make([]wire.Task, 1)}}
	_, err := app.Run(t.Context(), job)
	must(t, err)
	for _, url := range []string{cluster.Config.Cluster.JobTrackers[0], cluster.Trackers()[0].URL} {
		body, err := wire.NewClient(cluster.Secret.Token(wire.Viewer), nil).Do(t.Context(), http.MethodGet, url+"/metrics", nil)
		must(t, err)
		text, err := io.ReadAll(body)
		must(t, err)
		must(t, body.Close())
		metrics = append(metrics, string(text))
	}
	return metrics
}

func dashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	must(t, json.Unmarshal([]byte(read(t, "monitoring/dashboard.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	return queries
}

func TestPromtoolAcceptsTheMetricsRulesAndQueries(t *testing.T) {
	if _, err := exec.LookPath("promtool"); err != nil {
		testenv.Missing(t, "promtool, of Prometheus, is not on PATH")
	}
	promtool := func(input string, args ...string) {
		command := exec.Command("promtool", args...)
		command.Stdin = strings.NewReader(input)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("promtool %v: %v\n%s", args, err, output)
		}
	}
	for _, metrics := range scrape(t) {
		promtool(metrics, "check", "metrics")
	}
	promtool("", "check", "config", "--syntax-only", "monitoring/prometheus.yaml")
	promtool("", "check", "rules", "monitoring/alerts.yaml")
	promtool("", "test", "rules", "testdata/alerts_test.yaml")

	rules, file := "groups:\n- name: dashboard\n  rules:\n", t.TempDir()+"/queries.yaml"
	for i, query := range dashboardQueries(t) {
		rules += fmt.Sprintf("  - {record: query%d, expr: %q}\n", i, query)
	}
	must(t, os.WriteFile(file, []byte(rules), 0o600))
	promtool("", "check", "rules", file)
}

func TestEveryMetricAndLabelInAQueryExists(t *testing.T) {
	queries := dashboardQueries(t)
	for _, rule := range regexp.MustCompile(`expr: (.*)`).FindAllStringSubmatch(read(t, "monitoring/alerts.yaml"), -1) {
		queries = append(queries, rule[1])
	}
	if len(queries) < 30 {
		t.Fatalf("found only the queries %q", queries)
	}
	series := strings.Split(strings.Join(scrape(t), ""), "\n")
	// A metric is a name with an underscore that isn't called. Prometheus adds cluster and job.
	selector := regexp.MustCompile(`\b([a-z]+_\w+)(\(|\{[^}]*\})?`)
	grouping, matcher := regexp.MustCompile(`by \((?:cluster,? ?)?(\w*)\)`), regexp.MustCompile(`\w+="[^"]*"`)
	for _, query := range queries {
		for _, match := range selector.FindAllStringSubmatch(query, -1) {
			name, labels := match[1], slices.DeleteFunc(matcher.FindAllString(match[2], -1), func(label string) bool {
				return strings.HasPrefix(label, "cluster=") || strings.HasPrefix(label, "job=")
			})
			if by := grouping.FindStringSubmatch(query); by != nil && by[1] != "" {
				labels = append(labels, by[1]+`="`)
			}
			if match[2] != "(" && !slices.ContainsFunc(series, func(line string) bool {
				return (strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")) &&
					!slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) })
			}) {
				t.Errorf("no daemon has %s with the labels %v, for %s", name, labels, query)
			}
		}
	}
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
