package minidfs

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Hadoop runs Hadoop's own client, as in `hadoop fs -cat /a`, and returns what it prints.
func (c *Cluster) Hadoop(args ...string) ([]byte, error) { return c.ask("fs", args...) }

// ErasureCoding runs Hadoop's `hdfs ec`.
func (c *Cluster) ErasureCoding(args ...string) error { return c.do("ec", args...) }

// Admin runs Hadoop's `hdfs dfsadmin`.
func (c *Cluster) Admin(args ...string) error { return c.do("dfsadmin", args...) }

// StoragePolicies runs Hadoop's `hdfs storagepolicies`.
func (c *Cluster) StoragePolicies(args ...string) error { return c.do("storagepolicies", args...) }

// Flush has Hadoop's own client add text to a new file, call hflush and keep the file open.
func (c *Cluster) Flush(path, text string) error { return c.do("flush", path, text) }

// CloseFile closes a file that Flush has left open.
func (c *Cluster) CloseFile(path string) error { return c.do("close", path) }

// MakeEncryptionZone makes one of an empty folder. It needs hadoop.security.key.provider.path.
func (c *Cluster) MakeEncryptionZone(dir string) error { return c.do("encryption-zone", dir) }

// ReplaceKeys drops the keys of block tokens and of dfs.encrypt.data.transfer, and sets how long new ones last.
func (c *Cluster) ReplaceKeys(lifetime time.Duration) error {
	return c.do("replace-keys", strconv.FormatInt(lifetime.Milliseconds(), 10))
}

// StopDatanode stops Datanodes[i]. The namenode goes on offering it to clients
// for about 11 s, or until DeclareDead.
func (c *Cluster) StopDatanode(i int) error { return c.do("stop-datanode", strconv.Itoa(i)) }

// DeclareDead has the namenode give up a stopped datanode now.
func (c *Cluster) DeclareDead(i int) error { return c.do("declare-dead", strconv.Itoa(i)) }

// RestartDatanode brings a stopped datanode back at its address.
func (c *Cluster) RestartDatanode(i int) error { return c.do("restart-datanode", strconv.Itoa(i)) }

// StopNamenode stops the active namenode.
func (c *Cluster) StopNamenode() error { return c.do("kill-namenode") }

// StartNamenode brings a stopped namenode back at its address, and doesn't wait for safe mode to end.
func (c *Cluster) StartNamenode() error { return c.do("start-namenode") }

// Failover makes the standby namenode active. The other becomes the standby or, with kill, stops for good.
func (c *Cluster) Failover(kill bool) error {
	first := "demote"
	if kill {
		first = "kill-namenode"
	}
	if err := c.do(first); err != nil {
		return err
	}
	return c.do("promote")
}

func (c *Cluster) do(command string, args ...string) error {
	_, err := c.ask(command, args...)
	return err
}

func (c *Cluster) ask(command string, args ...string) ([]byte, error) {
	words := []string{command}
	for _, arg := range args {
		words = append(words, url.QueryEscape(arg))
	}
	status, reply, err := c.exchange(strings.Join(words, " ") + "\n")
	if err == nil && status != "ok" {
		return nil, fmt.Errorf("MiniDFS %s %s: %s", command, strings.Join(args, " "), reply)
	}
	return reply, err
}

// exchange sends one line of the protocol that Launcher.java describes, and reads the reply.
func (c *Cluster) exchange(request string) (status string, reply []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var length int
	_, err = io.WriteString(c.commands, request)
	if err == nil {
		_, err = fmt.Fscanf(c.replies, "%s %d\n", &status, &length)
	}
	reply = make([]byte, length)
	if err == nil {
		_, err = io.ReadFull(c.replies, reply)
	}
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(c.Dir, logName))
		return "", nil, fmt.Errorf("MiniDFS has stopped (%w); its log ends:\n%s", err, log[max(0, len(log)-2000):])
	}
	return status, reply, nil
}
