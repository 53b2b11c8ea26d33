package main

import (
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"example.com/tandem/internal/base/version"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this program",
		Example: "  tandem version",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			about := map[string]string{"version": version.String(), "go": runtime.Version(), "platform": runtime.GOOS + "/" + runtime.GOARCH}
			return show(command, about, func(w io.Writer) error {
				_, err := fmt.Fprintln(w, "tandem", about["version"], about["go"], about["platform"])
				return err
			})
		},
	}
}
