package source

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/sqlerr"
)

// CheckReplacing refuses to replace a partition whose folder spells its value in another way than
// a write does, such as month=01. The write would make a second folder, and the old rows would stay.
func CheckReplacing(fs *filesys.FS, to plan.Destination, schema columns.Schema) error {
	mode := saveMode(to)
	if len(to.PartitionBy) == 0 || mode != plan.OverwritePartitions && (mode != plan.Overwrite || to.Within == nil) {
		return nil
	}
	// What can't be listed or read here is for the commit to judge.
	listed, _ := fs.Expand(to.Dir)
	partitions := columnsNamed(schema, to.PartitionBy)
	for _, file := range onePerFolder(listed) {
		folders := foldersOf(file)
		written := respelled(file, partitions, to.Zone)
		if mode == plan.Overwrite && written != nil {
			if written = written[:len(to.Within)]; !slices.Equal(written, to.Within) {
				continue
			}
		}
		for i, text := range written {
			if text != folders[i].Text {
				return sqlerr.Refuse("replacing partitions beside %s, since a write spells that %s as %s; rename the folder, or make the column a string",
					filesys.Dir(file.Path), partitions[i].Name, text)
			}
		}
	}
	return nil
}

// saveMode takes the option partitionOverwriteMode into account.
func saveMode(to plan.Destination) plan.SaveMode {
	if to.Mode == plan.Overwrite && strings.EqualFold(to.Options["partitionoverwritemode"], "dynamic") {
		return plan.OverwritePartitions
	}
	return to.Mode
}

// respelled returns the values of a file's folders as a write spells them, or nil if they aren't those columns'.
func respelled(file filesys.File, partitions columns.Schema, zone string) (texts []string) {
	if !namesFolders(partitions, foldersOf(file)) {
		return nil
	}
	values, err := partitionValues([]filesys.File{file}, partitions, zone)
	if err != nil {
		return nil
	}
	spelled, err := spellValues(values.Columns, zone)
	if err != nil {
		return nil
	}
	for _, v := range spelled {
		text, _ := v.Any(0).(string) // A null is spelled as nothing.
		texts = append(texts, text)
	}
	return texts
}
