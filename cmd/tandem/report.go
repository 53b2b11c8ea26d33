package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"example.com/tandem/compare/report"
	"example.com/tandem/configs"
	"example.com/tandem/internal/filesys"
)

// maxProjectedMachines is beyond any real cluster.
const maxProjectedMachines = 1_000_000

func reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report FILE.json",
		Short: "Render a saved report again, or project it to another size",
		Long:  "Render a report that 'tandem compare --json' or 'tandem run --json' printed. With - for the file, it is read from standard input.",
		Example: `  tandem compare yield --input farm.csv --json > yield.json
  tandem report yield.json --html yield.html
  tandem report yield.json --project-size 4TB --project-machines 20 --project-memory 64GB`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := checkReportFlags(command); err != nil {
				return err
			}
			r, err := readReport(command, args[0])
			if err != nil {
				return err
			}
			return writeReport(command, r, nil)
		},
	}
	reportFlags(command)
	return command
}

// reportFlags adds the flags that checkReportFlags and writeReport read.
func reportFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.String("html", "", "also write the report to this `file`, as one self-contained page")
	flags.String("csv", "", "also write each round's figures to this `file`")
	flags.String("project-size", "", "model the job on an input of this `size`, such as 4TB")
	flags.Int("project-machines", 0, "model the job on this `number` of machines like those measured")
	flags.String("project-memory", "", "model the job with this `size` of executor on each machine, such as 64GB")
}

// checkReportFlags finds, before a long comparison, what would stop writeReport after it.
func checkReportFlags(command *cobra.Command) error {
	if _, err := projectionTarget(command); err != nil {
		return err
	}
	return checkRenderings(command)
}

// checkRenderings makes sure of the files that --html and --csv name, where the command has those flags.
func checkRenderings(command *cobra.Command) error {
	return withFS(command, func(files *filesys.FS) error {
		taken := map[string]bool{}
		for _, flag := range []string{"html", "csv"} {
			if !command.Flags().Changed(flag) {
				continue
			}
			given, _ := command.Flags().GetString(flag)
			path, err := files.Resolve(given)
			if err != nil {
				return usagef("--%s: %w", flag, err)
			}
			if taken[path] {
				return usagef("--html and --csv both name %s", given)
			}
			taken[path] = true
			if err := checkRendering(files, path); err != nil {
				return fmt.Errorf("--%s: %w", flag, err)
			}
		}
		return nil
	})
}

// checkRendering makes sure that path can be written, and that it would overwrite nothing
// but an earlier report: naming the input, as in --csv farm.csv, is an easy mistake.
func checkRendering(files *filesys.FS, path string) error {
	switch file, err := files.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case file.Dir || file.Size < 0:
		return fmt.Errorf("%s is not a plain file", path)
	case file.Size > 0:
		old, err := files.Open(path, 0)
		if err != nil {
			return err
		}
		defer old.Close()
		start, err := io.ReadAll(io.LimitReader(old, 512))
		if err != nil {
			return err
		}
		if !report.IsRendering(start) {
			return fmt.Errorf("%s exists and isn't a report that tandem wrote: remove it, or choose another name", path)
		}
	}
	trial := errors.New("only a trial")
	if err := files.WriteWith(path, func(io.Writer) error { return trial }); !errors.Is(err, trial) {
		return err
	}
	return nil
}

// projectionTarget returns what the --project flags ask for, or nil.
func projectionTarget(command *cobra.Command) (*report.Target, error) {
	var target report.Target
	for flag, into := range map[string]*int64{"project-size": &target.Bytes, "project-memory": &target.Memory} {
		if !command.Flags().Changed(flag) {
			continue
		}
		var size configs.Size
		text, _ := command.Flags().GetString(flag)
		if err := size.UnmarshalText([]byte(text)); err != nil {
			return nil, usagef("--%s: %w", flag, err)
		}
		*into = int64(size)
		if size == 0 {
			return nil, usagef("--%s must be more than 0", flag)
		}
	}
	target.Machines, _ = command.Flags().GetInt("project-machines")
	if command.Flags().Changed("project-machines") && (target.Machines < 1 || target.Machines > maxProjectedMachines) {
		return nil, usagef("--project-machines must be from 1 to %d", maxProjectedMachines)
	}
	if target == (report.Target{}) {
		return nil, nil
	}
	return &target, nil
}

// writeReport writes the files that the flags name, and prints the report even if
// that fails, since it may have taken hours to measure. It returns failure, which is
// what went wrong in the measuring, with its own errors.
func writeReport(command *cobra.Command, r *report.Report, failure error) error {
	target, err := projectionTarget(command)
	if target != nil {
		r.ProjectTo = target
	}
	saved := saveRenderings(command, map[string]func(io.Writer) error{"html": r.WriteHTML, "csv": r.WriteCSV})
	failure = errors.Join(failure, err, saved)
	return errors.Join(failure, show(command, withFailure{r, failure}, r.WriteText))
}

// saveRenderings writes the file that each flag names, if it was given.
func saveRenderings(command *cobra.Command, byFlag map[string]func(io.Writer) error) error {
	return withFS(command, func(files *filesys.FS) (err error) {
		for flag, write := range byFlag {
			if path, _ := command.Flags().GetString(flag); path != "" {
				err = errors.Join(err, files.WriteWith(path, write))
			}
		}
		return err
	})
}

func readReport(command *cobra.Command, path string) (r *report.Report, err error) {
	err = withFS(command, func(files *filesys.FS) error {
		source := io.NopCloser(command.InOrStdin())
		if path == "-" {
			path = "standard input"
		} else if source, err = files.Open(path, 0); err != nil {
			return err
		}
		defer source.Close()
		if r, err = report.Read(source); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	return r, err
}
