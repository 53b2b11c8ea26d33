package formats

import (
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/data/table"
)

// TableOptions settle what a table doesn't show by itself. The zero value finds
// the separator, quoting, header and decimal separator from the first rows, and fails
// where they are ambiguous.
type TableOptions struct {
	// Separator is "comma", "semicolon", "tab", "|", "space" or "hive", or the
	// character itself. "space" is any run of spaces and tabs, and "hive" is \x01.
	Separator string
	// Decimal is the decimal separator: "point" or "comma", or the character itself.
	Decimal string
	// Quotes is "double" if a quote within a quoted cell is written twice, "backslash"
	// if it is written \", or "none" if quotes are text like any other.
	Quotes string
	// Encoding is the character encoding, as Input.Encoding takes it.
	Encoding string
	// DateLayout is the one form of time.Time cells, as time.Parse takes it.
	DateLayout string
	// Comment starts the lines that aren't part of the table, such as "#". Put
	// spaces between several: "# %".
	Comment string
	// Totals is "skip" or "keep", for the rows with a label such as "Total", and a last
	// row that is a sum. By default they are skipped if they clearly add up the other rows.
	Totals string

	// Columns maps a field's column name to the one in the header.
	Columns map[string]string
	// Unused names fields to leave zero. Their columns may be absent or malformed.
	Unused []string
	// Pick chooses the columns of a row that is a slice, by number from 1 or by
	// name: "1-4", "2,5,weight", or "target|2" for the first of those that is there.
	// By default it is all but those that hold words, ids or dates.
	Pick string

	// Header says that there is a header, even if its names are numbers.
	Header bool
	// NoHeader says that the first row is data, whatever it looks like.
	NoHeader bool
	// AnyHeader reads by position under a header that lacks the fields' names.
	AnyHeader bool
	// Ragged lets rows differ in length. A slice then has all of its row's cells,
	// and a struct ignores those that it has no field for.
	Ragged bool
}

// Optional is a cell that may be missing, in which case Valid is false. It is missing
// if it is empty or \N or, unless T is text, NA, N/A or NULL.
//
//	type Optional[T any] struct {
//		Value T
//		Valid bool
//	}
type Optional[T any] = table.Optional[T]

// Table reads CSV and its kin. T is a slice, for a table whose width is known only
// when it is read, or a struct. A cell fills a string, number, bool, time.Time or
// encoding.TextUnmarshaler, or an Optional of one.
//
// Under a header, a field takes the column with its name, whatever the letter case,
// spaces and punctuation. With none, fields take the columns in order. Tags adjust that:
//
//	Rain  float64  `table:"rain_mm"`            // another name
//	Area  float64  `table:"hectares|area"`      // the first of these that is there
//	Wet   bool     `table:"irrigated,optional"` // the column may be absent
//	_     struct{} `table:"district"`           // holds the place of a column that isn't read
//	Yield float64  `table:"-"`                  // not a column
func Table[T any](options TableOptions, paths ...string) Input[T] {
	return Input[T](records.Table[T](table.Options(options), paths))
}
