package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tandem"
	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/connect"
	"example.com/tandem/dataframe"
)

func connectCommand() *cobra.Command {
	var certificateFile, keyFile string
	options := connect.Options{Limits: connect.DefaultLimits()}
	command := &cobra.Command{
		Use:   "connect",
		Short: "Serve PySpark's scripts and notebooks, by Spark Connect",
		Long: `Serve Spark Connect until interrupted. Once it is ready, the first line on standard output is
the address for SPARK_REMOTE. The address has a token, with which a client can read and write
every file that you can, so keep it secret.`,
		Example: `  tandem connect --port 15002
  tandem connect --host lab.example.org --certificate-file lab.pem --key-file lab.key`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if l := options.Limits; options.Port < 0 || options.Port > 65535 {
				return usagef("--port is from 1 to 65535, or 0 for a free one")
			} else if l.Message <= 0 || l.Sessions <= 0 || l.Operations <= 0 || l.Artifacts <= 0 || l.Idle <= 0 || l.Reattach <= 0 {
				return usagef("a limit or a timeout must be more than 0")
			}
			if certificateFile != "" {
				certificate, err := tls.LoadX509KeyPair(certificateFile, keyFile)
				if err != nil {
					return fmt.Errorf("--certificate-file and --key-file: %w", err)
				}
				options.Certificate = &certificate
			}
			return withApp(command, appName(command), func(app *tandem.App) error { return serveConnect(command, app, options) })
		},
	}
	engineFlag(command, &options.Engine)
	flags, limits := command.Flags(), &options.Limits
	flags.StringVar(&options.Host, "host", "localhost", "`name` or address to listen on; one beyond loopback needs TLS")
	flags.IntVar(&options.Port, "port", 0, "`port` to listen on (default: a free one)")
	flags.StringVar(&certificateFile, "certificate-file", "", "PEM `file` with the server's certificate, which turns on TLS")
	flags.StringVar(&keyFile, "key-file", "", "PEM `file` with the certificate's key")
	command.MarkFlagsRequiredTogether("certificate-file", "key-file")
	sizeFlag(command, &limits.Message, "max-message", "largest `size` of a request")
	sizeFlag(command, &limits.Artifacts, "max-local-data", "`size` of the local data that one session may send")
	flags.IntVar(&limits.Sessions, "max-sessions", limits.Sessions, "`number` of sessions that may be open")
	flags.IntVar(&limits.Operations, "max-operations", limits.Operations, "`number` of one session's queries that may be running or half read")
	flags.DurationVar(&limits.Idle, "idle-timeout", limits.Idle, "`time` for which a session lasts with no call")
	flags.DurationVar(&limits.Reattach, "reattach-timeout", limits.Reattach, "`time` for which a query goes on after its client has gone")
	jobFlags(command)
	return command
}

func serveConnect(command *cobra.Command, app *tandem.App, options connect.Options) (err error) {
	server, err := connect.Start(app, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	err = show(command, map[string]string{"address": server.Address()}, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, server.Address())
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(command.ErrOrStderr(), "Give that address to PySpark, in quotes, as SPARK_REMOTE. Ctrl-C stops the server.")
	<-command.Context().Done()
	return nil
}

// engineFlag adds --engine to a command that runs DataFrames.
func engineFlag(command *cobra.Command, engine *dataframe.Engine) {
	engines := map[string]dataframe.Engine{report.Cached: dataframe.Cached, report.MapReduce: dataframe.MapReduce}
	command.Flags().Func("engine", "the `engine`: mapreduce or cached (default cached)", func(name string) error {
		chosen, ok := engines[strings.ToLower(name)]
		if !ok {
			return errors.New("it must be mapreduce or cached")
		}
		*engine = chosen
		return nil
	})
	suggest(command, "engine", report.MapReduce, report.Cached)
}

// sizeFlag adds a flag whose default is what size holds.
func sizeFlag(command *cobra.Command, size *configs.Size, name, usage string) {
	command.Flags().Func(name, fmt.Sprintf("%s (default %s)", usage, size), func(text string) error { return size.UnmarshalText([]byte(text)) })
}
