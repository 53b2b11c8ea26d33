package pages_test

import (
	"strings"
	"testing"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/testkit/browsertest"
	"example.com/tandem/internal/testkit/clustertest"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

// markup is in every text that a user can put on a page.
const markup = `<img src=x onerror="console.log(1)">&amp;`

// signIn starts a browser at a cluster's overview.
func signIn(t *testing.T, cluster *clustertest.Cluster) *browsertest.Browser {
	t.Helper()
	browser := browsertest.Start(t)
	browser.Visit(address(cluster, "/"))
	return browser
}

// address is that of a page, with the viewer's password.
func address(cluster *clustertest.Cluster, path string) string {
	return strings.Replace(cluster.Config.Cluster.JobTrackers[0], "//", "//me:"+cluster.Secret.Token(wire.Viewer)+"@", 1) + path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
