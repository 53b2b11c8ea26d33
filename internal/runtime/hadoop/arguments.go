package hadoop

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
)

func (g *Gateway) arguments(j *job, dir string, files []string) []string {
	// A user's settings may change these,
	settings := []string{
		"mapreduce.job.name=" + j.Name,
		fmt.Sprint("mapreduce.map.maxattempts=", j.MaxAttempts),
		fmt.Sprint("mapreduce.reduce.maxattempts=", j.MaxAttempts),
		fmt.Sprint("mapreduce.task.timeout=", j.Timeout.Milliseconds()),
	}
	if !j.Backups {
		settings = append(settings, "mapreduce.map.speculative=false", "mapreduce.reduce.speculative=false")
	}
	// but not these, on which the tasks rely.
	settings = append(append(settings, g.config.Hadoop.Settings...),
		// -files would copy them again, which fails under the local runner over HDFS.
		"mapreduce.job.cache.files="+strings.Join(files, ","),
		"mapreduce.input.lineinputformat.linespermap=1",
		"stream.map.input.ignoreKey=true",
		"stream.num.map.output.key.fields=2",
		"mapreduce.partition.keypartitioner.options=-k1,1",
		"mapreduce.output.fileoutputformat.compress=false",
		"mapreduce.fileoutputcommitter.algorithm.version=1")
	args := []string{"streaming"}
	for _, setting := range settings {
		args = append(args, "-D", setting)
	}
	args = append(args,
		"-input", qualified(filesys.Join(dir, tasksName)), "-inputformat", "org.apache.hadoop.mapred.lib.NLineInputFormat",
		"-output", qualified(filesys.Join(dir, outcomesName)),
		"-mapper", processName+" "+string(wire.MapRole), "-numReduceTasks", strconv.Itoa(j.reducers()))
	if j.reduces != nil {
		args = append(args, "-reducer", processName+" "+string(wire.ReduceRole), "-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner")
	}
	return args
}

// qualified keeps Hadoop from looking for a local path on its default file system.
func qualified(resolved string) string {
	if onHDFS(resolved) {
		return resolved
	}
	return "file://" + resolved
}

// link names a file of the distributed cache, which unlike other paths is a URI.
func link(resolved, name string) string {
	scheme, rest, _ := strings.Cut(qualified(resolved), "://")
	host, path, _ := strings.Cut(rest, "/")
	return (&url.URL{Scheme: scheme, Host: host, Path: "/" + path, Fragment: name}).String()
}
