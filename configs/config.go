// Package configs is tandem's configuration: one typed Config, read from a YAML
// file, TANDEM_* variables and flags, in rising order of precedence.
package configs

import (
	"errors"
	"fmt"
	"runtime"
	"time"
)

// Config holds every setting. A program uses the sections that concern it.
type Config struct {
	Cluster     Cluster     `mapstructure:"cluster"`
	Job         Job         `mapstructure:"job"`
	HDFS        HDFS        `mapstructure:"hdfs"`
	Hadoop      Hadoop      `mapstructure:"hadoop"`
	JobTracker  JobTracker  `mapstructure:"jobtracker"`
	TaskTracker TaskTracker `mapstructure:"tasktracker"`
}

// Job holds the settings of the jobs that a driver submits.
type Job struct {
	// AppName names the application on the job trackers' pages. By default it is the program's name.
	AppName string `mapstructure:"app_name"`
	// Runner is OnTandem, or OnHadoop to run MapReduce jobs on an existing Hadoop cluster.
	Runner string `mapstructure:"runner"`
	// SplitSize is how much input a task reads. 0 chooses from the input and the cluster.
	SplitSize Size `mapstructure:"split_size"`
	// Reducers is the number of partitions of a shuffle. 0 leaves it to the job.
	Reducers int `mapstructure:"reducers"`
	// ExecutorMemory is each executor's budget. 0 takes what its task tracker offers.
	ExecutorMemory Size `mapstructure:"executor_memory"`
	// MaxAttempts is how many failures of one task fail its job.
	MaxAttempts int `mapstructure:"max_attempts"`
	// TaskTimeout ends an attempt that shows no progress for this long. 0s is never.
	TaskTimeout time.Duration `mapstructure:"task_timeout"`
	// Backups gives a straggling task a second attempt on another tracker.
	Backups bool `mapstructure:"backups"`
	// CompressMapOutput trades processor time for less local disk and network.
	CompressMapOutput bool `mapstructure:"compress_map_output"`
	// DiskBandwidth emulates a slower disk on each tracker. 0 leaves I/O alone.
	DiskBandwidth Bandwidth `mapstructure:"disk_bandwidth"`
}

// TaskTracker holds the settings of a task tracker, the embedded one included.
type TaskTracker struct {
	// Name is unique in the cluster. By default it is the host's.
	Name string `mapstructure:"name"`
	// Listen is the address that serves map output and metrics.
	Listen string `mapstructure:"listen"`
	// URL is how other machines reach it, if not by that address.
	URL string `mapstructure:"url"`
	// Dir holds scratch files and attempts' logs. By default it is the temporary folder.
	Dir string `mapstructure:"dir"`
	// Slots is how many attempts run at once.
	Slots int `mapstructure:"slots"`
	// Memory is shared among the executors. 0 is half of the machine's.
	Memory Size `mapstructure:"memory"`
	// Datanode is the host, or host:port, of the datanode on this machine. By default
	// it is the address from which the job trackers are reached.
	Datanode string `mapstructure:"datanode"`
}

// Default returns the configuration of an embedded cluster on this machine.
func Default() Config {
	return Config{
		Cluster:     Cluster{Patience: 30 * time.Second},
		Job:         Job{Runner: OnTandem, MaxAttempts: 4, TaskTimeout: 10 * time.Minute, Backups: true},
		Hadoop:      Hadoop{Command: "mapred", Slots: runtime.GOMAXPROCS(0)},
		JobTracker:  defaultJobTracker(),
		TaskTracker: TaskTracker{Listen: "127.0.0.1:0", Slots: runtime.GOMAXPROCS(0)},
	}
}

// minMemory leaves room for the buffers of one attempt.
const minMemory = 16 * MiB

// Validate names each setting whose value can't be used.
func (c Config) Validate() error {
	return errors.Join(
		atLeast("job.split_size", c.Job.SplitSize, 0),
		atLeast("job.reducers", c.Job.Reducers, 0),
		unsetOrAtLeast("job.executor_memory", c.Job.ExecutorMemory, minMemory),
		atLeast("job.max_attempts", c.Job.MaxAttempts, 1),
		atLeast("job.task_timeout", c.Job.TaskTimeout, 0),
		unsetOrAtLeast("job.disk_bandwidth", c.Job.DiskBandwidth, Bandwidth(MiB/2)),
		atLeast("hdfs.replication", c.HDFS.Replication, 0),
		atLeast("tasktracker.slots", c.TaskTracker.Slots, 1),
		unsetOrAtLeast("tasktracker.memory", c.TaskTracker.Memory, minMemory),
		c.JobTracker.validate(),
		c.validateAddresses(),
		c.validateRunner(),
	)
}

func atLeast[T ~int | ~int64](key string, value, least T) error {
	if value < least {
		return fmt.Errorf("%s is %v, and must be at least %v", key, value, least)
	}
	return nil
}

func unsetOrAtLeast[T ~int | ~int64](key string, value, least T) error {
	if value == 0 {
		return nil
	}
	return atLeast(key, value, least)
}
