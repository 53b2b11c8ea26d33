package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tandem"
	"example.com/tandem/cmd/tandem/internal/sqlcompare"
	"example.com/tandem/compare"
	"example.com/tandem/compare/report"
)

func compareSQLCommand() *cobra.Command {
	var (
		statements sqlFlags
		options    compare.Options
	)
	command := &cobra.Command{
		Use:     "sql [--table NAME=PATH]... -f FILE",
		Short:   "Run SQL through each engine, check the answers, and report where each query's time went",
		Example: "  tandem compare sql --table farms=farm.csv -f questions.sql --html report.html",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := checkScriptFlags(command, compare.Script{}, options); err != nil {
				return err
			}
			work, err := statements.read(command)
			if err != nil {
				return err
			}
			return measureWith(command, statements.appName(command), func(app *tandem.App) (*report.Report, error) {
				return sqlcompare.Compare(command.Context(), app, work, options)
			})
		},
	}
	statements.add(command)
	command.MarkFlagsOneRequired("file", "execute")
	scriptFlags(command, &options, "all")
	return command
}

// scriptFlags adds those of compare's flags that suit rounds which differ from one another.
func scriptFlags(command *cobra.Command, options *compare.Options, usualArms string) {
	armFlags(command, options, compare.ScriptArms(), usualArms)
	workFlags(command, options)
	command.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = strings.HasPrefix(flag.Name, "project-") })
}

func checkScriptFlags(command *cobra.Command, script compare.Script, options compare.Options) error {
	if _, err := script.Resolve(options); err != nil {
		return usagef("%w", err)
	}
	if target, _ := projectionTarget(command); target != nil {
		return usagef("a projection takes rounds to be alike, and a script's aren't")
	}
	return nil
}
