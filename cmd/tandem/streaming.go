package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tandem"
	"example.com/tandem/mapreduce"
	"example.com/tandem/streaming"
)

// Hadoop Streaming's exit statuses, besides those that streaming.ExitStatus gives.
const (
	streamingUsage     = 1
	streamingBadConfig = 3
)

func streamingCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "streaming -input PATH -output DIR [-mapper COMMAND] [-reducer COMMAND] [option...]",
		Short: "Run a Hadoop Streaming job, with its arguments unchanged",
		Long: `Runs a job whose mapper and reducer are programs that read lines and print lines.
It takes the arguments of "hadoop jar hadoop-streaming.jar", and exits with its statuses.

  -input PATH             files, folders or globs; may be repeated
  -output DIR             a folder that doesn't exist yet
  -mapper, -combiner, -reducer COMMAND
                          run with no shell; the reducer may also be aggregate or NONE
  -numReduceTasks N       default 1; with 0, each map writes its own part
  -files A,B#NAME         put in each task's working folder; also -file
  -archives A.tgz#NAME    unpacked there
  -cmdenv NAME=VALUE      a variable for the scripts
  -D KEY=VALUE            a setting; also -conf FILE and -fs URL
  -partitioner, -inputformat, -outputformat CLASS
  -lazyOutput             write no empty part

docs/streaming.md lists the settings and classes.`,
		Example:            `  tandem streaming -files map.py,sum.py -input books -output counts -mapper map.py -reducer sum.py`,
		DisableFlagParsing: true,
		RunE:               runStreaming,
	}
	jobFlags(command)
	return command
}

func runStreaming(command *cobra.Command, args []string) error {
	args, err := takeOwnFlags(command, args)
	if err != nil {
		return &exitError{err, streamingUsage}
	}
	if help, _ := command.Flags().GetBool("help"); help {
		return command.Help()
	}
	job, err := streaming.Parse(args...)
	if err != nil {
		return &exitError{err, streamingUsage}
	}
	for _, note := range job.Notes() {
		fmt.Fprintln(command.ErrOrStderr(), "tandem:", note)
	}
	if _, err := loadConfig(command); err != nil {
		return &exitError{err, streamingBadConfig}
	}
	var result mapreduce.Result[string]
	err = withApp(command, streamingAppName(command, args), func(app *tandem.App) (err error) {
		result, err = job.Run(command.Context(), app)
		return err
	})
	if err != nil {
		return &exitError{err, streaming.ExitStatus(errors.Join(err, command.Context().Err()))}
	}
	counters := maps.Clone(result.Counters)
	maps.Copy(counters, result.Attempts)
	return show(command, map[string]any{"output": result.Output.Path, "counters": counters}, func(io.Writer) error {
		// Hadoop too leaves standard output alone.
		for _, name := range slices.Sorted(maps.Keys(counters)) {
			fmt.Fprintf(command.ErrOrStderr(), "%s=%d\n", name, counters[name])
		}
		_, err := fmt.Fprintln(command.ErrOrStderr(), "Output directory:", result.Output.Path)
		return err
	})
}

// takeOwnFlags sets tandem's flags, such as --config, and returns Hadoop's arguments.
func takeOwnFlags(command *cobra.Command, args []string) (hadoops []string, err error) {
	flags := command.Flags()
	flags.AddFlagSet(command.InheritedFlags())
	var own []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		switch flag := flags.Lookup(strings.TrimPrefix(name, "--")); {
		case name == "-help" || name == "-info" || name == "-h":
			own = append(own, "--help")
		case flag == nil || !strings.HasPrefix(name, "--"):
			hadoops = append(hadoops, args[i])
		case hasValue || flag.NoOptDefVal != "" || i+1 == len(args):
			own = append(own, args[i])
		default:
			own = append(own, args[i], args[i+1])
			i++
		}
	}
	return hadoops, flags.Parse(own)
}
