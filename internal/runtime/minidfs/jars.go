package minidfs

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// HadoopVersion is the release of Apache Hadoop that is run.
const HadoopVersion = "3.5.0"

// ErrNotInstalled marks the lack of Java or Maven.
var ErrNotInstalled = errors.New("it needs a JDK (17 or later) and Maven: " +
	"apt install default-jdk-headless maven, or brew install openjdk@17 maven")

// Hadoop returns the Maven coordinates of one of Hadoop's artifacts.
func Hadoop(artifact string) string { return "org.apache.hadoop:" + artifact + ":" + HadoopVersion }

// ClusterArtifacts returns what Hadoop's mini clusters, of HDFS and of MapReduce, run on.
func ClusterArtifacts() []string {
	return []string{
		Hadoop("hadoop-client-minicluster"), Hadoop("hadoop-client-api"), Hadoop("hadoop-client-runtime"),
		Hadoop("hadoop-minikdc"), "org.junit.jupiter:junit-jupiter-api:5.8.2", "org.slf4j:slf4j-simple:1.7.36",
	}
}

const dependencyXML = `<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
<exclusions><exclusion><groupId>org.slf4j</groupId><artifactId>slf4j-reload4j</artifactId></exclusion></exclusions></dependency>
`

const attachmentXML = `<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><classifier>%s</classifier>
<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
`

const projectXML = `<project><modelVersion>4.0.0</modelVersion>
<groupId>tandem</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>
%s</dependencies></project>
`

// Jars returns a folder with the jars of artifacts (group:name:version) and of
// all that they need. Maven fetches them once, into the user's cache folder,
// and progress, which may be nil, is told of that. An artifact with a fourth
// part, a classifier such as tests, is fetched alone.
func Jars(ctx context.Context, progress io.Writer, artifacts ...string) (string, error) {
	var dependencies strings.Builder
	for _, artifact := range artifacts {
		switch parts := strings.Split(artifact, ":"); len(parts) {
		case 3:
			fmt.Fprintf(&dependencies, dependencyXML, parts[0], parts[1], parts[2])
		case 4:
			fmt.Fprintf(&dependencies, attachmentXML, parts[0], parts[1], parts[2], parts[3])
		default:
			return "", fmt.Errorf("%q is not group:name:version", artifact)
		}
	}
	project := fmt.Sprintf(projectXML, &dependencies)
	return cached(ctx, "jars", project, func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, "pom.xml"), []byte(project), 0o644); err != nil {
			return err
		}
		if progress != nil {
			fmt.Fprintf(progress, "Fetching Hadoop's jars with Maven, this once, into %s\n", filepath.Dir(dir))
		}
		return runTool(ctx, dir, "mvn", "--batch-mode", "--quiet", "--strict-checksums",
			"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies", "-DoutputDirectory=.", "-DincludeScope=runtime")
	})
}

// Compile returns a folder with the classes of a Java source file, compiled once against a folder of jars.
func Compile(ctx context.Context, jars, name, source string) (string, error) {
	return cached(ctx, "classes", jars+source, func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644); err != nil {
			return err
		}
		return runTool(ctx, dir, "javac", "-J-XX:TieredStopAtLevel=1", "--release", "17", "-proc:none", "-cp", filepath.Join(jars, "*"), name)
	})
}

// unpackedPath returns a class path for a folder of jars, with two of them
// unpacked. Hadoop's web servers read right through those as they start, which
// takes about half of a cluster's start.
func unpackedPath(ctx context.Context, jars string) ([]string, error) {
	path, err := filepath.Glob(filepath.Join(jars, "*.jar"))
	for i := 0; i < len(path) && err == nil; i++ {
		jar, name := path[i], filepath.Base(path[i])
		if strings.HasPrefix(name, "hadoop-client-api-") || strings.HasPrefix(name, "hadoop-client-minicluster-") {
			path[i], err = cached(ctx, "unpacked", name, func(dir string) error {
				archive, err := zip.OpenReader(jar)
				if err != nil {
					return err
				}
				defer archive.Close()
				return os.CopyFS(dir, archive)
			})
		}
	}
	return path, err
}

func needTool(name string) error {
	if _, err := exec.LookPath(name); err != nil {
		return fmt.Errorf("MiniDFS can't find %s; %w", name, ErrNotInstalled)
	}
	return nil
}

func runTool(ctx context.Context, dir, name string, args ...string) error {
	if err := needTool(name); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}

// cached returns the folder that build fills for key. It is whole or absent,
// and of several processes that want it at once, one builds and the rest wait.
func cached(ctx context.Context, kind, key string, build func(dir string) error) (string, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "tandem", fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(key))))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	held, err := lock(dir + ".lock")
	for ; errors.Is(err, syscall.EWOULDBLOCK) && ctx.Err() == nil; held, err = lock(dir + ".lock") {
		time.Sleep(100 * time.Millisecond)
	}
	if err != nil {
		return "", errors.Join(ctx.Err(), err)
	}
	defer held.Close()
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	draft := dir + ".partial"
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o755)); err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := build(draft); err != nil {
		return "", err
	}
	return dir, os.Rename(draft, dir)
}

// lock holds a file until it is closed or the process ends.
func lock(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
