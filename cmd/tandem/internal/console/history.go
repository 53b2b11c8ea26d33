package console

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/tandem/internal/base/progress"
)

const (
	// lineBreak stands for the end of a line in a recalled statement, since the editor has one line.
	lineBreak = "␤"
	// The history keeps this many statements, and none longer than longestEntry bytes.
	historyEntries = 1000
	longestEntry   = 64 << 10
)

// A history is the statements that have been entered, in this run and earlier ones. Its file is
// plain text, with a line for each, and several shells may add to it at once.
type history struct {
	path    string   // "" if it isn't kept
	entries []string // the oldest first
}

func openHistory(ctx context.Context) *history {
	path, chosen := os.LookupEnv("TANDEM_SQL_HISTORY")
	if home, err := os.UserHomeDir(); !chosen && err == nil {
		path = filepath.Join(home, ".tandem_sql_history")
	}
	h := &history{path: path}
	if path != "" {
		h.giveUpAt(ctx, h.load())
	}
	return h
}

func (h *history) load() error {
	text, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	h.entries = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if err != nil || len(h.entries) < 2*historyEntries {
		return err
	}
	h.entries = h.entries[len(h.entries)-historyEntries:]
	return h.write(os.O_TRUNC, strings.Join(h.entries, "\n"))
}

// record adds a statement, unless it repeats the last one.
func (h *history) record(ctx context.Context, text string) {
	entry := strings.ReplaceAll(strings.TrimSpace(text), "\n", lineBreak)
	if len(entry) > longestEntry || h.Len() > 0 && h.At(0) == entry {
		return
	}
	h.entries = append(h.entries, entry)
	if h.path != "" {
		h.giveUpAt(ctx, h.write(os.O_APPEND, entry))
	}
}

// write keeps the file private, since a statement may hold a secret.
func (h *history) write(mode int, lines string) error {
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		err = file.Chmod(0o600)
	}
	if err == nil {
		_, err = file.WriteString(lines + "\n")
	}
	return errors.Join(err, file.Close())
}

func (h *history) giveUpAt(ctx context.Context, err error) {
	if err != nil {
		progress.Note(ctx, "the history won't be saved: "+err.Error())
		h.path = ""
	}
}

// Add ignores the editor's single lines, since record takes whole statements.
func (*history) Add(string) {}

func (h *history) Len() int { return len(h.entries) }

// At counts back from the newest entry.
func (h *history) At(i int) string { return h.entries[len(h.entries)-1-i] }
