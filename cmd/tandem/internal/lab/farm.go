package lab

import (
	"example.com/tandem/cachedengine"
	"example.com/tandem/formats"
)

// A farmRow is a line of the generated input.
type farmRow struct {
	District               string
	Year                   int
	Crop                   string
	Rain, Tonnes, Hectares int64
	Irrigated              bool
}

func farmRows(path string) formats.Input[farmRow] {
	return formats.Table[farmRow](formats.TableOptions{NoHeader: true}, path)
}

func isWheat(r farmRow) bool { return r.Crop == "wheat" }

var wheatRows = cachedengine.Define("lab-wheat", func(path string) cachedengine.Data[farmRow] {
	return cachedengine.Filter(cachedengine.Read(farmRows(path)), isWheat)
})

// A harvest is tonnes from hectares. Whole numbers add up alike in any order.
type harvest struct{ Tonnes, Hectares int64 }

func (r farmRow) harvest() harvest { return harvest{r.Tonnes, r.Hectares} }

func (h harvest) plus(other harvest) harvest {
	return harvest{h.Tonnes + other.Tonnes, h.Hectares + other.Hectares}
}

func (h harvest) yield() float64 { return float64(h.Tonnes) / float64(h.Hectares) }

func add(a, b int64) int64 { return a + b }
