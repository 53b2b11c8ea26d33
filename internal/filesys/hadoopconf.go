package filesys

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"example.com/tandem/internal/base/hadoopconf"
)

const defaultNamenodePort = "8020"

// hadoopConf is Hadoop's XML configuration. It is empty if there is none.
type hadoopConf map[string]string

func loadHadoopConf(dir string) (hadoopConf, error) {
	from := cmp.Or(dir, os.Getenv("HADOOP_CONF_DIR"))
	if from == "" {
		return nil, nil
	}
	var files []string
	for _, name := range []string{"core-site.xml", "hdfs-site.xml", "mapred-site.xml"} {
		file := filepath.Join(from, name)
		if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
			files = append(files, file)
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s should hold Hadoop's configuration, but has no core-site.xml or hdfs-site.xml", from)
	}
	properties, err := hadoopconf.Read(files...)
	if err != nil {
		return nil, fmt.Errorf("read Hadoop's configuration: %w", err)
	}
	return expandConf(properties), nil
}

func expandConf(properties map[string]string) hadoopConf {
	conf := hadoopConf{}
	for key, value := range properties {
		conf[key] = strings.TrimSpace(hadoopconf.Expand(value, properties))
	}
	return conf
}

// authority completes the part of a path between hdfs:// and the next slash.
func (c hadoopConf) authority(written string) (string, error) {
	if written == "" {
		written, _, _ = cutHDFS(c["fs.defaultFS"])
		if strings.Contains(written, "${") {
			return "", c.refuse("fs.defaultFS", "a URL whose variables all have values")
		}
		if written == "" || strings.HasSuffix(written, ":") {
			return "", errors.New("no namenode is named: write hdfs://host:port/…, " +
				"or set HADOOP_CONF_DIR to a configuration whose fs.defaultFS is on HDFS")
		}
	}
	if _, _, err := net.SplitHostPort(written); err == nil || len(c.nameservice(written)) > 0 {
		return written, nil
	}
	return written + ":" + defaultNamenodePort, nil
}

// nameservice returns the addresses of the namenodes that serve name, if it is one.
func (c hadoopConf) nameservice(name string) []string {
	key := "dfs.namenode.rpc-address." + name
	var addresses []string
	for id := range strings.SplitSeq(c["dfs.ha.namenodes."+name], ",") {
		if address := cmp.Or(c[key+"."+strings.TrimSpace(id)], c[key]); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func (c hadoopConf) refuse(key, want string) error {
	return fmt.Errorf("%s in Hadoop's configuration is %q, and must be %s", key, c[key], want)
}
