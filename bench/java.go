package main

import (
	"context"
	"embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"example.com/tandem/internal/runtime/minidfs"
)

const sparkVersion = "4.1.4"

//go:embed java
var javaSources embed.FS

// A jvmPeer's sources are in java/common and in the folder of its own name.
type jvmPeer struct {
	artifacts []string
	class     string
	flags     []string
}

var jvmPeers = map[string]jvmPeer{
	spark: {
		[]string{"org.apache.spark:spark-sql_2.13:" + sparkVersion, "org.apache.spark:spark-graphx_2.13:" + sparkVersion},
		"SparkPeer",
		append(opens("java.lang", "java.lang.invoke", "java.lang.reflect", "java.io", "java.net", "java.nio", "java.util",
			"java.util.concurrent", "java.util.concurrent.atomic", "jdk.internal.ref", "sun.nio.ch", "sun.nio.cs", "sun.util.calendar"),
			"-Dlog4j2.configurationFile=quiet.properties"),
	},
	hadoop: {minidfs.ClusterArtifacts(), "HadoopPeer", []string{"-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"}},
}

// opens lets Spark into the JDK's packages, as its own launcher does.
func opens(packages ...string) (flags []string) {
	for _, name := range packages {
		flags = append(flags, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	return flags
}

// compileJava does nothing for a peer that isn't on the JVM, or is compiled.
func (b *bench) compileJava(ctx context.Context, name string) error {
	peer, onJVM := jvmPeers[name]
	if !onJVM || b.classPaths[name] != "" {
		return nil
	}
	fmt.Fprintf(b.log, "compiling for %s, whose jars Maven fetches the first time\n", name)
	jars, err := minidfs.Jars(ctx, nil, peer.artifacts...)
	if err != nil {
		return err
	}
	dir := filepath.Join(b.scratch, name)
	if err := os.CopyFS(dir, javaSources); err != nil {
		return err
	}
	classes := filepath.Join(dir, "java", name)
	b.classPaths[name] = classes + string(filepath.ListSeparator) + filepath.Join(jars, "*")
	// The two warnings left out are about the peers' own jars.
	args := []string{"javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-cp", b.classPaths[name], "-d", classes}
	for _, folder := range []string{"common", name} {
		sources, err := filepath.Glob(filepath.Join(dir, "java", folder, "*.java"))
		if err != nil {
			return err
		}
		args = append(args, sources...)
	}
	_, err = execute(ctx, dir, args...)
	return err
}

// java starts a peer's command line. The heap is ample, but not so large that
// garbage left lying would flatter tandem's memory.
func (b *bench) java(name string) []string {
	peer := jvmPeers[name]
	return slices.Concat([]string{
		"java", "-XX:+UseParallelGC", "-Xms1g", fmt.Sprintf("-Xmx%.0fg", 4*math.Ceil(b.scale)), "-XX:MetaspaceSize=256m",
		"-XX:-UsePerfData", "-Djava.io.tmpdir=" + b.scratch, "-cp", b.classPaths[name],
	}, peer.flags, []string{peer.class})
}
