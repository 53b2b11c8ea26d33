package lineage

import (
	"runtime"
	"testing"
	"time"
)

func TestOnlyALargeHeapRestsBetweenCollections(t *testing.T) {
	var c collector
	now := time.Now()
	for range 2 {
		if !c.collect(now) {
			t.Fatal("a small heap wasn't collected")
		}
	}
	pointers := make([]*int, 2*largeHeap/8)
	if !c.collect(now) {
		t.Fatal("a large heap wasn't collected once")
	}
	if c.collect(now) {
		t.Error("a large heap was collected again at once")
	}
	runtime.KeepAlive(pointers)
	if !c.collect(c.restUntil) {
		t.Error("it wasn't collected after the rest")
	}
}
