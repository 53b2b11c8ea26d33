package minidfstest

import (
	"net"
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/minidfs"
)

func TestAnAttachedClusterIsTheOneThatIsServed(t *testing.T) {
	cluster, dir := Shared(t), Dir(t)
	ours, theirs := net.Pipe()
	served := make(chan error, 1)
	go func() { served <- cluster.Serve(theirs) }()
	attached, err := minidfs.Attach(ours)
	Check(t, err)
	if attached.URL != cluster.URL || attached.BlockDir != cluster.BlockDir || len(attached.Datanodes) != 3 {
		t.Errorf("attached to %s in %s, with the datanodes %v", attached.URL, attached.BlockDir, attached.Datanodes)
	}
	if _, err := attached.Hadoop("-cat", dir+"/missing"); err == nil || !strings.Contains(err.Error(), "No such file") {
		t.Errorf("reading a missing file: %v", err)
	}
	_, err = attached.Hadoop("-touchz", dir+"/two words")
	Check(t, err)
	Check(t, attached.Close())
	Check(t, <-served)
	if listing, err := cluster.Hadoop("-ls", dir); err != nil || !strings.Contains(string(listing), "/two words") {
		t.Errorf("after the attached cluster was closed: %s, %v", listing, err)
	}
}
