package driver

import (
	"context"
	"net/http"
	"time"

	"example.com/tandem/internal/base/wire"
)

func (a *App) renew(ctx context.Context) {
	for tick := time.Tick(a.lease / 4); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			// If the application has ended, its next job says so.
			_, _ = wire.RenewApp.Call(ctx, a.cluster, a.id)
		}
	}
}

// explainEnd replaces a refusal that comes of the application's end with why it ended.
// The job tracker forgets that, but the driver knows whether it has closed.
func (a *App) explainEnd(ctx context.Context, err error) error {
	if !wire.Refused(err, http.StatusNotFound) && !wire.Refused(err, http.StatusGone) {
		return err
	}
	if a.closed.Load() {
		return wire.Refuse(http.StatusNotFound, "application %s has been closed", a.id)
	}
	if _, renewal := wire.RenewApp.Call(ctx, a.cluster, a.id); !wire.Refused(renewal, http.StatusNotFound) {
		return err
	}
	return wire.Refuse(http.StatusNotFound, "the cluster has ended application %s, as it does when it hears nothing from a driver for %v (jobtracker.lease): "+
		"was this program suspended, or cut off from the job trackers?", a.id, a.lease)
}
