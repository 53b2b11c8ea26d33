package minidfs

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Serve lends the cluster to the process that calls Attach on the other end of conn,
// until that process closes it.
func (c *Cluster) Serve(conn io.ReadWriter) error {
	if err := json.NewEncoder(conn).Encode(c); err != nil {
		return err
	}
	requests := bufio.NewReader(conn)
	for {
		request, err := requests.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		status, reply, err := c.exchange(request)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(conn, "%s %d\n%s", status, len(reply), reply); err != nil {
			return err
		}
	}
}

// Attach returns a cluster that another process runs and serves. Closing it only closes conn.
func Attach(conn io.ReadWriteCloser) (*Cluster, error) {
	c := &Cluster{commands: conn, replies: bufio.NewReader(conn), done: make(chan struct{})}
	close(c.done) // This process has no Java to wait for.
	description, err := c.replies.ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	return c, json.Unmarshal(description, c)
}
