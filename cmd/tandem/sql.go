package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/tandem"
	"example.com/tandem/cmd/tandem/internal/console"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
)

// The shell cuts results at these sizes, unless a flag gives others.
const (
	shellRows  = 100
	shellWidth = 80
)

type sqlOptions struct {
	sqlFlags
	engine, format    string
	maxRows, maxWidth int
}

func sqlCommand() *cobra.Command {
	var options sqlOptions
	command := &cobra.Command{
		Use:   "sql [--table NAME=PATH]... [-e SQL] [-f FILE]",
		Short: "Run SQL on either engine, or open a shell for it",
		Long:  "Run statements of Spark SQL, separated by semicolons. With neither -e nor -f they come from standard input, which at a terminal opens a shell.",
		Example: `  tandem sql --table farms=farm.csv
  tandem sql --table farms=farm.csv -f questions.sql --json
  tandem sql --engine mapreduce -f report.sql --param crop=wheat --format csv`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return quietAtClosedPipe(options.run(command)) },
	}
	options.add(command)
	flags := command.Flags()
	flags.StringVar(&options.engine, "engine", report.Cached, "the `engine`: mapreduce or cached")
	flags.StringVar(&options.format, "format", "table", "the `format` of results: table, csv or json")
	flags.IntVar(&options.maxRows, "max-rows", 0, "stop each query after this `number` of rows, or 0 for never (default: 100 in the shell, else 0)")
	flags.IntVar(&options.maxWidth, "max-width", 0, "cut a table's values at this `number` of characters, or 0 for never (default: 80 in the shell, else 0)")
	suggest(command, "engine", report.MapReduce, report.Cached)
	suggest(command, "format", "table", "csv", "json")
	jobFlags(command)
	return command
}

// quietAtClosedPipe ends as SIGPIPE would have, once a reader such as head has had enough.
func quietAtClosedPipe(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == os.Stdout.Name() && errors.Is(failed, syscall.EPIPE) {
		return &exitError{errQuiet, 128 + int(syscall.SIGPIPE)}
	}
	return err
}

// check fills in the defaults that depend on other flags.
func (o *sqlOptions) check(command *cobra.Command, isShell bool) error {
	flags := command.Flags()
	o.engine, o.format = strings.ToLower(o.engine), strings.ToLower(o.format)
	if asJSON, _ := flags.GetBool("json"); asJSON && flags.Changed("format") && o.format != "json" {
		return usagef("--json and --format %s ask for different things", o.format)
	} else if asJSON || o.format == "json" {
		o.format = "json"
		_ = flags.Set("json", "true") // It fails only for an unknown flag.
	}
	if isShell && !flags.Changed("max-rows") {
		o.maxRows = shellRows
	}
	if isShell && !flags.Changed("max-width") {
		o.maxWidth = shellWidth
	}
	switch {
	case o.engine != report.MapReduce && o.engine != report.Cached:
		return usagef("--engine is mapreduce or cached, not %q", o.engine)
	case o.format != "table" && o.format != "csv" && o.format != "json":
		return usagef("--format is table, csv or json, not %q", o.format)
	case o.maxRows < 0 || o.maxWidth < 0:
		return usagef("--max-rows and --max-width can't be negative")
	case isShell && o.format == "json":
		return usagef("JSON is one document, which a shell can't print: give the statements with -e or -f")
	}
	return nil
}

func (o *sqlOptions) run(command *cobra.Command) (err error) {
	isShell := len(o.sources) == 0 && term.IsTerminal(int(os.Stdin.Fd()))
	if err := o.check(command, isShell); err != nil {
		return err
	}
	if len(o.sources) == 0 && !isShell {
		o.sources = []sqlSource{{isFile: true, value: "-"}}
	}
	c := console.Console{MaxRows: o.maxRows, Format: console.Table(command.OutOrStdout(), o.maxWidth)}
	switch o.format {
	case "csv":
		c.Format = console.CSV(command.OutOrStdout())
	case "json":
		document := console.NewJSON(command.OutOrStdout())
		c.Format, documentShown = document, true
		defer func() { err = cmp.Or(err, document.Close(err)) }()
	}
	work, err := o.read(command)
	if err != nil {
		return err
	}
	c.Parameters = work.Parameters
	kind := map[string]engine.Kind{report.Cached: engine.Cached, report.MapReduce: engine.MapReduce}[o.engine]
	return withApp(command, o.appName(command), func(app *tandem.App) (err error) {
		ctx := command.Context()
		c.Session = session.New(driver.Of(app), kind)
		defer func() { err = errors.Join(err, c.Session.Close(context.WithoutCancel(ctx))) }()
		if err := work.AddTables(ctx, c.Session); err != nil {
			return err
		}
		if isShell {
			return c.Shell(ctx, os.Stdin, os.Stderr)
		}
		return c.Run(ctx, &work.Script)
	})
}
