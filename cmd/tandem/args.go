package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// oneOf accepts a single argument from a list.
func oneOf(what string, choices []string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(choices, args[0]) {
			return fmt.Errorf("name one %s of %s; got %q", what, strings.Join(choices, ", "), strings.Join(args, " "))
		}
		return nil
	}
}

func require(command *cobra.Command, flags ...string) {
	for _, name := range flags {
		_ = command.MarkFlagRequired(name) // It fails only for an unknown flag.
	}
}

// suggest has the shell complete a flag from a list.
func suggest(command *cobra.Command, flag string, choices ...string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // It fails only for an unknown flag.
}
