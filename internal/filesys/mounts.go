package filesys

import (
	"fmt"
	"maps"
	"net"
	"path"
	"slices"
	"strings"
)

// A cluster can put a ViewFs mount table behind hdfs://, so that Hadoop takes some paths to
// mean other files. tandem doesn't follow the table, and refuses each path that it moves.

const (
	classKey    = "fs.hdfs.impl"
	mountPrefix = "fs.viewfs.mounttable."
)

// mountKeys returns the keys of the mount tables, if they apply to hdfs://.
func (c hadoopConf) mountKeys() hadoopConf {
	if class := c[classKey]; class == "" || class == "org.apache.hadoop.hdfs.DistributedFileSystem" {
		return nil
	}
	keys := maps.Clone(c)
	maps.DeleteFunc(keys, func(key, _ string) bool { return !strings.HasPrefix(key, mountPrefix) })
	return keys
}

// A mountTable is that of one authority. The zero value moves nothing.
type mountTable struct {
	root   string
	links  map[string]string // targets by mount point; that of "/" is the fallback
	opaque string            // a key whose effect on any one path is unknown
}

func (c hadoopConf) mountTable(authority string) mountTable {
	table := mountTable{root: hdfsScheme + authority, links: map[string]string{}}
	name := authority
	if host, _, err := net.SplitHostPort(authority); err == nil && c["fs.viewfs.ignore.port.in.mount.table.name"] != "false" {
		name = host
	}
	keys := c.mountKeys()
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		kind, isLink := strings.CutPrefix(key, mountPrefix+name+".link")
		switch {
		case isLink && (kind == "Fallback" || kind == "MergeSlash"):
			table.links["/"] = c.qualify(keys[key])
		case isLink && strings.HasPrefix(kind, "./"):
			table.links[path.Clean(kind[1:])] = c.qualify(keys[key])
		case isLink || key == mountPrefix+"path":
			table.opaque = key
		}
	}
	return table
}

// qualify writes a link's target as Resolve would, if it is on HDFS.
func (c hadoopConf) qualify(target string) string {
	written, name, remote := cutHDFS(target)
	if authority, err := c.authority(written); remote && err == nil {
		return hdfsScheme + authority + path.Clean(name)
	}
	return target
}

// refuse returns an error unless name means to Hadoop what it does to the namenode.
func (t mountTable) refuse(name string) error {
	if t.opaque != "" {
		return t.refusal(name, "may send it elsewhere ("+t.opaque+")")
	}
	if len(t.links) == 0 {
		return nil
	}
	for point := name; ; point = path.Dir(point) {
		if target, ok := t.links[point]; ok {
			if meant := Join(target, strings.TrimPrefix(name, point)); meant != t.root+name {
				return t.refusal(name, "sends it to "+meant)
			}
			return nil
		}
		if point == "/" {
			return t.refusal(name, "has no link for it")
		}
	}
}

// refuseTree is for a call that concerns all in a folder, where some may be mounted from elsewhere.
func (t mountTable) refuseTree(name string) error {
	for _, point := range slices.Sorted(maps.Keys(t.links)) {
		if target := t.links[point]; Within(point, name) && target != t.root+point {
			return t.refusal(name, "mounts "+target+" on "+point)
		}
	}
	return nil
}

func (t mountTable) refusal(name, why string) error {
	return unsupportedError(fmt.Sprintf("%s%s: the mount table in Hadoop's configuration %s, and tandem doesn't follow mount tables: "+
		"name the file where it is stored", t.root, name, why))
}
