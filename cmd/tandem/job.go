package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/wire"
)

func jobCommand() *cobra.Command {
	list := clusterCall("list", "List the running jobs and the latest to end", "job list --config demo/client.yaml", cobra.NoArgs,
		func(ctx context.Context, cluster *wire.Cluster, _ []string) ([]wire.JobInfo, error) {
			return wire.ListJobs.Call(ctx, cluster, wire.None{})
		},
		func(w io.Writer, jobs []wire.JobInfo) error { return admin.WriteJobs(w, jobs...) })

	var allAttempts bool
	detail := clusterCall("show JOB", "Show a job's stages, counters and attempts", "job show JOB --attempts --config demo/client.yaml", cobra.ExactArgs(1),
		func(ctx context.Context, cluster *wire.Cluster, args []string) (wire.JobDetail, error) {
			return wire.ShowJob.Call(ctx, cluster, wire.JobID(args[0]))
		},
		func(w io.Writer, job wire.JobDetail) error { return admin.WriteJob(w, job, allAttempts) })
	detail.Flags().BoolVar(&allAttempts, "attempts", false, "list the attempts that won, too")

	logs := clusterCall("logs JOB [ATTEMPT]", "Show what a job's attempts printed", "job logs JOB --config demo/client.yaml", cobra.RangeArgs(1, 2),
		func(ctx context.Context, cluster *wire.Cluster, args []string) ([]admin.Log, error) {
			return admin.Logs(ctx, cluster, wire.JobID(args[0]), append(args, "")[1])
		}, admin.WriteLogs)

	kill := clusterCall("kill JOB", "Stop a job, and wait for it to clean up", "job kill JOB --config demo/client.yaml", cobra.ExactArgs(1),
		func(ctx context.Context, cluster *wire.Cluster, args []string) (wire.JobInfo, error) {
			return admin.Kill(ctx, cluster, wire.JobID(args[0]))
		},
		func(w io.Writer, job wire.JobInfo) error { return admin.WriteJobs(w, job) })

	command := &cobra.Command{Use: "job", Short: "Look at, or stop, the jobs on a cluster", Example: list.Example + "\n" + detail.Example}
	command.AddCommand(list, detail, logs, kill)
	return command
}
