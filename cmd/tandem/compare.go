package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/workloads"
)

func compareCommand() *cobra.Command {
	var options compare.Options
	command := &cobra.Command{
		Use:   "compare WORKLOAD --input PATH",
		Short: "Run a workload through both engines, and report where each round's time went",
		Example: `  tandem compare yield --input farm.csv --html report.html
  tandem compare pagerank --input edges.txt --arms all --repeat 3`,
	}
	addWorkloads(command, func(command *cobra.Command) {
		measureFlags(command, &options)
		armFlags(command, &options, compare.Arms(), "mapreduce,cached")
	}, func(command *cobra.Command, workload workloads.Workload) error {
		return measure(command, workload, options)
	})
	command.AddCommand(compareSQLCommand(), comparePySparkCommand())
	return command
}

func armFlags(command *cobra.Command, options *compare.Options, arms []string, usual string) {
	flags := command.Flags()
	flags.StringSliceVar(&options.Arms, "arms", nil, "the `arms` to run, of "+strings.Join(arms, ", ")+"; or all of those; or hadoop, for an existing cluster (default "+usual+")")
	flags.StringVar(&options.PageCache, "page-cache", "", "`cold` evicts the job's files before each round, warm leaves them (default: cold where that can be done)")
	flags.Var((*positive)(&options.Repeat), "repeat", "run each arm this `number` of times, in turns, and report the medians (default 1)")
	suggest(command, "arms", append(arms, report.Hadoop, "all")...)
	suggest(command, "page-cache", compare.Cold, compare.Warm)
}

func runCommand() *cobra.Command {
	options := compare.Options{PageCache: compare.Warm}
	var engine string
	command := &cobra.Command{
		Use:   "run WORKLOAD --input PATH",
		Short: "Run a workload on one engine",
		Example: `  tandem run wordcount --input books --output counts
  tandem run yield --input farm.csv --engine cached`,
	}
	addWorkloads(command, func(command *cobra.Command) {
		measureFlags(command, &options)
		command.Flags().StringVar(&engine, "engine", report.MapReduce, "the `engine`: mapreduce or cached")
		suggest(command, "engine", report.MapReduce, report.Cached)
	}, func(command *cobra.Command, workload workloads.Workload) error {
		engine = strings.ToLower(engine)
		if engine != report.MapReduce && engine != report.Cached {
			return usagef("--engine is mapreduce or cached, not %q", engine)
		}
		options.Arms = []string{engine}
		return measure(command, workload, options)
	})
	return command
}

func measureFlags(command *cobra.Command, options *compare.Options) {
	flags := command.Flags()
	flags.Var((*positive)(&options.Rounds), "rounds", "`number` of rounds (default 20; components runs until done, and a single-pass workload once)")
	flags.StringVar(&options.Output, "output", "", "a new `folder` for the result")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "replace an earlier job's output in --output, once the new one is whole")
	flags.BoolVar(&options.AllowEmpty, "allow-empty", false, "overwrite even if the input or the result is empty")
	workFlags(command, options)
}

// workFlags adds the flags that a workload and a script share.
func workFlags(command *cobra.Command, options *compare.Options) {
	flags := command.Flags()
	flags.StringVar(&options.WorkDir, "work-dir", "", "the `folder` for files that pass between rounds (default: a temporary one)")
	flags.BoolVar(&options.Keep, "keep", false, "leave those files in --work-dir")
	settingFlag(command, "disk-bandwidth", "job.disk_bandwidth", "emulate a slower disk on each tracker, at a `rate` such as 100MB/s")
	jobFlags(command)
	reportFlags(command)
}

func measure(command *cobra.Command, workload workloads.Workload, options compare.Options) error {
	if err := options.Check(); err != nil {
		return usagef("%w", err)
	}
	return measureWith(command, appName(command), func(app *tandem.App) (*report.Report, error) {
		return workload.Compare(command.Context(), app, options)
	})
}

func measureWith(command *cobra.Command, name string, run func(*tandem.App) (*report.Report, error)) error {
	if err := checkReportFlags(command); err != nil {
		return err
	}
	var r *report.Report
	err := withApp(command, name, func(app *tandem.App) (err error) {
		r, err = run(app)
		return err
	})
	if r == nil {
		return err
	}
	return writeReport(command, r, err)
}

// A positive is a flag that is 0 until it is given, and can't be given as 0.
type positive int

func positiveFlag(command *cobra.Command, name, usage string) *int {
	value := new(int)
	command.Flags().Var((*positive)(value), name, usage)
	return value
}

func (p *positive) Type() string   { return "int" }
func (p *positive) String() string { return strconv.Itoa(int(*p)) }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number, 1 or more")
	}
	*p = positive(n)
	return nil
}
