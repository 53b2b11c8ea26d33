package filesys

import (
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// A client keeps the first key that it gets for dfs.encrypt.data.transfer for ever. So
// when the key is due another client takes its place, and it ends with its last open file.
type client struct {
	*hdfs.Client
	close  func() error // may be repeated
	users  atomic.Int64
	keyDue atomic.Pointer[time.Time] // nil if it has no key
}

// newClient returns a client that has one user.
func (c *connection) newClient() (_ *client, err error) {
	fresh, options := &client{}, c.options
	options.NamenodeDialFunc = c.namenodeDialer(func(reply rpcReply) {
		c.noteReply(reply)
		fresh.noteKey(reply)
	})
	if fresh.Client, err = hdfs.NewClient(options); err != nil {
		return nil, err
	}
	fresh.close = sync.OnceValue(func() error { return ignore(fresh.Close(), net.ErrClosed) })
	fresh.users.Store(1)
	return fresh, nil
}

// transferClient returns the client with which to read or write a file. The caller releases it.
func (c *connection) transferClient() (*client, error) {
	c.transferMu.Lock()
	defer c.transferMu.Unlock()
	if due := c.transfer.keyDue.Load(); due != nil && !time.Now().Before(*due) {
		fresh, err := c.newClient()
		if err != nil {
			return nil, err
		}
		c.transfer.release()
		c.transfer = fresh
	}
	c.transfer.users.Add(1)
	return c.transfer, nil
}

func (c *client) release() {
	if c.users.Add(-1) == 0 {
		_ = c.close() // Nothing depends on it now.
	}
}

// noteKey makes a new key due at half its life, which leaves room for clocks that differ.
func (c *client) noteKey(reply rpcReply) {
	const (
		keyField    = 1 // of GetDataEncryptionKeyResponseProto
		expiryField = 5 // of DataEncryptionKeyProto
	)
	if reply.method != "getDataEncryptionKey" {
		return
	}
	if key := field(reply.body, keyField); key != nil {
		expiry := time.UnixMilli(int64(number(key, expiryField)))
		c.keyDue.Store(new(time.Now().Add(time.Until(expiry) / 2)))
	}
}

// distrustKey is called when a datanode has failed. One that has restarted may have lost the key early.
func (c *client) distrustKey() {
	if c.keyDue.Load() != nil {
		c.keyDue.Store(new(time.Now()))
	}
}
