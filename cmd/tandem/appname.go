package main

import (
	"cmp"
	"path"
	"strings"

	"github.com/spf13/cobra"
)

// appName names an application for its command and the files of code that it runs. Nothing
// else comes from the command line, since a statement, an argument or an address may hold a secret.
func appName(command *cobra.Command, scripts ...string) string {
	words := []string{command.CommandPath()}
	for _, script := range scripts {
		if name := scriptName(script); name != "" {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

func (f *sqlFlags) appName(command *cobra.Command) string {
	var files []string
	for _, source := range f.sources {
		if source.isFile {
			files = append(files, source.value)
		}
	}
	return appName(command, files...)
}

// pySparkAppName is the script's name alone, or the command's for a shell.
func pySparkAppName(command *cobra.Command, args []string) string {
	if len(args) == 0 {
		return appName(command)
	}
	return cmp.Or(scriptName(args[0]), appName(command))
}

// scriptName is the last element of a script's path. It is empty for standard input or an interpreter's flag.
func scriptName(script string) string {
	if strings.HasPrefix(script, "-") {
		return ""
	}
	return path.Base(script)
}
