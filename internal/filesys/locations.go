package filesys

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/colinmarc/hdfs/v2"
)

// locateSplits fills in Hosts, from the middle of each split's longest span.
// They are only a preference, so a failure leaves them empty.
func (f *FS) locateSplits(splits []Split) {
	for i, split := range splits {
		span := slices.MaxFunc(split.Spans, func(a, b Span) int { return cmp.Compare(a.Length, b.Length) })
		authority, name, remote := cutHDFS(span.File.Path)
		if !remote || span.Length == 0 {
			continue
		}
		if s, err := f.clusters.get(authority, name); err == nil {
			splits[i].Hosts = s.locator.hosts(s.options, name, span.Start+span.Length/2)
		}
	}
}

// A locator finds which datanodes hold a byte. The client doesn't say, but it
// tries each in turn, so a client whose dialer only takes notes finds out. This
// needs no more than reading does, whereas WebHDFS has its own address and login.
type locator struct {
	mu     sync.Mutex
	client *hdfs.Client
	tried  []string

	// One call tells of all a file's blocks, and serves while the offsets asked for rise.
	file   *hdfs.FileReader
	name   string
	offset int64
}

var errOnlyLooking = errors.New("only looking")

func (l *locator) hosts(options hdfs.ClientOptions, name string, offset int64) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	if l.client == nil {
		options.DatanodeDialFunc = func(_ context.Context, _, address string) (net.Conn, error) {
			l.tried = append(l.tried, address)
			return nil, errOnlyLooking
		}
		if l.client, err = hdfs.NewClient(options); err != nil {
			return nil
		}
	}
	if l.file == nil || l.name != name || offset <= l.offset {
		// To open a file in an encryption zone, the client would call the key server.
		if info, err := l.client.Stat(name); err != nil || refuseEncoded(info) != nil {
			return nil
		}
		if l.file, err = l.client.Open(name); err != nil {
			return nil
		}
	}
	l.name, l.offset, l.tried = name, offset, nil
	if _, err := l.file.Seek(offset, io.SeekStart); err == nil {
		_, _ = l.file.Read(make([]byte, 1)) // fails, once it has tried them all
	}
	slices.Sort(l.tried)
	return l.tried
}

func (l *locator) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.client == nil {
		return nil
	}
	return ignore(l.client.Close(), net.ErrClosed)
}
