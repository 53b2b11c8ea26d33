package minidfs

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// Shell runs Hadoop's own client, as `hadoop fs` does, from MiniDFS's jars.
func Shell(ctx context.Context, stdout, stderr io.Writer, args ...string) error {
	if err := needTool("java"); err != nil {
		return err
	}
	jars, err := Jars(ctx, stderr, ClusterArtifacts()...)
	if err != nil {
		return err
	}
	conf := os.Getenv("HADOOP_CONF_DIR")
	if conf == "" {
		// The client won't start without this file.
		conf, err = cached(ctx, "conf", "empty", func(dir string) error {
			return os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte("<configuration/>\n"), 0o644)
		})
		if err != nil {
			return err
		}
	}
	classPath := conf + string(filepath.ListSeparator) + filepath.Join(jars, "*")
	cmd := exec.CommandContext(ctx, "java", append([]string{
		"-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error", "-cp", classPath, "org.apache.hadoop.fs.FsShell",
	}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, stderr
	return cmd.Run()
}
