package connect

import (
	"context"
	"encoding/json"

	"google.golang.org/grpc/metadata"

	"example.com/tandem/internal/sql/engine"
)

// callerHeader is how tandem_pyspark tells which line of a script has made a request, as the JSON
// {"action": "count", "site": "etl.py:14", "source": "print(df.count())"}. A plain client sends none.
const callerHeader = "tandem-caller-bin"

// withOrigin returns a context whose jobs are those of the request that has the call's headers.
func (s *session) withOrigin(ctx, call context.Context) context.Context {
	var caller struct{ Action, Site, Source string }
	for _, header := range metadata.ValueFromIncomingContext(call, callerHeader) {
		_ = json.Unmarshal([]byte(header), &caller) // It is only for the pages, so the request runs without it.
	}
	return engine.WithOrigin(ctx, engine.Origin{Action: caller.Action, Site: caller.Site, Source: caller.Source, Session: s.spark.Name()})
}
