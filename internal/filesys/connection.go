package filesys

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// A connection is an FS's own, to one HDFS cluster.
type connection struct {
	root     string // hdfs://authority
	options  hdfs.ClientOptions
	client   *client // for all but a file's content
	defaults hdfs.ServerDefaults
	mounts   mountTable
	*health

	amendments     amendments
	excluded       excludedNodes
	pendingStorage sync.Map     // see storageConn
	datanodeDials  atomic.Int64 // see hdfsReader.readFast
	locator        locator

	transferMu sync.Mutex
	transfer   *client // for content; the same as client until its key is due
}

// connect waits only briefly for a lone namenode unless it is known to exist, since its address may be wrong.
func connect(authority string, conf hadoopConf, options Options, h *health, known bool) (_ *connection, err error) {
	c := &connection{root: hdfsScheme + authority, mounts: conf.mountTable(authority), health: h}
	if c.options, err = login(conf, options); err != nil {
		return nil, fmt.Errorf("%s: %w", c.root, err)
	}
	addresses := conf.nameservice(authority)
	lone := len(addresses) == 0
	if lone {
		addresses = []string{authority}
	}
	// The client skips an entry for 5 s after any failure. With spare entries,
	// a connection that was merely dropped is replaced at once.
	c.options.Addresses = slices.Repeat(addresses, 3)
	c.options.NamenodeDialFunc = c.namenodeDialer(h.noteReply)
	c.options.DatanodeDialFunc = c.dialDatanode

	h.noteDial()
	h.addUsers(1)
	start := time.Now()
	var refusal error
	err = h.retry(func() error {
		err := c.greet()
		if err != nil && lone && !known && time.Since(start) > leastPatience {
			refusal, err = err, nil
		}
		return err
	})
	if err = errors.Join(err, refusal); err != nil {
		c.logout()
		// This is all that the client makes of a namenode that turns the connection away.
		if err.Error() == "unexpected sequence number" && c.options.KerberosClient == nil {
			err = errors.New("it turned us away; if it uses Kerberos, set HADOOP_CONF_DIR to its configuration")
		}
		return nil, fmt.Errorf("can't reach HDFS at %s: %w", c.root, explainRemote(err))
	}
	c.transfer = c.client
	c.client.users.Add(1)
	return c, nil
}

// greet also shows that a namenode is there, is active and lets us in.
func (c *connection) greet() (err error) {
	if c.client, err = c.newClient(); err != nil {
		return err
	}
	if c.defaults, err = c.client.ServerDefaults(); err != nil {
		c.client.release()
	}
	return err
}

func (c *connection) namenodeDialer(observe func(rpcReply)) func(context.Context, string, string) (net.Conn, error) {
	return func(_ context.Context, network, address string) (net.Conn, error) {
		c.noteDial()
		conn, err := dial(c.waiting, network, address, errNamenodeLost)
		if err != nil {
			return nil, err
		}
		return &rpcConn{Conn: conn, amendments: &c.amendments, observe: observe}, nil
	}
}

func (c *connection) dialDatanode(ctx context.Context, network, address string) (net.Conn, error) {
	c.datanodeDials.Add(1)
	conn, err := dial(ctx, network, address, errDatanodeLost)
	if err != nil {
		return nil, err
	}
	return storageConn{conn, &c.pendingStorage}, nil
}

func (c *connection) logout() {
	c.addUsers(-1)
	if c.options.KerberosClient != nil {
		c.options.KerberosClient.Destroy()
	}
}

func (c *connection) close() error {
	defer c.logout()
	c.transferMu.Lock()
	defer c.transferMu.Unlock()
	return errors.Join(c.client.close(), c.transfer.close(), c.locator.close())
}
