package rdd

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/tandem/connect/internal/exception"
	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/connect/internal/shared"
	"example.com/tandem/internal/base/version"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/python"
)

// A Session has one client's RDDs. It is safe for concurrent use, and closing its core frees them.
type Session struct {
	core    *session.Session
	frameOf func(context.Context, *pb.Relation) (session.Frame, error)

	mu    sync.Mutex
	nodes map[int64]node // It holds each one's step.

	relations sync.Map // the ids of the DataFrames that have been made, by their nodes'
}

// NewSession returns a session with no RDDs. frameOf reads the plan of a DataFrame.
func NewSession(core *session.Session, frameOf func(context.Context, *pb.Relation) (session.Frame, error)) *Session {
	return &Session{core: core, frameOf: frameOf, nodes: map[int64]node{}}
}

type request struct {
	Python  string
	Module  string
	Conf    map[string]string
	Shared  sharedSpec
	Nodes   []nodeSpec
	Persist []persistSpec
	Action  *actionSpec
	Release []int64
}

type persistSpec struct {
	Node  int64
	Level string
	Name  string
}

type reply struct {
	Partitions *int        `json:"partitions,omitempty"`
	Stored     *stored     `json:"stored,omitempty"`
	Relation   string      `json:"relation,omitempty"`
	Slots      int         `json:"slots,omitempty"`
	Engine     string      `json:"engine,omitempty"`
	Broadcast  wire.Digest `json:"broadcast,omitempty"`
	Version    string      `json:"version,omitempty"`
	Updates    bool        `json:"updates,omitempty"`
}

// A call is one request that is being answered.
type call struct {
	*Session
	request
	reply  reply
	closes bool

	ctx   context.Context
	steps engine.Steps
	in    frameReader
	out   frameWriter
	held  []*engine.Step // until it ends, whatever other calls release meanwhile
}

// Call answers one request, and reports whether that asks for the session's end.
func (s *Session) Call(ctx context.Context, receive func() ([]byte, error), send func([]byte) error) (closes bool, err error) {
	c := &call{Session: s, ctx: ctx, steps: s.core.Steps(), in: frameReader{receive: receive}, out: frameWriter{send: send}}
	err = c.answer()
	c.release()
	if ctx.Err() != nil {
		return c.closes, context.Cause(ctx)
	}
	if err != nil {
		return false, cmp.Or(err, c.out.write(errorTag, exception.Details(err).Message), c.out.flush())
	}
	c.reply.Updates = shared.From(ctx).HasUpdates()
	encoded, _ := json.Marshal(c.reply) // Its fields always can be.
	return c.closes, cmp.Or(c.out.write(jsonTag, string(encoded)), c.out.flush())
}

func (c *call) answer() error {
	if err := c.readRequest(); err != nil {
		return err
	}
	if c.Action != nil {
		action, site, _ := strings.Cut(cmp.Or(c.Action.Name, c.Action.Kind), " at ")
		c.ctx = engine.WithOrigin(c.ctx, engine.Origin{Action: action, Site: site, Source: c.Action.Source, Session: c.core.Name()})
	}
	if c.Module != "" && c.Module != python.Version() {
		// A pickled step names the module's own functions, which a worker looks up in the server's copy.
		return invalid("this Python's tandem_pyspark isn't that of the server, which is tandem %s: "+
			"run pip install ./python in that release's folder, and start Python again", version.String())
	}
	for _, name := range slices.Sorted(maps.Keys(c.Conf)) {
		if err := c.core.Set(name, c.Conf[name]); err != nil {
			return err
		}
		c.steps = c.core.Steps()
	}
	if err := c.share(c.Shared); err != nil {
		return err
	}
	for i := range c.Nodes {
		if err := c.define(&c.Nodes[i]); err != nil {
			return err
		}
	}
	for _, spec := range c.Persist {
		if err := c.persist(spec); err != nil {
			return err
		}
	}
	if c.Action == nil {
		return nil
	}
	return c.act()
}

func (c *call) readRequest() error {
	tag, text, err := c.in.next()
	if err != nil {
		return err
	}
	if tag != jsonTag {
		return invalid("a request must begin with JSON")
	}
	if err := json.Unmarshal(text, &c.request); err != nil {
		return invalid("the request can't be read: %v", err)
	}
	return nil
}

// node returns one of the session's, which lasts until the call ends.
func (c *call) node(id int64) (node, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, found := c.nodes[id]
	if !found {
		return n, invalid("the session has no RDD with the id %d", id)
	}
	n.Hold()
	c.held = append(c.held, n.Step)
	return n, nil
}

// add keeps a new node, unless another call has just added the same one.
func (c *call) add(id int64, n node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, found := c.nodes[id]; found {
		c.held = append(c.held, n.Step)
	} else {
		c.nodes[id] = n
	}
}

func (c *call) has(id int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, found := c.nodes[id]
	return found
}

func (c *call) release() {
	c.releaseRelations()
	c.mu.Lock()
	for _, id := range c.Release {
		if n, found := c.nodes[id]; found {
			c.held = append(c.held, n.Step)
			delete(c.nodes, id)
		}
	}
	c.mu.Unlock()
	_ = c.steps.Release(c.ctx, c.held...) // What the cluster doesn't free now goes with the application.
}

func (c *call) persist(spec persistSpec) error {
	n, err := c.node(spec.Node)
	if err != nil {
		return err
	}
	level, keeps, err := c.core.StorageLevel(spec.Level)
	switch {
	case err != nil:
		return err
	case !keeps:
		return c.steps.Unpersist(c.ctx, n.Step)
	}
	c.steps.Persist(n.Step, level, spec.Name)
	return nil
}
