package filesys

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// Numbers of fields in HDFS's protocol.
const (
	previousField     = 3 // of AddBlockRequestProto, as is the next
	excludeNodesField = 4
	locatedField      = 1 // of AddBlockResponseProto
	blockField        = 1 // of LocatedBlockProto, as are the next two
	locationsField    = 3
	storageTypesField = 7
	blockIDField      = 2 // of ExtendedBlockProto, as is the next
	blockLengthField  = 4
	idField           = 1 // of DatanodeInfoProto
	ipField           = 1 // of DatanodeIDProto, as are the next two
	hostField         = 2
	portField         = 4
	firstStorageField = 11 // of OpWriteBlockProto, as is the next
	otherStorageField = 12
)

// A pipeline is where the namenode has placed a new block, as a LocatedBlockProto.
type pipeline []byte

func (p pipeline) blockID() uint64 { return number(field(p, blockField), blockIDField) }

// datanodes returns each one's DatanodeInfoProto by its address.
func (p pipeline) datanodes(byName bool) map[string][]byte {
	datanodes := map[string][]byte{}
	for _, info := range fields(p, locationsField) {
		id := field(info, idField)
		host := field(id, ipField)
		if byName {
			host = field(id, hostField)
		}
		datanodes[net.JoinHostPort(string(host), fmt.Sprint(number(id, portField)))] = info
	}
	return datanodes
}

// storageTypes returns the fields that tell the datanodes which kind of storage the file's
// policy has chosen. It returns nil if that is the default on all of them.
func (p pipeline) storageTypes() (encoded []byte) {
	const disk, ramDisk = 1, 4 // of StorageTypeProto
	chosen, target := false, protowire.Number(firstStorageField)
	for _, value := range fields(p, storageTypesField) {
		kind, _ := protowire.ConsumeVarint(value)
		if kind == ramDisk {
			kind = disk // LAZY_PERSIST is a hint, and this is its fallback.
		}
		chosen = chosen || kind != disk
		encoded, target = append(encoded, numberField(target, kind)...), otherStorageField
	}
	if !chosen {
		return nil
	}
	return encoded
}

// A storageConn leads to a datanode, and adds storage types to a request to write a block.
type storageConn struct {
	net.Conn
	pending *sync.Map // the fields to add by block id; they are taken out when they are sent
}

var writeBlockOp = []byte{0, 28, 80} // the protocol's version, and the operation

func (c storageConn) Write(p []byte) (int, error) {
	rest, ok := bytes.CutPrefix(p, writeBlockOp)
	if !ok {
		return c.Conn.Write(p)
	}
	request, _ := protowire.ConsumeBytes(rest)
	block := field(field(field(request, 1), 1), 1) // It is first in a header, which is first in another.
	types, ok := c.pending.LoadAndDelete(number(block, blockIDField))
	if !ok {
		return c.Conn.Write(p)
	}
	if _, err := c.Conn.Write(protowire.AppendBytes(bytes.Clone(writeBlockOp), append(bytes.Clone(request), types.([]byte)...))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// excludeFor is how long Hadoop's own client leaves a datanode out.
const excludeFor = 10 * time.Minute

// excludedNodes keeps dead datanodes out of new pipelines. The namenode goes on offering
// one for ten minutes, unless a request for a block excludes it.
type excludedNodes struct {
	mu    sync.Mutex
	nodes map[string][]byte // DatanodeInfoProto by address
	until time.Time
}

// review is called when a write to suspects has failed. Of them and those excluded
// already, it excludes the datanodes that can't be reached, unless that is all of them.
func (e *excludedNodes) review(suspects map[string][]byte) {
	e.mu.Lock()
	maps.Copy(suspects, e.nodes)
	e.mu.Unlock()

	dead := maps.Clone(suspects)
	for address := range suspects {
		if conn, err := dial(context.Background(), "tcp", address, errDatanodeLost); err == nil {
			_ = conn.Close()
			delete(dead, address)
		}
	}
	if len(dead) == len(suspects) {
		dead = nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.nodes, e.until = dead, time.Now().Add(excludeFor)
}

// encode returns what to add to a request for a block.
func (e *excludedNodes) encode() (encoded []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if time.Now().After(e.until) {
		e.nodes = nil
	}
	for _, info := range e.nodes {
		encoded = append(encoded, nestedField(excludeNodesField, info)...)
	}
	return encoded
}
