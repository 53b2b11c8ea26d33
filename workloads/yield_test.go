package workloads

import (
	"path/filepath"
	"testing"

	"example.com/tandem/internal/data/gen"
	"example.com/tandem/internal/data/records"
	"example.com/tandem/internal/filesys"
)

func TestYieldAllocatesNothingPerRecord(t *testing.T) {
	const rows = 300_000
	fs, path := filesys.New(filesys.Options{}), filepath.Join(t.TempDir(), "farm.csv")
	if _, err := gen.File(t.Context(), fs, path, gen.Options{Kind: "farm", Rows: rows, Seed: 1}); err != nil {
		t.Fatal(err)
	}
	input := records.Input[harvest](Yield{Files: Files{Paths: []string{path}}, Crop: "wheat"}.harvests())
	var model yieldModel
	allocations := testing.AllocsPerRun(2, func() {
		var sums yieldSums
		err := records.Scan(t.Context(), fs, input, func(batch []harvest) error {
			model.add(&sums, batch)
			return nil
		})
		if err == nil {
			model, err = model.update(sums)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
	if allocations > rows/100 || model.Features.Count < rows/4 {
		t.Errorf("a round over %d rows, %d of them wheat, allocated %v times", rows, model.Features.Count, allocations)
	}
}
