// Package admin is what an operator does to a cluster: lay out its configuration
// and credentials, run its daemons, and look at it and its jobs.
package admin

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
)

// The kinds of daemon, as in their names and commands.
const (
	jobTracker  = "jobtracker"
	taskTracker = "tasktracker"
)

// The files of a cluster's folder, besides each daemon's NAME.yaml, .crt and .key.
const (
	ClientFile      = "client.yaml"
	secretFile      = "secret"
	clientTokenFile = "client.token"
	authorityName   = "authority"
)

// A Daemon is one that a cluster's folder configures.
type Daemon struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	Config string `json:"config"` // its file

	kind   string
	number int
	host   string
	listen string
}

// A layout is a cluster's folder, and the files that are about to be added to it.
type layout struct {
	dir       string
	authority *authority
	daemons   []Daemon
	members   []string          // as in jobtracker.members
	pending   map[string][]byte // by file name
}

// Init writes a new cluster's credentials and configuration into dir, readable by
// their owner only. It replaces no file.
func Init(dir string, hosts Hosts) ([]Daemon, error) {
	l, err := readLayout(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(l.daemons) > 0 {
		return nil, fmt.Errorf("%s already holds a cluster: add to it with `tandem cluster extend`, or choose another folder", dir)
	}
	if l.authority, err = newAuthority(); err != nil {
		return nil, err
	}
	secret := wire.Secret(rand.Text() + rand.Text())
	l.pending[secretFile] = []byte(secret + "\n")
	l.pending[clientTokenFile] = []byte(secret.Token(wire.Operator) + "\n")
	l.pending[wire.ViewerTokenFile] = []byte(secret.Token(wire.Viewer) + "\n")
	l.pending[authorityName+".crt"], l.pending[authorityName+".key"] = l.authority.certificatePEM, l.authority.keyPEM
	added, err := l.place(hosts)
	if err != nil {
		return nil, err
	}
	for _, d := range added {
		if d.kind == jobTracker {
			l.members = append(l.members, d.Name+"="+d.URL)
		}
	}
	l.pending[ClientFile] = l.clientConfig()
	return added, l.write(added)
}

// Extend writes the configuration of more daemons into a cluster's folder. A new
// job tracker, once started, waits to be added to the group.
func Extend(dir string, hosts Hosts) ([]Daemon, error) {
	l, err := readCluster(dir)
	if err != nil {
		return nil, err
	}
	if l.authority, err = loadAuthority(l.path(authorityName)); err != nil {
		return nil, err
	}
	added, err := l.place(hosts)
	if err != nil {
		return nil, err
	}
	return added, l.write(added)
}

func readCluster(dir string) (*layout, error) {
	l, err := readLayout(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(l.members) == 0 {
		err = fmt.Errorf("%s holds no cluster: make one with `tandem cluster init`", dir)
	}
	return l, err
}

var daemonFile = regexp.MustCompile(`^((` + jobTracker + `|` + taskTracker + `)-([0-9]+))\.yaml$`)

// readLayout finds the daemons that dir configures, job trackers first.
func readLayout(dir string) (*layout, error) {
	dir, err := filepath.Abs(dir)
	l := &layout{dir: dir, pending: map[string][]byte{}}
	if err != nil {
		return l, err
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		match := daemonFile.FindStringSubmatch(file.Name())
		if match == nil {
			continue
		}
		d := Daemon{Name: match[1], Config: l.path(file.Name()), kind: match[2]}
		d.number, _ = strconv.Atoi(match[3]) // they are digits
		config, err := configs.Load(d.Config, nil)
		if err != nil {
			return l, err
		}
		if d.URL = config.TaskTracker.URL; d.kind == jobTracker {
			d.URL, l.members = config.JobTracker.URL, config.JobTracker.Members
		}
		l.daemons = append(l.daemons, d)
	}
	return l, err
}

func (l *layout) path(name ...string) string { return filepath.Join(l.dir, filepath.Join(name...)) }

// write makes the new daemons' files, and then writes all that is pending, or none.
func (l *layout) write(added []Daemon) (err error) {
	for _, d := range added {
		l.pending[d.Name+".yaml"] = l.daemonConfig(d)
		if l.pending[d.Name+".crt"], l.pending[d.Name+".key"], err = l.authority.issue(d.Name, d.host); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	var written []string
	for name, content := range l.pending {
		var file *os.File
		if file, err = os.OpenFile(l.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			written = append(written, file.Name())
			_, err = file.Write(content)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			for _, path := range written {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
	}
	return nil
}
