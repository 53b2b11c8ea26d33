package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tandem/formats"
)

// choiceFlag adds a flag that takes one of some words. A point or a comma may stand for its name.
func choiceFlag(command *cobra.Command, chosen *string, name, usage string, choices ...string) {
	command.Flags().Func(name, usage, func(word string) error {
		*chosen = cmp.Or(map[string]string{".": "point", ",": "comma"}[word], strings.ToLower(word))
		if word != "" && !slices.Contains(choices, *chosen) {
			return errors.New("it must be " + strings.Join(choices, " or "))
		}
		return nil
	})
	suggest(command, name, choices...)
}

func textFlags(command *cobra.Command, table *formats.TableOptions) {
	command.Flags().StringVar(&table.Encoding, "encoding", "", "the text's character `encoding`, such as windows-1252 (default: UTF-8)")
	suggest(command, "encoding", "utf-8", "windows-1252", "iso-8859-15", "macintosh", "shift_jis", "gbk", "utf-16le")
}

func tableFlags(command *cobra.Command, table *formats.TableOptions) {
	textFlags(command, table)
	command.Flags().StringVar(&table.Separator, "separator", "", "between cells: comma, semicolon, tab, space, hive or the `character` (default: found from the file)")
	suggest(command, "separator", "comma", "semicolon", "tab", "space", "hive")
	choiceFlag(command, &table.Decimal, "decimal", "the decimal `mark`: point or comma (default: found from the file)", "point", "comma")
	choiceFlag(command, &table.Quotes, "quotes",
		"`how` a quote is written in a quoted cell: double or backslash; none if quotes are plain text (default: found from the file)", "double", "backslash", "none")
}

// numberFlags are for tables whose numbers can be added up.
func numberFlags(command *cobra.Command, table *formats.TableOptions) {
	tableFlags(command, table)
	command.Flags().BoolVar(&table.NoHeader, "no-header", false, "the first row is data, whatever it looks like")
	choiceFlag(command, &table.Totals, "totals", "`what` to do with rows labelled Total: skip or keep (default: skip them if they add up the others)", "skip", "keep")
}

func farmFlags(command *cobra.Command, table *formats.TableOptions) {
	numberFlags(command, table)
	command.Flags().StringToStringVar(&table.Columns, "columns", nil, "the header's `names` for columns, as in rain_mm=ANNUAL,tonnes=Production")
}

func numericFlags(command *cobra.Command, table *formats.TableOptions, pick string) {
	numberFlags(command, table)
	command.Flags().BoolVar(&table.Header, "header", false, "the first row names the columns, though it is all numbers")
	command.Flags().StringVar(&table.Pick, "features", "", pick+", by number or name, as in 1-4 (default: all that hold numbers)")
}
