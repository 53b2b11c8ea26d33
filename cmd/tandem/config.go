package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tandem"
	"example.com/tandem/configs"
	"example.com/tandem/internal/base/interrupt"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// settingAnnotation marks a flag with the key of the setting that it overrides.
const settingAnnotation = "setting"

// settingFlag adds a flag that overrides a setting of the configuration.
func settingFlag(command *cobra.Command, name, key, usage string) {
	command.Flags().String(name, "", usage)
	_ = command.Flags().SetAnnotation(name, settingAnnotation, []string{key}) // It fails only for an unknown flag.
}

// jobFlags adds the flags of every command that runs jobs.
func jobFlags(command *cobra.Command) {
	settingFlag(command, "split-size", "job.split_size", "input per task, as a `size` such as 64MiB (default: chosen to fit the cluster)")
	settingFlag(command, "reducers", "job.reducers", "`number` of partitions after a shuffle (default: chosen by the job)")
	settingFlag(command, "executor-memory", "job.executor_memory", "each executor's budget, as a `size` such as 2GiB (default: half of the machine's memory)")
}

// loadConfig reads the configuration that --config, the environment and the flags give.
func loadConfig(command *cobra.Command) (configs.Config, error) {
	flags := map[string]string{}
	command.Flags().Visit(func(flag *pflag.Flag) {
		for _, key := range flag.Annotations[settingAnnotation] {
			flags[key] = flag.Value.String()
		}
	})
	file, _ := command.Flags().GetString("config")
	config, err := configs.Load(file, flags)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return config, &exitError{err, statusUsage}
	}
	return config, err
}

// withApp calls run with a connection to the configured cluster. The configuration may override the application's name.
func withApp(command *cobra.Command, name string, run func(*tandem.App) error) (err error) {
	config, err := loadConfig(command)
	if err != nil {
		return err
	}
	config.Job.AppName = cmp.Or(config.Job.AppName, name)
	defer interrupt.OutlivePipes()()
	app, err := tandem.Connect(command.Context(), config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	driver.Of(app).FS().Watch(command.Context())
	return run(app)
}

// withFS calls run with the configured file systems, for a command that needs no cluster.
func withFS(command *cobra.Command, run func(*filesys.FS) error) error {
	config, err := loadConfig(command)
	if err != nil {
		return err
	}
	files := filesys.New(config.HDFS.Options())
	defer files.Close()
	files.Watch(command.Context())
	return run(files)
}
