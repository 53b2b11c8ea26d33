package console

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// A Script is statements that have all been parsed, from any number of texts. The zero value is empty.
type Script struct {
	Statements []syntax.Statement
	files      map[string]string // the name of each text's file, by the text
}

// Add parses a text, which may start with a byte order mark. file is "" if it came from none.
func (s *Script) Add(file, text string) error {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if s.files == nil {
		s.files = map[string]string{}
	}
	s.files[text] = file
	statements, err := parse.Script(text)
	if err != nil {
		return located{s.files[text], err}
	}
	s.Statements = append(s.Statements, statements...)
	return nil
}

// Origin returns a statement's text, and its file and line if it came from a file.
func (s *Script) Origin(statement syntax.Statement) engine.Origin {
	origin, place := engine.Origin{Text: statement.Text()}, statement.Place()
	if file := s.files[place.Text]; file != "" {
		origin.Site = fmt.Sprintf("%s:%d", filepath.Base(file), lineOf(place))
	}
	return origin
}

func lineOf(place sqlerr.Place) int { return 1 + strings.Count(place.Text[:place.Start], "\n") }

// Locate adds to a statement's error the file and the place that it is about. The place may be
// in an earlier text, which made a view. An error with no place gets the statement's.
func (s *Script) Locate(statement syntax.Statement, err error) error {
	place := statement.Place()
	if len(s.Statements) > 1 {
		err = sqlerr.At(place, err)
	}
	if mistake, ok := errors.AsType[*sqlerr.Error](err); ok && mistake.Place.Text != "" {
		place = mistake.Place
	} else if len(s.Statements) > 1 {
		err = fmt.Errorf("the statement at line %d: %w", lineOf(place), err)
	}
	return located{s.files[place.Text], err}
}

// A located error may quote a query or a value, so it spells out their control characters.
type located struct {
	file string
	error
}

func (l located) Unwrap() error { return l.error }

func (l located) Error() string {
	if l.file == "" {
		return visibleLines(l.error.Error())
	}
	return visibleLines(l.file + ": " + l.error.Error())
}

func visibleLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = prose.Visible(line)
	}
	return strings.Join(lines, "\n")
}
