package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/sql/parse"
)

const (
	firstPrompt = "sql> "
	laterPrompt = "...> "
	helpLine    = "End a statement with ; to run it. Ctrl-C stops a query, Ctrl-D leaves, and help says more."
	help        = `SHOW TABLES;             lists the tables and views
DESCRIBE farms;          lists a table's columns
SELECT * FROM parquet.` + "`path`" + `;
                         reads files; so do csv, json and text
CACHE TABLE farms;       keeps a table in memory, on the cached engine
EXPLAIN SELECT …;        shows a query's plan; EXPLAIN ANALYZE runs and measures it
SHOW FUNCTIONS;          lists the functions; DESCRIBE FUNCTION explains one

Ctrl-C stops a query and keeps the cache, or clears what has been typed.
Up and Down recall statements. Ctrl-D, exit or quit leaves.`
)

// A shell reads statements from a terminal.
type shell struct {
	*Console
	screen  *os.File
	keys    *keyboard
	editor  *term.Terminal
	history *history
}

// Shell runs the statements that are typed at in, until Ctrl-D. Prompts, timings and errors go to screen.
func (c *Console) Shell(ctx context.Context, in, screen *os.File) (err error) {
	restore, err := readKeysAtOnce(in)
	if err != nil {
		return fmt.Errorf("setting up the terminal: %w", err)
	}
	defer func() { err = errors.Join(err, restore()) }()
	s := &shell{Console: c, screen: screen, keys: newKeyboard(ctx, in), history: openHistory(ctx)}
	s.newEditor()
	s.editor.SetBracketedPasteMode(true)
	defer s.editor.SetBracketedPasteMode(false)

	fmt.Fprintln(screen, helpLine)
	for {
		text, err := s.read(in)
		switch {
		case errors.Is(err, errInterrupted):
			fmt.Fprintln(screen, "^C")
			s.newEditor()
		case errors.Is(err, io.EOF):
			fmt.Fprintln(screen)
			return nil
		case err != nil:
			return err
		default:
			s.history.record(ctx, text)
			s.execute(ctx, text)
		}
	}
}

// newEditor starts with an empty line.
func (s *shell) newEditor() {
	s.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{s.keys, s.screen}, firstPrompt)
	s.editor.History = s.history
	s.editor.AutoCompleteCallback = insertAnyKey
}

// insertAnyKey takes over where the editor would silently drop a key of a paste that the
// terminal hasn't marked as one: a tab, and whatever follows a line's first 4,096 characters.
func insertAnyKey(line string, at int, key rune) (string, int, bool) {
	const editorsLimit = 4096
	if key == '\t' {
		key = ' '
	} else if key < ' ' || len(line) < editorsLimit || len([]rune(line)) != editorsLimit {
		return "", 0, false
	}
	return line[:at] + string(key) + line[at:], at + len(string(key)), true
}

// read returns the lines that are typed until they end in a semicolon.
func (s *shell) read(in *os.File) (string, error) {
	var text strings.Builder
	for s.editor.SetPrompt(firstPrompt); ; {
		if width, height, err := term.GetSize(int(in.Fd())); err == nil && width > 0 {
			_ = s.editor.SetSize(width, height) // If the screen is gone, so is the next line.
		}
		line, err := s.editor.ReadLine()
		if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
			return "", err
		}
		if text.Len() == 0 {
			switch strings.ToLower(strings.Trim(line, " \t;")) {
			case "":
				continue
			case "exit", "quit", `\q`:
				return "", io.EOF
			case "help", "?", `\?`:
				fmt.Fprintln(s.screen, help)
				continue
			}
		}
		text.WriteString(strings.ReplaceAll(line, lineBreak, "\n") + "\n")
		if isWhole(text.String(), line) {
			return text.String(), nil
		}
		s.editor.SetPrompt(laterPrompt)
	}
}

// isWhole reports whether text needs no further line. A long paste is scanned only where it may end.
func isWhole(text, lastLine string) bool {
	if len(text) > len(lastLine)+1 && !strings.Contains(lastLine, ";") && !strings.Contains(lastLine, "*/") {
		return false
	}
	_, rest := parse.Split(text)
	return rest == ""
}

// execute runs statements up to the first that fails or is stopped.
func (s *shell) execute(ctx context.Context, text string) {
	ctx, done := s.keys.interruptible(progress.To(ctx, s.screen))
	defer done()
	var script Script
	if err := script.Add("", text); err != nil {
		fmt.Fprintln(s.screen, err)
	}
	for _, statement := range script.Statements {
		how, err := s.run(ctx, &script, statement)
		switch {
		case err == nil:
			fmt.Fprintln(s.screen, how.summary())
			continue
		case errors.Is(context.Cause(ctx), errInterrupted):
			fmt.Fprintln(s.screen, "Stopped. Tables and the cache are kept.")
		case ctx.Err() == nil:
			fmt.Fprintln(s.screen, script.Locate(statement, err))
		}
		return
	}
}

func (o outcome) summary() string {
	took := prose.Seconds(o.took.Seconds())
	switch {
	case o.cut:
		return fmt.Sprintf("The first %s in %s. There are more; --max-rows 0 shows them all.", prose.Plural(o.rows, "row"), took)
	case o.hasColumns:
		return prose.Plural(o.rows, "row") + " in " + took
	}
	return "Done in " + took
}
