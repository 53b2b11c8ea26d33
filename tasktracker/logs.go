package tasktracker

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/tandem/internal/base/wire"
)

// A logStore is the folder of ended attempts' logs, which outlive their application.
type logStore string

// The oldest logs go when any limit is passed.
const (
	keepLogsFor  = 7 * 24 * time.Hour
	keepLogBytes = 1 << 30
	keepLogFiles = 100_000
)

const logSuffix = ".attempt.log"

func (s logStore) path(attempt string) string { return filepath.Join(string(s), attempt+logSuffix) }

func (s logStore) keep(attempt wire.AttemptID, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.path(attempt.String()), text, 0o600)
}

func (s logStore) prune(maxFiles int) {
	entries, _ := os.ReadDir(string(s)) // The folder may not exist yet.
	var logs []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), logSuffix) {
			logs = append(logs, info)
		}
	}
	slices.SortFunc(logs, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for newer, log := range logs {
		total += log.Size()
		if newer >= maxFiles || total > keepLogBytes || time.Since(log.ModTime()) > keepLogsFor {
			_ = os.Remove(filepath.Join(string(s), log.Name())) // If this fails, the next pruning tries again.
		}
	}
}
