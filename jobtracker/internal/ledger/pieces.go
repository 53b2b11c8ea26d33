package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// MaxRecord is the most that one record of the log holds, as the raft library advises.
const MaxRecord = 512 << 10

// A pieceHeader is the first line of a record that holds a part of an encoded batch.
// A whole batch is JSON with no line break.
type pieceHeader struct{ Version, Offset, Size int }

// Split returns the records for an encoded batch, which must be logged in order. A batch
// is seldom larger than one record, but nothing bounds a winner's list of files or a
// job's list of stages.
func Split(batch []byte) [][]byte {
	if len(batch) <= MaxRecord {
		return [][]byte{batch}
	}
	var records [][]byte
	for offset := 0; offset < len(batch); {
		header := fmt.Appendf(nil, `{"Version":%d,"Offset":%d,"Size":%d}`+"\n", Version, offset, len(batch))
		end := min(offset+MaxRecord-len(header), len(batch))
		records, offset = append(records, append(header, batch[offset:end]...)), end
	}
	return records
}

// Assemble takes the log's next record. It returns the encoded batch that the record
// completes, or nil. A batch whose leader didn't log all of its pieces is dropped.
func (l *Ledger) Assemble(record []byte) ([]byte, error) {
	earlier := l.Partial
	l.Partial = nil
	line, piece, isPiece := bytes.Cut(record, []byte("\n"))
	if !isPiece {
		return record, nil
	}
	var header pieceHeader
	err := json.Unmarshal(line, &header)
	if err := refuseNewer(header.Version, err); err != nil {
		return nil, err
	}
	if header.Offset == 0 {
		earlier = make([]byte, 0, header.Size)
	}
	if header.Offset != len(earlier) {
		return nil, nil
	}
	batch := append(earlier, piece...)
	if len(batch) < header.Size {
		l.Partial = batch
		return nil, nil
	}
	return batch, nil
}
