package main

import (
	"io"
	"maps"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/tandem/cmd/tandem/internal/console"
	"example.com/tandem/formats"
	"example.com/tandem/internal/filesys"
)

// sqlFlags say what `sql` and `compare sql` run.
type sqlFlags struct {
	sources            []sqlSource // in the order that they were given
	tables, parameters []string
	layout             formats.TableOptions
	dateOrder          string
}

// A sqlSource is the value of one -e or -f.
type sqlSource struct {
	isFile bool
	value  string
}

func (f *sqlFlags) add(command *cobra.Command) {
	source := func(isFile bool) func(string) error {
		return func(value string) error {
			f.sources = append(f.sources, sqlSource{isFile, value})
			return nil
		}
	}
	flags := command.Flags()
	flags.FuncP("execute", "e", "run these `statements`", source(false))
	flags.FuncP("file", "f", "run the statements in this `file`, or - for standard input", source(true))
	flags.StringArrayVar(&f.tables, "table", nil, "a table, as `NAME=PATH`; the path is a file, folder or glob, whose format and types are found")
	flags.StringArrayVar(&f.parameters, "param", nil, "the string that :name stands for, as `name=value`; name:type=value gives it another type")
	numberFlags(command, &f.layout)
	flags.BoolVar(&f.layout.Header, "header", false, "the first row names the columns, whatever it looks like")
	choiceFlag(command, &f.dateOrder, "date-order", "`which` comes first in a date such as 03/04/2020: day or month (default: found from the file)", "day", "month")
	command.MarkFlagsMutuallyExclusive("header", "no-header")
}

// layoutOptions returns the flags that were given about the layout of CSV.
func (f *sqlFlags) layoutOptions() map[string]string {
	t := f.layout
	options := map[string]string{
		"separator": t.Separator, "quotes": t.Quotes, "decimal": t.Decimal, "encoding": t.Encoding, "totals": t.Totals, "dateorder": f.dateOrder,
	}
	if t.Header || t.NoHeader {
		options["header"] = strconv.FormatBool(t.Header)
	}
	maps.DeleteFunc(options, func(_, value string) bool { return value == "" })
	return options
}

// read parses all the statements, so that a late mistake is found before anything runs.
func (f *sqlFlags) read(command *cobra.Command) (work *console.Work, err error) {
	work = &console.Work{Layout: f.layoutOptions()}
	if work.Tables, err = console.Tables(f.tables); err != nil {
		return nil, usagef("--table: %w", err)
	}
	if work.Parameters, err = console.Parameters(f.parameters); err != nil {
		return nil, usagef("--param: %w", err)
	}
	for _, source := range f.sources {
		file, text, err := source.read(command)
		if err == nil {
			err = work.Add(file, string(text))
		}
		if err != nil {
			return nil, err
		}
	}
	return work, nil
}

func (s sqlSource) read(command *cobra.Command) (file string, text []byte, err error) {
	switch {
	case !s.isFile:
		return "", []byte(s.value), nil
	case s.value == "-":
		text, err = io.ReadAll(command.InOrStdin())
		return "standard input", text, err
	}
	err = withFS(command, func(files *filesys.FS) (err error) {
		text, err = files.ReadFile(s.value)
		return err
	})
	return s.value, text, err
}
