package main

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/tandem/cmd/tandem/internal/lab"
	"example.com/tandem/internal/base/prose"
)

func labCommand() *cobra.Command {
	var options lab.Options
	var names []string
	var onlyScript bool
	for _, lesson := range lab.Lessons() {
		names = append(names, lesson.Name)
	}
	command := &cobra.Command{
		Use:   "lab [NAME]",
		Short: "List the lessons, or run one",
		Long: `List the lessons, or run one. A lesson poses a question, runs real jobs on a
cluster of its own on this machine, and explains what it measured. With --html
it also makes a page for a class, with pictures of that run.`,
		Example:   "  tandem lab\n  tandem lab one-job\n  tandem lab one-job --html one-job.html\n  tandem lab rounds --rows 10000000\n  tandem lab rounds --pyspark > rounds.py",
		ValidArgs: names,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && command.Flags().Changed("html") {
				return usagef("--html needs the name of a lesson, as in: tandem lab one-job --html one-job.html")
			}
			if len(args) == 0 && !onlyScript {
				return show(command, map[string]any{"lessons": lab.Lessons()}, listLessons)
			}
			if err := oneOf("lesson", names)(command, args); err != nil {
				return usagef("%w", err)
			}
			lesson := lab.Lessons()[slices.Index(names, args[0])]
			if onlyScript {
				return showScript(command, lesson)
			}
			return runLesson(command, lesson, options)
		},
	}
	command.Flags().Int64Var(&options.Rows, "rows", 0, "`number` of rows to generate (default: the lesson's own)")
	command.Flags().BoolVar(&onlyScript, "pyspark", false, "print the lesson as a PySpark script, and run nothing")
	command.Flags().String("html", "", "also write the lesson to this `file`, as one self-contained page with pictures")
	command.MarkFlagsMutuallyExclusive("rows", "pyspark")
	command.MarkFlagsMutuallyExclusive("html", "pyspark")
	return command
}

// runLesson prints the lesson even if its page can't be written.
func runLesson(command *cobra.Command, lesson lab.Lesson, options lab.Options) error {
	if err := lesson.Check(options); err != nil {
		return usagef("--rows: %w", err)
	}
	if err := checkRenderings(command); err != nil {
		return err
	}
	config, err := loadConfig(command)
	if err != nil {
		return err
	}
	options.Machine = config.TaskTracker
	result, err := lesson.Run(command.Context(), options)
	if err != nil {
		return err
	}
	failure := saveRenderings(command, map[string]func(io.Writer) error{"html": result.WriteHTML})
	return errors.Join(failure, show(command, withFailure{result, failure}, result.WriteText))
}

func showScript(command *cobra.Command, lesson lab.Lesson) error {
	script := lesson.PySpark()
	if script == "" {
		return usagef("the lesson %s has no PySpark script", lesson.Name)
	}
	return show(command, map[string]string{"pyspark": script}, func(w io.Writer) error {
		_, err := io.WriteString(w, script)
		return err
	})
}

func listLessons(w io.Writer) error {
	var rows [][]string
	for _, lesson := range lab.Lessons() {
		rows = append(rows, []string{lesson.Name, lesson.Question})
	}
	var page prose.Page
	page.Table("ll", rows)
	page.Say("Run one with: tandem lab NAME")
	return page.Print(w)
}
