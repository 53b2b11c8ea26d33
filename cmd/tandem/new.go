package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/tandem/cmd/tandem/internal/scaffold"
)

func newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a project of your own",
		Long: `Write a Go module into DIR, with a MapReduce job, a cached query, a comparison, tests and
sample data. It has its own copy of tandem, and needs only Go to build.`,
		Example: "  tandem new myjob",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] == "" {
				return usagef("name a folder")
			}
			if err := scaffold.Write(args[0]); err != nil {
				return err
			}
			return show(command, map[string]string{"dir": args[0]}, func(w io.Writer) error {
				_, err := fmt.Fprintf(w, "Wrote a project in %s. There, 'go run .' runs it and 'go test' tests it.\n", args[0])
				return err
			})
		},
	}
}
