package source

import (
	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/cast"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// Output writes batches that have the schema's columns. Its Terms carry the save mode to the
// commit. A writer that gets no rows leaves a file with the schema, unless there are partitions.
func Output(to plan.Destination, schema columns.Schema) records.Output[columns.Batch] {
	o := newOptions(to.Options, to.Zone)
	o.accept("path", "basePath", "pathGlobFilter")
	if o.oneOf("partitionOverwriteMode", "static", "dynamic") == "dynamic" && to.Mode == plan.Overwrite {
		to.Mode = plan.OverwritePartitions
	}
	f, err := newFormat(to.Format, o)
	if err != nil {
		return records.Unwritable[columns.Batch](to.Dir, err)
	}
	p, err := newPartitioner(schema, to.PartitionBy, o.zone)
	if err != nil {
		return records.Unwritable[columns.Batch](to.Dir, err)
	}
	out := f.output(to.Dir, p.stored)
	if len(to.PartitionBy) > 0 {
		out = records.PartitionBatches(out, p.names, p.spell)
	} else if to.Mode == plan.OverwritePartitions {
		to.Mode = plan.Overwrite // Such a table is one partition.
	}
	return out.Overwriting(overwrites[to.Mode]).AllowingEmpty()
}

var overwrites = map[plan.SaveMode]filesys.Overwrite{
	plan.ErrorIfExists: filesys.NoOverwrite, plan.Append: filesys.Append,
	plan.Overwrite: filesys.OverwriteAll, plan.OverwritePartitions: filesys.OverwritePartitions,
}

// A partitioner parts the columns that name folders from those that are stored in files.
type partitioner struct {
	stored             columns.Schema
	names              []string
	inFiles, inFolders []int
	zone               string
}

func newPartitioner(schema columns.Schema, by []string, zone string) (*partitioner, error) {
	p, named := &partitioner{zone: zone}, indexNames(schema)
	var partitions columns.Schema
	for _, name := range by {
		i := named.find(name)
		if i < 0 {
			return nil, sqlerr.New("PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA", "there is no column %s to partition by%s", name, sqlerr.Nearest(name, schema.Names()))
		} else if err := checkPartitionType(schema[i]); err != nil {
			return nil, err
		}
		partitions, p.inFolders = append(partitions, schema[i]), append(p.inFolders, i)
	}
	p.names = partitions.Names()
	p.stored, p.inFiles = without(schema, partitions)
	if len(p.stored) == 0 && len(by) > 0 {
		return nil, sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "every column names a folder, which leaves none for the files")
	}
	return p, checkDistinct(schema)
}

func (p *partitioner) spell(batch columns.Batch) (rows columns.Batch, values []*columns.Vector, _ error) {
	for _, v := range batch.Pick(p.inFolders).Columns {
		toText, err := cast.Kernel(v.Type, types.String, p.zone, false)
		if err == nil {
			v, err = toText(v)
		}
		if err != nil {
			return rows, nil, err
		}
		values = append(values, v)
	}
	return batch.Pick(p.inFiles), values, nil
}

// checkTypes refuses a schema that has any of some kinds, at any depth.
func checkTypes(format string, schema columns.Schema, refused ...columns.Kind) error {
	for _, field := range schema {
		for _, kind := range refused {
			if types.Contains(field.Type, kind) {
				return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "%s can't hold the column `%s`, which is %v", format, field.Name, field.Type)
			}
		}
	}
	return nil
}
