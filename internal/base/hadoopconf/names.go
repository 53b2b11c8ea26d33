package hadoopconf

import (
	"cmp"
	"iter"
	"maps"
	"strings"
)

// NewName returns today's name for a key, which may be one that Hadoop has deprecated.
func NewName(key string) string {
	key = strings.TrimSpace(key)
	return cmp.Or(newNames[key], key)
}

// Deprecated yields each deprecated key with today's name for it.
func Deprecated() iter.Seq2[string, string] { return maps.All(newNames) }

// newNames gives today's name for each of Hadoop 1's keys that jobs still use.
var newNames = map[string]string{
	"dfs.block.size":                            "dfs.blocksize",
	"dfs.umaskmode":                             "fs.permissions.umask-mode",
	"fs.default.name":                           "fs.defaultFS",
	"io.sort.mb":                                "mapreduce.task.io.sort.mb",
	"key.value.separator.in.input.line":         "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
	"map.input.file":                            "mapreduce.map.input.file",
	"map.input.length":                          "mapreduce.map.input.length",
	"map.input.start":                           "mapreduce.map.input.start",
	"map.output.key.field.separator":            "mapreduce.map.output.key.field.separator",
	"mapred.compress.map.output":                "mapreduce.map.output.compress",
	"mapred.input.dir":                          "mapreduce.input.fileinputformat.inputdir",
	"mapred.input.dir.recursive":                "mapreduce.input.fileinputformat.input.dir.recursive",
	"mapred.job.id":                             "mapreduce.job.id",
	"mapred.job.name":                           "mapreduce.job.name",
	"mapred.linerecordreader.maxlength":         "mapreduce.input.linerecordreader.line.maxlength",
	"mapred.map.max.attempts":                   "mapreduce.map.maxattempts",
	"mapred.map.tasks":                          "mapreduce.job.maps",
	"mapred.map.tasks.speculative.execution":    "mapreduce.map.speculative",
	"mapred.max.map.failures.percent":           "mapreduce.map.failures.maxpercent",
	"mapred.max.reduce.failures.percent":        "mapreduce.reduce.failures.maxpercent",
	"mapred.min.split.size":                     "mapreduce.input.fileinputformat.split.minsize",
	"mapred.output.compress":                    "mapreduce.output.fileoutputformat.compress",
	"mapred.output.compression.codec":           "mapreduce.output.fileoutputformat.compress.codec",
	"mapred.output.dir":                         "mapreduce.output.fileoutputformat.outputdir",
	"mapred.output.key.comparator.class":        "mapreduce.job.output.key.comparator.class",
	"mapred.reduce.max.attempts":                "mapreduce.reduce.maxattempts",
	"mapred.reduce.tasks":                       "mapreduce.job.reduces",
	"mapred.reduce.tasks.speculative.execution": "mapreduce.reduce.speculative",
	"mapred.task.id":                            "mapreduce.task.attempt.id",
	"mapred.task.is.map":                        "mapreduce.task.ismap",
	"mapred.task.partition":                     "mapreduce.task.partition",
	"mapred.task.timeout":                       "mapreduce.task.timeout",
	"mapred.text.key.comparator.options":        "mapreduce.partition.keycomparator.options",
	"mapred.text.key.partitioner.options":       "mapreduce.partition.keypartitioner.options",
	"mapred.textoutputformat.separator":         "mapreduce.output.textoutputformat.separator",
	"mapred.tip.id":                             "mapreduce.task.id",
	"mapred.work.output.dir":                    "mapreduce.task.output.dir",
}
