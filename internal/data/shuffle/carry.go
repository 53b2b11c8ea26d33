package shuffle

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// SendRegion writes one partition of a map output, for a shuffle that something other
// than task trackers carries.
func SendRegion(to io.Writer, mapOutput string, partition int) error {
	chunk := newChunk()
	defer freeChunk(chunk)
	if !serveRegion(to, mapOutput, partition, chunk[:chunkSize]) {
		return fmt.Errorf("partition %d of the map output %s couldn't be sent", partition, mapOutput)
	}
	return nil
}

// ReceiveRegion reads just what one SendRegion wrote, and makes of it a map output in
// which Open finds that partition.
func ReceiveRegion(from io.Reader, mapOutput string, partition int) error {
	entry := make([]byte, entrySize)
	if _, err := io.ReadFull(from, entry); err != nil {
		return err
	}
	e, err := parseExtent(entry, partition)
	err = cmp.Or(err, os.MkdirAll(filepath.Dir(mapOutput), 0o700))
	if err != nil {
		return err
	}
	file, err := os.Create(mapOutput)
	if err != nil {
		return err
	}
	e.offset = int64(partition+1) * entrySize
	e.put(entry, partition)
	_, err = file.WriteAt(entry, e.offset-entrySize)
	if err == nil {
		_, err = io.CopyN(io.NewOffsetWriter(file, e.offset), from, e.length)
	}
	return cmp.Or(err, file.Close())
}
