package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tandem/configs"
	"example.com/tandem/internal/admin"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

func jobCommand() *cobra.Command {
	list := jobListCommand()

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

	command := &cobra.Command{Use: "job", Short: "Look at, wait for or stop the jobs on a cluster", Example: list.Example + "\n" + detail.Example}
	command.AddCommand(list, detail, logs, jobWaitCommand(), kill)
	return command
}

func jobListCommand() *cobra.Command {
	var search wire.JobSearch
	var states []string
	for _, state := range wire.ShownStates() {
		states = append(states, string(state))
	}
	list := clusterCall("list [WORD...]", "List the running jobs and the latest to end", "job list --config demo/client.yaml",
		func(*cobra.Command, []string) error {
			if search.State != "" && !slices.Contains(wire.ShownStates(), search.State) {
				return usagef("there is no state %q: choose from %s", search.State, strings.Join(states, ", "))
			}
			return nil
		},
		func(ctx context.Context, cluster *wire.Cluster, words []string) ([]wire.JobInfo, error) {
			search.Words = strings.Join(words, " ")
			return wire.FindJobs.Call(ctx, cluster, search)
		},
		func(w io.Writer, jobs []wire.JobInfo) error {
			if len(jobs) == 0 && search != (wire.JobSearch{}) {
				_, err := fmt.Fprintln(w, "No job that the cluster remembers matches.")
				return err
			}
			return admin.WriteJobs(w, jobs...)
		})
	list.Long = `List the running jobs and the latest to end. With words, list those in whose name, id,
application, query or failure each of them starts a word, in any letter case. A number must match
whole, and goes with the word before it.`
	list.Example += "\n  tandem job list cached round 7 --state failed --config demo/client.yaml"
	list.Flags().StringVar((*string)(&search.State), "state", "", "list only the jobs in this `state`: "+strings.Join(states, ", "))
	list.Flags().StringVar((*string)(&search.App), "application", "", "list only the jobs of the application with this `id`")
	return list
}

func jobWaitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "wait JOB",
		Short: "Wait for a job to end, and fail unless it has succeeded",
		Long: `Wait for a job to end, and show it. The exit status is 0 if it has succeeded, and 1 if it
has failed or was killed. Interrupting the wait leaves the job running.`,
		Example: "  tandem job wait JOB --config demo/client.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			// Like a driver, it sits out a restart of the job trackers.
			cluster, err := dial(command, configs.Default().Cluster.Patience)
			if err != nil {
				return err
			}
			defer cluster.Close()
			job, err := admin.Wait(command.Context(), cluster, wire.JobID(args[0]))
			if err != nil {
				return err
			}
			var failure error
			switch job.State {
			case wire.Cancelled:
				failure = fmt.Errorf("job %s was killed", job.ID)
			case wire.Failed:
				failure = fmt.Errorf("job %s failed: %s", job.ID, prose.Visible(job.Failure))
			}
			text := func(w io.Writer) error { return admin.WriteJob(w, job, false) }
			return errors.Join(failure, show(command, withFailure{job, failure}, text))
		},
	}
}
