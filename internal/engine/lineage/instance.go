package lineage

import (
	"errors"
	"fmt"
	"iter"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/runtime/define"
)

// An instance is a definition called with one argument. A lineage is instances
// that refer to each other. On the driver the session's lock guards them.
type instance struct {
	id     int
	name   string
	call   define.Call
	nodes  []*node // each after its parents
	pinned bool

	// The rest is the driver's.
	err          error
	title        string           // a dataset's name on the pages, if that isn't its definition's
	resolved     bool             // Its nodes have their partitioning and edges.
	shipment     *define.Shipment // once its call is ready to travel
	broadcasts   []*broadcast
	accumulators map[int]*accumulator
	skipLogs     []*skipLog                       // of its own sources, or of all those behind its checkpoint
	drive        any                              // an Action's
	builtins     any                              // a dataset's *builtins
	newPin       func(parent *Operator) *Operator // a dataset's
	storage      *storage                         // while it is persisted
	history      *history                         // from when it is first persisted
	checkpoint   string                           // its folder, once it has one
	provenance   provenance                       // of the checkpoint
}

// A node is an operator within an instance, with what the driver has learnt of it.
type node struct {
	*Operator
	nodePlan
	owner   *instance
	index   int
	parents []*node
	signed  define.PlanSignature // caches signature

	// The rest is the driver's.
	reads   *instance     // if the operator reads a Dataset
	held    []wire.Digest // keeps the operator's blobs
	splits  []records.Split
	outputs []*mapOutput // by parent; nil for one that isn't shuffled
}

// A nodePlan is what the driver decides about a node, and tells the executors.
type nodePlan struct {
	Partitioning
	Edges []edge // by parent; nil if none is shuffled
}

// An edge says how a parent's records reach a node.
type edge struct {
	Shuffled bool
	To       Partitioning
	Stage    wire.StageID // that has the map output; 0 if none does now
	History  int
}

// A mapOutput is what the driver knows of one shuffle.
type mapOutput struct {
	stage       wire.StageID // 0 unless the cluster may have some of it
	complete    bool
	needsSample bool
	cuts        [][]byte // of a shuffle by range, once its parent has been sampled
	history     *history // from when it is first planned
}

func (in *instance) last() *node { return in.nodes[len(in.nodes)-1] }

// build calls the definition, and lists its operators.
func (in *instance) build(call decodedCall) (drive any, err error) {
	last, drive := call.build()
	if last == nil {
		return nil, errors.New("the definition returned no steps")
	}
	in.add(last, map[*Operator]*node{})
	for _, n := range in.nodes {
		if n.err != nil {
			return nil, fmt.Errorf("%v: %w", n.Operator, n.err)
		}
	}
	return drive, nil
}

func (in *instance) add(op *Operator, added map[*Operator]*node) *node {
	if n := added[op]; n != nil {
		return n
	}
	n := &node{Operator: op, owner: in}
	for _, parent := range op.Parents {
		n.parents = append(n.parents, in.add(parent.Operator, added))
	}
	n.index = len(in.nodes)
	in.nodes = append(in.nodes, n)
	added[op] = n
	return n
}

// signature describes the node in a line that is the same in every process.
func (n *node) signature() string {
	if n.signed == nil {
		n.signed.Addf("%v of %v", n.Operator, n.record)
	}
	return n.signed[0]
}

func (n *node) at(partition int) position { return position{n.owner.id, n.index, partition} }

func (n *node) shuffled(parent int) bool { return n.Edges != nil && n.Edges[parent].Shuffled }

func (n *node) parentPartitionings() []Partitioning {
	list := make([]Partitioning, len(n.parents))
	for i, parent := range n.parents {
		list[i] = parent.Partitioning
	}
	return list
}

// sources is Operator.Sources, or its default.
func (n *node) sources(partition int) iter.Seq2[int, int] {
	if n.Sources != nil {
		return n.Sources(partition, n.Partitions, n.parentPartitionings())
	}
	return func(yield func(int, int) bool) {
		for parent := range n.parents {
			if !n.shuffled(parent) && !yield(parent, partition) {
				return
			}
		}
	}
}
