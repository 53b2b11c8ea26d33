package tandem

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/configs"
	"example.com/tandem/internal/runtime/driver"
	"example.com/tandem/internal/runtime/hadoop"
)

func connectHadoop(ctx context.Context, config configs.Config) (*App, error) {
	gateway, err := hadoop.Start(config)
	if err != nil {
		return nil, fmt.Errorf("run on Hadoop: %w", err)
	}
	config.Cluster.JobTrackers = []string{gateway.URL()}
	app, err := driver.Open(ctx, config, gateway.Credentials(), &driver.Embedded{Stop: gateway.Close, Reaches: gateway.Reaches})
	if err != nil {
		return nil, errors.Join(err, gateway.Close())
	}
	return &App{app.Handle()}, nil
}
