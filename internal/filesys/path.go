package filesys

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	hdfsScheme = "hdfs://"
	s3Scheme   = "s3://"
)

// Hadoop prints paths with one slash after the scheme, as in file:/a/b.
var urlPattern = regexp.MustCompile(`(?s)^([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*)(/.*)?|(/.*))$`)

// Resolve returns the form of a path that means the same in every process:
// /a/b, hdfs://host:port/a/b, hdfs://nameservice/a/b or s3://bucket/a/b. As in
// Hadoop, a percent sign stands for itself.
func (f *FS) Resolve(p string) (string, error) {
	if p == "" {
		return "", errors.New("a path is empty")
	}
	var parts []string
	if p[0] != '/' {
		parts = urlPattern.FindStringSubmatch(p)
	}
	if parts == nil {
		return filepath.Abs(p)
	}
	authority, name := parts[2], path.Clean("/"+parts[3]+parts[4])
	switch strings.ToLower(parts[1]) {
	case "file":
		if authority != "" && authority != "localhost" {
			return "", fmt.Errorf("%s names the host %q: a local file is written file:///folder/name", p, authority)
		}
		return name, nil
	case "hdfs":
		if strings.Contains(authority, "@") { // The path isn't quoted, since it may hold a password.
			return "", errors.New("a path on HDFS is written hdfs://host:port/folder/name: the user goes in hdfs.user")
		}
		authority, err := f.clusters.authority(authority)
		if err != nil {
			return "", fmt.Errorf("%s: %w", p, err)
		}
		return hdfsScheme + authority + name, nil
	case "s3", "s3a":
		if strings.ContainsAny(authority, ":@") { // The path isn't quoted, since it may hold a key.
			return "", errors.New("a path on S3 is written s3://bucket/key: credentials and the server's address go in AWS's variables")
		} else if authority == "" {
			return "", fmt.Errorf("%s names no bucket: a path on S3 is written s3://bucket/key", p)
		}
		return s3Scheme + authority + name, nil
	}
	if strings.Contains(p, "@") { // Old paths of s3n:// hold keys.
		p = parts[1] + "://…" + p[strings.LastIndexByte(p, '@'):]
	}
	return "", fmt.Errorf("%s: tandem reads local files, hdfs://, s3:// and s3a://, not %s://", p, parts[1])
}

// cutHDFS takes a path on HDFS apart.
func cutHDFS(p string) (authority, name string, ok bool) {
	rest, ok := strings.CutPrefix(p, hdfsScheme)
	authority, name, _ = strings.Cut(rest, "/")
	return authority, "/" + name, ok
}

// HDFSRoot returns the hdfs://host:port of a resolved path, or "" for one that is elsewhere.
func HDFSRoot(resolved string) string {
	if authority, _, onHDFS := cutHDFS(resolved); onHDFS {
		return hdfsScheme + authority
	}
	return ""
}

// OnS3 reports whether a resolved path is on S3, where nothing can be renamed.
func OnS3(resolved string) bool { return strings.HasPrefix(resolved, s3Scheme) }

// cutS3 takes a resolved path on S3 apart.
func cutS3(p string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(p, s3Scheme), "/")
	return bucket, key
}

// cutRoot separates a path's scheme and authority, if it has them, from its name.
func cutRoot(p string) (root, name string) {
	scheme, rest, ok := strings.Cut(p, "://")
	if !ok || strings.Contains(scheme, "/") {
		return "", p
	}
	authority, name, _ := strings.Cut(rest, "/")
	return scheme + "://" + authority, "/" + name
}

// Join is path.Join that keeps a scheme's two slashes.
func Join(dir string, elem ...string) string {
	root, name := cutRoot(dir)
	return root + path.Join(name, path.Join(elem...))
}

// Dir returns the folder that holds a resolved path.
func Dir(p string) string {
	root, name := cutRoot(p)
	return root + path.Dir(name)
}

// hidden reports whether Hadoop would leave a file out of a job's input.
func hidden(p string) bool {
	name := path.Base(p)
	return name[0] == '_' || name[0] == '.'
}

// Within reports whether name is dir, or is under it.
func Within(name, dir string) bool {
	return name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}
