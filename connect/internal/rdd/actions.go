package rdd

import (
	"cmp"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/source"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

type actionSpec struct {
	Kind       string
	Name       string
	Source     string
	Node       int64
	Partitions []int
	Path       string
	Codec      string
	Schema     string
	Format     string
	Options    map[string]string
}

var actions = map[string]func(*call) error{
	"run":        onNode((*call).run),
	"save":       onNode((*call).save),
	"checkpoint": onNode((*call).checkpoint),
	"describe":   onNode((*call).describe),
	"dataframe":  onNode((*call).dataFrame),
	"parse":      onNode((*call).parse),
	"context":    (*call).context,
	"close":      (*call).close,
}

func onNode(action func(*call, node) error) func(*call) error {
	return func(c *call) error {
		n, err := c.node(c.Action.Node)
		if err != nil {
			return err
		}
		return action(c, n)
	}
}

func (c *call) act() error {
	action, known := actions[c.Action.Kind]
	if !known {
		return sqlerr.Refuse("an action of the kind %.50q", c.Action.Kind)
	}
	c.Action.Name = cmp.Or(c.Action.Name, c.Action.Kind)
	return action(c)
}

func (c *call) run(n node) error {
	partitions := c.Action.Partitions
	if partitions == nil {
		for i := range n.partitions() {
			partitions = append(partitions, i)
		}
	}
	if err := checkNumbers(partitions, n.partitions()); err != nil {
		return err
	}
	return c.steps.Run(c.ctx, c.Action.Name, n.Step, partitions, func(place int, b columns.Batch) (err error) {
		for i := 0; i < b.Len && err == nil; i++ {
			err = c.out.write(place, b.Columns[0].Text(i))
		}
		return err
	})
}

// compressions has Hadoop's codecs, by the names of their classes.
var compressions = map[string]filesys.Compression{
	"": filesys.None, "GzipCodec": filesys.Gzip, "DefaultCodec": filesys.Deflate, "DeflateCodec": filesys.Deflate, "ZStandardCodec": filesys.Zstd,
}

func (c *call) save(n node) error {
	compression, known := compressions[strings.TrimPrefix(c.Action.Codec, "org.apache.hadoop.io.compress.")]
	if !known {
		return sqlerr.Refuse("writing with the codec %.100s; there are GzipCodec, DefaultCodec and ZStandardCodec", c.Action.Codec)
	}
	if c.Action.Path == "" {
		return invalid("the path of an output can't be empty")
	}
	if err := c.core.Harness().Creating(c.Action.Path); err != nil {
		return err
	}
	// The commit refuses it too, but on MapReduce only the last of the action's jobs has one.
	exists, err := c.steps.FS(c.ctx).Exists(c.Action.Path)
	if err != nil {
		return err
	}
	if exists {
		return sqlerr.New("PATH_ALREADY_EXISTS", "Output directory %s already exists", c.Action.Path)
	}
	lines := columns.Schema{{Name: "value", Type: types.String, Nullable: true}}
	if err := c.core.Harness().Writing(plan.Destination{Format: "text", Dir: c.Action.Path}, lines); err != nil {
		return err
	}
	if n.isVoid { // No task has anything to commit.
		fs := c.steps.FS(c.ctx)
		return cmp.Or(fs.MkdirAll(c.Action.Path), fs.WriteFile(filesys.Join(c.Action.Path, "_SUCCESS"), nil))
	}
	to := plan.Destination{Format: source.RawBlocks, Dir: c.Action.Path, Options: map[string]string{"compression": string(compression)}}
	return c.steps.Write(c.ctx, n.Step, to)
}

func (c *call) checkpoint(n node) error {
	return c.steps.Checkpoint(c.ctx, n.Step, c.Action.Path)
}

type stored struct {
	Partitions int   `json:"partitions"`
	Memory     int64 `json:"memory"`
	Disk       int64 `json:"disk"`
}

func (c *call) describe(n node) error {
	s, err := c.steps.Stored(c.ctx, n.Step)
	c.reply.Partitions, c.reply.Stored = new(n.partitions()), &stored{min(s.Resident+s.OnDisk, n.partitions()), s.Memory, s.Disk}
	return err
}

func (c *call) context() (err error) {
	c.reply.Version = session.SparkVersion
	c.reply.Engine, _ = c.core.Setting(session.EngineSetting)
	c.reply.Slots, err = c.steps.Slots(c.ctx)
	return err
}

func (c *call) close() error {
	c.closes = true
	return nil
}
