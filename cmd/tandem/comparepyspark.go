package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/tandem"
	"example.com/tandem/cmd/tandem/internal/launcher"
	"example.com/tandem/cmd/tandem/internal/pycompare"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
	"example.com/tandem/internal/base/progress"
)

func comparePySparkCommand() *cobra.Command {
	options := compare.Options{}
	command := &cobra.Command{
		Use:   "pyspark [flags] SCRIPT [ARG...]",
		Short: "Run a PySpark script through each engine, check the results, and report where each action's time went",
		Long: `Run a script once for each arm, as 'tandem pyspark' does. Each action is a round, labelled with its line.
What the script prints goes to standard error, once. Each run starts from the same files, and the
last one's are kept. All that follows SCRIPT is the script's own, so give these flags before it.`,
		Example: `  tandem compare pyspark wheat.py farm.csv
  tandem compare pyspark --arms all --repeat 3 --html report.html wheat.py farm.csv`,
		RunE: func(command *cobra.Command, args []string) error { return comparePySpark(command, options, args) },
	}
	command.Flags().SetInterspersed(false)
	scriptFlags(command, &options, "mapreduce,cached")
	command.Flags().Lookup("arms").Usage = "the `arms` to run, of " + strings.Join(pycompare.Script().Arms, ", ") + "; or all of those (default mapreduce,cached)"
	return command
}

func comparePySpark(command *cobra.Command, options compare.Options, args []string) error {
	asJSON, _ := command.Flags().GetBool("json")
	documentShown = !asJSON // A --json among the script's arguments isn't ours.
	if len(args) == 0 {
		return usagef("name the script to compare")
	}
	if len(options.Arms) == 0 {
		options.Arms = []string{report.MapReduce, report.Cached}
	}
	if err := checkScriptFlags(command, pycompare.Script(), options); err != nil {
		return err
	}
	for _, arg := range args[1:] {
		if name, isFlag := strings.CutPrefix(arg, "--"); isFlag && command.Flags().Lookup(strings.Split(name, "=")[0]) != nil {
			progress.Note(command.Context(), arg+" goes to the script, since it follows the script's name")
		}
	}
	interpreter, err := launcher.Find()
	if err == nil {
		err = interpreter.ShareWithWorkers()
	}
	if err != nil {
		return err
	}
	return measureWith(command, appName(command, args[0]), func(app *tandem.App) (*report.Report, error) {
		return pycompare.Compare(command.Context(), app, interpreter, args, options)
	})
}
