package driver

import (
	"context"
	"net/http/httptest"
	"testing"
	"time"

	"example.com/tandem/internal/base/wire"
)

func TestAReleaseOutlastsAnElectionUnlessItsCallerHasGone(t *testing.T) {
	elected := time.Now().Add(releaseGrace + 200*time.Millisecond)
	server := httptest.NewServer(wire.ReleaseApp.Handler(func(_ context.Context, r wire.Release) (wire.None, error) {
		if time.Now().Before(elected) || r.App == "never" {
			return wire.None{}, wire.ErrNotLeader
		}
		return wire.None{}, nil
	}))
	defer server.Close()
	cluster := &wire.Cluster{Client: wire.NewClient("", nil), URLs: []string{server.URL}, Patience: time.Hour}
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	abandoned := make(chan error)
	go func() {
		abandoned <- (&App{id: "never", cluster: cluster}).Release(gone, wire.Release{Stages: []wire.StageID{1}})
	}()
	if err := (&App{cluster: cluster}).Release(t.Context(), wire.Release{Stages: []wire.StageID{1}}); err != nil {
		t.Error(err)
	}
	if <-abandoned == nil {
		t.Error("a release that no leader heard succeeded")
	}
}
