package main

import (
	"context"
	"errors"
	"math"
	"os"

	"github.com/spf13/cobra"

	"example.com/tandem"
	"example.com/tandem/cmd/tandem/internal/launcher"
	"example.com/tandem/connect"
	"example.com/tandem/internal/base/progress"
)

func pysparkCommand() *cobra.Command {
	options := connect.Options{Limits: connect.DefaultLimits()}
	options.Limits.Idle = math.MaxInt64 // The sessions end with the script, however long it pauses.
	command := &cobra.Command{
		Use:   "pyspark [SCRIPT [ARG...]]",
		Short: "Run a PySpark script on either engine, or open a Python shell",
		Long: `Run a script with the python3 on PATH, which needs PySpark's client: pip install pyspark-client.
Its sessions are tandem's, whatever master it names. All that follows SCRIPT is the script's own,
and so are standard output and the exit status. With no script, open a Python shell that has spark and sc.`,
		Example: `  tandem pyspark
  tandem pyspark --engine mapreduce wheat.py farm.csv
  tandem pyspark -- -m pytest tests`,
		RunE: func(command *cobra.Command, args []string) error { return runPySpark(command, options, args) },
	}
	command.Flags().SetInterspersed(false)
	engineFlag(command, &options.Engine)
	jobFlags(command)
	return command
}

func runPySpark(command *cobra.Command, options connect.Options, args []string) error {
	if asJSON, _ := command.Flags().GetBool("json"); asJSON {
		return usagef("standard output is the script's, so there is no --json; a flag for the script goes after its name")
	}
	documentShown = true // A --json among the script's arguments isn't ours.
	interpreter, err := launcher.Find()
	if err != nil {
		return err
	}
	if err := interpreter.ShareWithWorkers(); err != nil {
		return err
	}
	if os.Getenv("SPARK_REMOTE") != "" {
		progress.Note(command.Context(), "SPARK_REMOTE is not used: the script runs on a server of its own. To use that one, run it with python3")
	}

	// A signal stops tandem only until the script starts. Then the script decides, and may go on querying.
	signalled := command.Context()
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(signalled))
	defer cancel(nil)
	leaveSignalsToScript := context.AfterFunc(signalled, func() { cancel(context.Cause(signalled)) })
	command.SetContext(ctx)

	var status int
	err = withApp(command, pySparkAppName(command, args), func(app *tandem.App) (err error) {
		server, err := connect.Start(app, options)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		if !leaveSignalsToScript() {
			return context.Cause(signalled)
		}
		status, err = interpreter.Run(server.Address(), args)
		return err
	})
	if err == nil && status != 0 {
		return &exitError{errQuiet, status}
	}
	return err
}
