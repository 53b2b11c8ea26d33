package hadoop_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/testkit/hadooptest"
	"example.com/tandem/internal/testkit/testenv"
	"example.com/tandem/tandemtest"
	"example.com/tandem/workloads"
)

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func wantNoOutput(t *testing.T, dir string) {
	t.Helper()
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the output is there: %v", err)
	}
}

func TestTheHadoopArmAgrees_Long(t *testing.T) {
	hadoop := hadooptest.Install(t, nil)
	app := tandemtest.App(t, func(c *configs.Config) { c.Hadoop.Command = hadoop.Mapred })
	farm := write(t, "farm.csv", "district,year,crop,rain_mm,tonnes,hectares\na,2001,wheat,500,30,10\nb,2002,wheat,700,45,10\nc,2004,wheat,650,20,5\n")
	r, err := workloads.Yield{Files: workloads.Files{Paths: []string{farm}}, Crop: "wheat"}.Compare(t.Context(), app,
		compare.Options{Arms: []string{report.Cached, report.Hadoop}, Rounds: 2})
	if err != nil {
		t.Fatal(err)
	}
	if arm := r.Arms[1]; !r.Agree || arm.Name != report.Hadoop || len(arm.Rounds) != 2 ||
		arm.Rounds[1].RecordsParsed < 3 || arm.Rounds[1].Phases != (report.Phases{}) || string(arm.Answer) != string(r.Arms[0].Answer) {
		t.Errorf("agree %t, arm %+v", r.Agree, arm)
	}
}

func TestATotalOrderIsSampledOnHadoop_Long(t *testing.T) {
	sort, out := workloads.Sort{Files: workloads.Files{Paths: []string{testenv.Data(t, "11-0.txt")}}}, t.TempDir()
	sorted := func(name string, runner func(*configs.Config)) map[string]string {
		app := tandemtest.App(t, runner, func(c *configs.Config) { c.Job.SplitSize, c.Job.Reducers = 100_000, 3 })
		options := compare.Options{Arms: []string{report.MapReduce}, Output: filepath.Join(out, name)}
		must(sort.Compare(t.Context(), app, options))
		return contents(driver.Of(app).FS(), options.Output)
	}
	got, want := sorted("hadoop", onHadoop(hadooptest.Install(t, nil).Mapred)), sorted("tandem", func(*configs.Config) {})
	if !maps.Equal(got, want) || got["part-r-00002"] == "" {
		t.Errorf("Hadoop wrote %.100q\nand tandem %.100q", got, want)
	}
}

func TestTheSettingsUmaskReachesTheOutput_Long(t *testing.T) {
	app := tandemtest.App(t, onHadoop(hadooptest.Install(t, nil).Mapred), func(c *configs.Config) {
		c.Hadoop.Settings = append(c.Hadoop.Settings, "fs.permissions.umask-mode=077")
	})
	p := paths{write(t, "in.txt", "bread\n"), filepath.Join(t.TempDir(), "out")}
	must(tally.Run(t.Context(), app, p))
	for _, name := range append(must(filepath.Glob(p.Out+"/*")), p.Out) {
		if mode := must(os.Stat(name)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, mode)
		}
	}
}

func TestAFailureNamesItsLine_Long(t *testing.T) {
	app := tandemtest.App(t, onHadoop(hadooptest.Install(t, nil).Mapred))
	p := paths{write(t, "in.txt", "bread\npoison\n"), filepath.Join(t.TempDir(), "out")}
	_, err := tally.Run(t.Context(), app, p)
	wantError(t, err, "in.txt, line 2", "it can't be swallowed")
	wantNoOutput(t, p.Out)
}

func TestAnInterruptKillsHadoopsJob(t *testing.T) {
	mapred := write(t, "mapred", `#!/bin/sh
[ "$1" = job ] && echo "$@" >"$0.killed" && exit
echo 'INFO mapreduce.Job: Running job: job_1700000000000_0042' >&2
echo $$ >"$0.new" && mv "$0.new" "$0.pid"
exec sleep 600
`)
	app := tandemtest.App(t, onHadoop(mapred))
	ctx, cancel := context.WithCancel(t.Context())
	p, ended := paths{write(t, "in.txt", "bread\n"), filepath.Join(t.TempDir(), "out")}, make(chan error)
	go func() { _, err := tally.Run(ctx, app, p); ended <- err }()
	testenv.Eventually(t, "the client runs", func() bool { _, err := os.Stat(mapred + ".pid"); return err == nil })
	cancel()
	if err := errors.Join(<-ended, app.Close()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := string(must(os.ReadFile(mapred + ".killed"))); got != "job -kill job_1700000000000_0042\n" {
		t.Errorf("mapred was called with %q", got)
	}
	if testenv.Alive(must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(mapred + ".pid"))))))) {
		t.Error("the client still runs")
	}
	wantNoOutput(t, p.Out)
}

func TestWhatCannotBeCarriedOverIsRefused(t *testing.T) {
	mapred := write(t, "mapred", "#!/bin/sh\necho 'queue night is closed' >&2\nexit 5\n")
	secure := write(t, "core-site.xml", "<configuration><property><name>hadoop.security.authentication</name><value>kerberos</value></property></configuration>")
	for want, change := range map[string]func(*configs.Config){
		"hadoop.command":     func(c *configs.Config) { c.Hadoop.Command += "-missing" },
		"job.disk_bandwidth": func(c *configs.Config) { c.Job.DiskBandwidth = 1 << 30 },
		"KEY=VALUE":          func(c *configs.Config) { c.Hadoop.Settings = []string{"night"} },
		"hdfs.keytab":        func(c *configs.Config) { c.HDFS.ConfDir = filepath.Dir(secure) },
		"job.runner":         func(c *configs.Config) { c.Job.Runner = "spark" },
	} {
		config := configs.Default()
		onHadoop(mapred)(&config)
		change(&config)
		_, err := tandem.Connect(t.Context(), config)
		wantError(t, err, want)
	}

	app := tandemtest.App(t, onHadoop(mapred))
	p := paths{write(t, "in.txt", "bread\n"), filepath.Join(t.TempDir(), "out")}
	_, err := tally.Detach(t.Context(), app, p)
	wantError(t, err, "can't be detached")
	_, err = workloads.WordCount{Files: workloads.Files{Paths: []string{p.In}}}.Compare(t.Context(), app, compare.Options{})
	wantError(t, err, "the arm cached can't run on Hadoop")
	job := driver.Of(app).NewJob("a stage that has a map's name, and no role")
	job.Stages = []wire.Stage{{ID: 1, Name: "map", Kind: "map", Tasks: make([]wire.Task, 1)}}
	_, err = driver.Of(app).Run(t.Context(), job)
	wantError(t, err, "only MapReduce jobs run on Hadoop")
	_, err = tally.Run(t.Context(), app, p)
	wantError(t, err, "status 5", "queue night is closed")
	wantNoOutput(t, p.Out)
}
