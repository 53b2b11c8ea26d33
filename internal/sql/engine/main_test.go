package engine_test

import (
	"flag"
	"testing"

	"example.com/tandem/internal/testkit/clustertest"
)

var randomPlans = flag.Int("plans", 15, "how many random plans to divide")

func TestMain(m *testing.M) { clustertest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
