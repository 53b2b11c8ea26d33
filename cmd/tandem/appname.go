package main

import (
	"cmp"
	"path"
	"slices"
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

// streamingAppName has the program of the mapper and of the reducer, or the script that each interprets.
func streamingAppName(command *cobra.Command, args []string) string {
	var scripts []string
	for i := 1; i < len(args); i++ {
		words := strings.Fields(args[i])
		if len(words) == 0 || args[i-1] != "-mapper" && args[i-1] != "-reducer" {
			continue
		}
		if len(words) > 1 && slices.Contains([]string{".py", ".sh", ".pl", ".rb", ".js", ".R"}, path.Ext(words[1])) {
			words = words[1:]
		}
		if !strings.Contains(words[0], "=") {
			scripts = append(scripts, words[0])
		}
	}
	return appName(command, slices.Compact(scripts)...)
}

// scriptName is the last element of a script's path. It is empty for standard input or an interpreter's flag.
func scriptName(script string) string {
	if strings.HasPrefix(script, "-") {
		return ""
	}
	return path.Base(script)
}
