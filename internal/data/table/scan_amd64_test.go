package table

import "testing"

// Other processors run the Go loops alone, which here would take only a block's last bytes and rows.
func TestScanningWithoutVectorInstructions(t *testing.T) {
	defer func(was bool) { vectorised = was }(vectorised)
	vectorised = false
	t.Run("floats", TestFloatsAreExact)
	t.Run("blocks", TestScanningMatchesAcrossBlocks)
}
