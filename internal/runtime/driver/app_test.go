package driver

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/wire"
)

func TestAClusterOfAnotherReleaseIsRefused(t *testing.T) {
	server := httptest.NewServer(wire.OpenApp.Handler(func(context.Context, wire.App) (wire.Grant, error) {
		return wire.Grant{Lease: time.Minute}, nil
	}))
	defer server.Close()
	config := configs.Default()
	config.Cluster.JobTrackers = []string{server.URL}
	if _, err := Open(t.Context(), config, configs.Credentials{}, nil); err == nil || !strings.Contains(err.Error(), "another release") {
		t.Errorf("got %v", err)
	}
}
