package driver

import (
	"context"

	"example.com/tandem/internal/base/wire"
)

// ShowCluster describes the cluster and its events. It costs more than [App.Trackers],
// since the leader asks after the other job trackers.
func (a *App) ShowCluster(ctx context.Context) (wire.ClusterInfo, error) {
	return wire.ShowCluster.Call(ctx, a.cluster, wire.None{})
}
